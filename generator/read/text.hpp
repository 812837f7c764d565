// Rows of numbers in CSV, TSV and blank-separated text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inputs.hpp"
#include "manifest/settings.hpp"
#include "read/number.hpp"

namespace warptab::read {

struct TextTable {
  struct Row {
    std::uint32_t line;
    std::size_t begin, end;
  };
  struct Comment {
    std::uint32_t line;
    std::string text;
  };

  const SourceFile* file = nullptr;
  /// Column names, if a header row or a comment just above the data gives them.
  std::vector<std::string> names;
  /// The data rows, which may differ in length. Empty rows are left out; a row is never dropped otherwise.
  std::vector<Row> rows;
  std::vector<Number> cells;
  /// Title lines, and comments without their marks.
  std::vector<Comment> comments;

  std::span<const Number> row(std::size_t index) const {
    return std::span(cells).subspan(rows[index].begin, rows[index].end - rows[index].begin);
  }
  Location where(const Number& cell) const { return file->at(cell.offset); }
  /// The cell as written.
  std::string_view spelling(const Number& cell) const;
  /// The cell, or a located error if it is empty or holds no number.
  const Number& number(const Number& cell) const;
};

/// Follows the keys `header`, `delimiter` and `decimal`, and infers those not given.
TextTable read_text(const SourceFile& file, const manifest::Settings& settings);

}  // namespace warptab::read
