// Rows of numbers in CSV, TSV and blank-separated text: tables, queries and the output of old programs alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/inputs.hpp"
#include "read/number.hpp"
#include "read/options.hpp"
#include "read/text/lines.hpp"

namespace warptab::read {

struct TextTable {
  struct Row {
    std::uint32_t line;
    std::uint32_t begin, end;
  };
  struct Comment {
    std::uint32_t line;
    std::string text;
  };

  const SourceFile* file = nullptr;
  /// Column names, if a header row or a comment just above the data gives them.
  std::vector<std::string> names;
  /// The cells of those names, which in a matrix are numbers; then those of any further header rows, such as units.
  std::vector<Cells> headers;
  /// The data rows, which may differ in length. Empty rows are left out; a row is never dropped otherwise.
  /// Empty cells at the end of a row are left out too.
  std::vector<Row> rows;
  /// Those of the rows, and nothing else.
  std::vector<Number> cells;
  /// Title lines, and comments without their marks.
  std::vector<Comment> comments;
  Dialect dialect;
  /// How many columns of the file stand before the table's first: an index, or an empty margin.
  std::size_t dropped_columns = 0;
  /// Whether the file has the header 0, 1, 2 of pandas, which names nothing.
  bool numbered_header = false;
  /// What was inferred, for the user.
  std::vector<std::string> notes;

  std::span<const Number> row(std::size_t index) const {
    return std::span(cells).subspan(rows[index].begin, rows[index].end - rows[index].begin);
  }
  /// Past the row's end, an empty cell.
  Number cell(std::size_t row, std::size_t column) const {
    return column < rows[row].end - rows[row].begin ? cells[rows[row].begin + column] : cell_past_end(row);
  }
  Location where(const Number& cell) const { return file->at(cell.offset); }
  /// The cell as written.
  std::string_view spelling(const Number& cell) const;
  /// A row's cells with their spellings.
  Cells written_row(std::size_t index) const;
  /// Whether the cell is empty, or holds the mark that R or a spreadsheet writes for a missing value.
  bool is_missing(const Number& cell) const;
  /// The cell, or a located error if it is empty or holds no number.
  const Number& number(const Number& cell) const { return cell.is_number() ? cell : refuse(cell); }
  /// The one column that has this name: as written, or else apart from case, units and letters beyond ASCII.
  std::optional<std::size_t> find_column(std::string_view name) const;
  /// Fails if there is no row, at the first cell that looks like a number if there is one.
  void require_rows() const;

 private:
  Number cell_past_end(std::size_t row) const;
  [[noreturn]] const Number& refuse(const Number& cell) const;
};

/// The number of cells that most rows have, so that a damaged first row is not taken for the rule. Needs a row.
std::size_t usual_width(const TextTable& table);

/// Whether a column counts the rows from `first_row` on, starting with 0 or 1.
bool counts_rows(const TextTable& table, std::size_t column, std::size_t first_row = 0);

/// Infers what the options leave open. A file without a number gives no rows.
TextTable read_text(const SourceFile& file, const TextOptions& options);

}  // namespace warptab::read
