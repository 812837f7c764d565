// The lines of a data file, and the cells of a line.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/inputs.hpp"
#include "read/text/numeral.hpp"

namespace warptab::read {

struct Line {
  /// Counted from 1.
  std::uint32_t number;
  /// What stands before any comment. It is empty if it would be all blanks.
  std::string_view content;
  /// Without its mark.
  std::string_view comment;
};

/// A comment starts with #, !, % or //. Rules such as ----- and the fences of Markdown have no content.
Line line_of(const SourceFile& file, std::uint32_t number);

/// Stands between the cells of a workbook's sheet, once that is text.
inline constexpr char sheet_delimiter = '\x1f';

struct Dialect {
  /// A space stands for any run of blanks.
  char delimiter = ' ';
  Notation notation;
};

struct Cell {
  /// Without quotes or surrounding blanks.
  std::string_view text;
  Number value;

  bool is_number() const { return value.is_number(); }
  bool is_text() const { return value.kind == Number::Kind::text; }
  /// A number, or text that was probably meant as one.
  bool is_numeric() const { return is_number() || (is_text() && resembles_number(text)); }
  bool is_word() const { return is_text() && !resembles_number(text); }
};

using Cells = std::vector<Cell>;

/// Replaces `cells` by those of `content`, which lies in `file`. Empty cells at the end are left out. Numbers that
/// share a cell, as the m values of a tab-separated Joe-Kuo file do, get a cell each.
void split_cells(const SourceFile& file, std::string_view content, Dialect dialect, Cells& cells);

/// Those of the line with this number.
Cells cells_of(const SourceFile& file, std::uint32_t line, Dialect dialect);

/// Makes one cell of `first`, `last` and what lies between them.
Cell join_cells(const Cell& first, const Cell& last);

/// Whether there are cells, and they are the integers from 0 or from 1 on.
bool counts_up(std::span<const Cell> cells);

}  // namespace warptab::read
