// The lines of a data file, and the cells of a line.
#pragma once

#include <cstdint>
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

struct Dialect {
  /// A space stands for any run of blanks.
  char delimiter = ' ';
  Notation notation;
};

struct Cell {
  /// Without quotes or surrounding blanks.
  std::string_view text;
  Number value;
};

/// Replaces `cells` by those of `content`, which lies in `file`. Empty cells at the end are left out. Numbers that
/// share a cell, as the m values of a tab-separated Joe-Kuo file do, get a cell each.
void split_cells(const SourceFile& file, std::string_view content, Dialect dialect, std::vector<Cell>& cells);

}  // namespace warptab::read
