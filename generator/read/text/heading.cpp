// Where the data starts. The first row of numbers alone is surely data, and serves as a model. A row above it is data
// too if it has numbers where the model has them. So are rows that look like the model with a few cells damaged or
// empty, and any long run of rows under the names of the columns:
//
//   Run 7 of 9        a title: it has too many words
//   x,y               the header: it has no number
//   1,about 5         data, and so an error: one cell is damaged
//   3,6               the model
#include "read/text/heading.hpp"

#include <algorithm>
#include <span>

#include "read/text/dialect.hpp"
#include "read/text/names.hpp"

namespace warptab::read {
namespace {

struct Row {
  std::uint32_t line;
  Cells cells;
};

bool is_row_of_names(const Cells& cells) { return std::ranges::all_of(cells, &Cell::is_word); }

/// The rows down to the model. Where all rows hold text as well, the model is the last of them that has a number.
std::vector<Row> rows_to_model(const SourceFile& file, Dialect dialect) {
  constexpr std::size_t most_rows_with_numbers = 1000;
  constexpr std::size_t most_rows = 100000;
  std::vector<Row> rows;
  std::size_t with_numbers = 0;
  std::size_t model_end = 0;
  for (std::uint32_t line = has_separator_line(file) ? 2 : 1; line <= file.line_starts.size(); ++line) {
    const Cells cells = cells_of(file, line, dialect);
    if (cells.empty()) continue;
    if (model_end > 0 && model_end == rows.size() && std::ranges::none_of(rows.back().cells, &Cell::is_text)) {
      // A lone number above a line of names, such as a year or a count, is a title.
      if (rows.back().cells.size() > 1 || cells.size() == 1 || !is_row_of_names(cells)) break;
    }
    rows.push_back({line, cells});
    if (std::ranges::any_of(cells, &Cell::is_number)) {
      model_end = rows.size();
      ++with_numbers;
    }
    if (with_numbers == most_rows_with_numbers || rows.size() == most_rows) break;
  }
  rows.resize(model_end);
  return rows;
}

/// Where a row may leave cells empty, a single number among those is still more likely part of a title.
bool follows_model(const Cells& cells, const Cells& model, bool may_be_sparse) {
  std::size_t filled = 0;
  std::size_t empty = 0;
  for (std::size_t column = 0; column < model.size(); ++column) {
    if (!model[column].is_number()) continue;
    if (column < cells.size() && cells[column].is_word()) return false;
    if (column < cells.size() && cells[column].is_numeric()) {
      ++filled;
    } else {
      ++empty;
    }
  }
  return (empty == 0 || (may_be_sparse && filled > 1)) && std::ranges::any_of(cells, &Cell::is_number);
}

/// `above` is the row before this one, or empty.
bool may_be_damaged_row(const Cells& cells, const Cells& model, const Cells& above) {
  if (std::ranges::none_of(cells, &Cell::is_numeric)) return false;
  std::size_t misplaced_words = 0;
  std::size_t numbers_in_place = 0;
  for (std::size_t column = 0; column < std::min(cells.size(), model.size()); ++column) {
    // After a number, a dash stands for a missing value. Otherwise it may be a unit.
    const bool is_missing = cells[0].is_number() && is_dash(cells[column].text);
    misplaced_words += model[column].is_number() && cells[column].is_word() && !is_missing ? 1 : 0;
    numbers_in_place += model[column].is_number() && cells[column].is_number() ? 1 : 0;
  }
  if (misplaced_words == 0) return true;
  if (misplaced_words > 1) {
    // A header may name its first columns and number the others, as "x,y,400,500,600" does.
    const std::size_t first_number = std::ranges::find_if(model, &Cell::is_number) - model.begin();
    return numbers_in_place > misplaced_words && !cells[first_number].is_word();
  }
  if (std::ranges::none_of(cells, &Cell::is_number)) return false;
  // An empty first cell before a name marks the header above an index.
  if (cells[0].text.empty() && model[0].is_number() && above.empty()) return false;
  if (cells.size() == model.size()) return true;
  // Between blanks, a stray word also changes the number of cells.
  const bool under_names = is_row_of_names(above) && (above.size() == model.size() || above.size() == cells.size());
  return std::ranges::count_if(cells, &Cell::is_word) == 1 && (cells[0].is_number() || under_names);
}

/// A label and then a number for each further column, as above a matrix. Between blanks, the label may be several
/// words.
Cells as_labelled_numbers(const Cells& cells, std::size_t width) {
  if (width < 3 || cells.size() < width) return {};
  const auto numbers = std::span(cells).last(width - 1);
  const auto label = std::span(cells).first(cells.size() - numbers.size());
  if (!label.front().is_word() || !label.back().is_text() || !std::ranges::all_of(numbers, &Cell::is_number)) return {};
  Cells header = {join_cells(label.front(), label.back())};
  header.insert(header.end(), numbers.begin(), numbers.end());
  return header;
}

/// Moves `first` up over the rows that may be damaged data. Returns a header row of numbers, if it meets one.
Cells include_damaged_rows(std::span<const Row> rows, std::size_t& first, Dialect dialect, const TextOptions& options) {
  const Cells& model = rows.back().cells;
  const std::size_t width = rows[first].cells.size();
  for (; first > 0; --first) {
    const Cells& cells = rows[first - 1].cells;
    const Cells above = first > 1 ? rows[first - 2].cells : Cells();
    // Between blanks, a title may well have as many words as the table has columns.
    const bool under_names = above.size() == width && is_row_of_names(above) && dialect.delimiter != ' ';
    if (!under_names && options.header != false && model[0].is_number()) {
      Cells header = as_labelled_numbers(cells, width);
      if (!header.empty() && (options.may_be_matrix || counts_up(std::span(header).subspan(1)))) return header;
      if (options.header == true) break;
    }
    if (!may_be_damaged_row(cells, model, above)) break;
  }
  return {};
}

/// The place after the last row above `end` that has a name for each of the model's columns, or 0.
std::size_t after_names(std::span<const Row> rows, std::size_t end) {
  const auto has_names = [&](const Cells& cells) {
    return cells.size() >= rows.back().cells.size() && is_row_of_names(cells);
  };
  while (end > 0 && !has_names(rows[end - 1].cells)) --end;
  return end;
}

/// Titles stand above the names of the columns. So where more rows follow those than a header has, the data starts at
/// the first of them that holds a number and starts as the model does, with a number or with a label.
std::size_t first_row_under_names(std::span<const Row> rows, std::size_t first) {
  const auto is_data = [&](const Row& row) {
    return row.cells[0].is_number() == rows.back().cells[0].is_number() &&
           std::ranges::any_of(row.cells, &Cell::is_number);
  };
  const std::size_t under = after_names(rows, first);
  if (under == 0 || first - under < most_header_rows) return first;
  return std::find_if(rows.begin() + under, rows.begin() + first, is_data) - rows.begin();
}

}  // namespace

Heading find_heading(const SourceFile& file, Dialect dialect, const TextOptions& options) {
  const std::vector<Row> rows = rows_to_model(file, dialect);
  if (rows.empty()) return {.data_line = static_cast<std::uint32_t>(file.line_starts.size() + 1)};
  const std::size_t under_names = after_names(rows, rows.size() - 1);
  std::size_t first = 0;
  while (!follows_model(rows[first].cells, rows.back().cells, first >= under_names)) ++first;
  const std::size_t width = rows[first].cells.size();
  const Cells numbers_above = include_damaged_rows(rows, first, dialect, options);
  if (numbers_above.empty() && dialect.delimiter != ' ') first = first_row_under_names(rows, first);
  if (options.header == false && first > 0 && rows[first - 1].cells.size() == width) --first;

  Heading heading{.data_line = rows[first].line};
  std::vector<std::uint32_t> lines_above;
  for (const Row& row : std::span(rows).first(first)) lines_above.push_back(row.line);
  if (!numbers_above.empty()) {
    heading.headers = {numbers_above};
  } else if (options.header != false) {
    heading.headers = find_headers(file, lines_above, heading.data_line, dialect, width);
  }
  if (heading.headers.empty() && options.header == true) {
    heading.headers = {rows[first].cells};
    ++heading.data_line;
  }
  for (const std::uint32_t line : lines_above) {
    const auto holds_line = [&](const Cells& header) {
      const std::size_t end = header.back().value.offset + header.back().text.size();
      return file.at(header.front().value.offset).line() <= line && line <= file.at(end).line();
    };
    if (std::ranges::none_of(heading.headers, holds_line)) heading.titles.push_back(line);
  }
  return heading;
}

std::uint32_t find_footer(const SourceFile& file, Dialect dialect, std::uint32_t data_line) {
  std::uint32_t footer = file.line_starts.size() + 1;
  if (data_line >= footer) return footer;
  // Under rows of numbers alone, a footnote may hold a few numbers, such as a year.
  const bool allows_prose = std::ranges::none_of(cells_of(file, data_line, dialect), &Cell::is_text);
  std::uint32_t text_start = footer;
  for (std::uint32_t line = file.line_starts.size(); line > data_line; --line) {
    const Cells cells = cells_of(file, line, dialect);
    const auto numbers = std::ranges::count_if(cells, &Cell::is_numeric);
    if (numbers > 0 && !(allows_prose && cells[0].is_word() && std::ranges::count_if(cells, &Cell::is_word) > numbers))
      break;
    if (cells.empty()) footer = text_start;
    if (!cells.empty()) text_start = line;
    if (cells.size() == 1 && among(lower_ascii(cells[0].text), "end eof &")) footer = line;
  }
  return footer;
}

}  // namespace warptab::read
