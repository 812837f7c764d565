#include "lut/load/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warptab::lut {
namespace {

bool widths_differ(const read::TextTable::Row& row, const read::TextTable::Row& other) {
  return row.end - row.begin != other.end - other.begin;
}

std::size_t widest(const read::TextTable& table) {
  std::size_t width = table.names.size();
  for (const auto& row : table.rows) width = std::max<std::size_t>(width, row.end - row.begin);
  return width;
}

std::size_t column_of(const read::TextTable& table, const KeyValue& value) {
  const std::string file = table.file->path.string();
  const read::Number position = read::parse_numeral(value.text);
  const bool counted = position.kind == read::Number::Kind::integer && !position.negative;
  const std::size_t first = table.dropped_columns + 1;
  const std::size_t last = table.dropped_columns + widest(table);
  if (counted && position.bits >= first && position.bits <= last) return position.bits - first;
  if (const auto column = table.find_column(value.text)) return *column;
  if (counted || table.names.empty()) {
    fail(value.where, "'{}' has no column '{}'; give a number from {} to {}", file, value.text, first, last);
  }
  fail(value.where, "'{}' is not the name of just one column of '{}'\nnote: its columns, which count from {}, are: {}",
       value.text, file, first, fmt::join(table.names, ", "));
}

}  // namespace

Columns column_range(std::size_t begin, std::size_t end) {
  Columns columns(end - begin);
  std::iota(columns.begin(), columns.end(), begin);
  return columns;
}

std::string column_name(const read::TextTable& table, std::size_t column) {
  const bool named = column < table.names.size() && !table.names[column].empty();
  return named ? table.names[column] : fmt::format("column {}", table.dropped_columns + column + 1);
}

Columns named_columns(const read::TextTable& table, const manifest::ListOption<KeyValue>& key) {
  Columns columns;
  for (const KeyValue& value : *key) {
    const std::size_t column = column_of(table, value);
    if (std::ranges::count(columns, column) != 0)
      fail(value.where, "{} names {} twice", key.name, column_name(table, column));
    columns.push_back(column);
  }
  return columns;
}

std::vector<Content> column_contents(const read::TextTable& table) {
  struct Tally {
    std::size_t numbers = 0;
    std::size_t texts = 0;
    read::Number last_text;
  };
  std::vector<Tally> tallies(widest(table));
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    auto tally = tallies.begin();
    for (const read::Number& cell : table.row(row)) {
      tally->numbers += cell.is_number() ? 1 : 0;
      if (cell.kind == read::Number::Kind::text) *tally = {tally->numbers, tally->texts + 1, cell};
      ++tally;
    }
  }
  const bool between_blanks = table.dialect.delimiter == ' ';
  std::vector<Content> contents;
  for (const Tally& tally : tallies) {
    const std::string_view last = tally.texts > tally.numbers ? table.spelling(tally.last_text) : "0";
    // A dash stands for a missing number, or between blanks may be the sign of the next cell.
    const bool dashes = read::is_dash(last) && (tally.numbers > 0 || (between_blanks && &tally != &tallies.back()));
    // Among numbers, (5) is a negative one, and 01-May one that a spreadsheet took for a date.
    const bool mangled = tally.numbers > 0 && std::ranges::any_of(last, is_digit);
    const bool words = !dashes && !mangled && !read::resembles_number(last);
    contents.push_back(tally.numbers + tally.texts == 0 ? Content::nothing : words ? Content::text : Content::numbers);
  }
  return contents;
}

bool all_integers(std::span<const read::Number> cells) {
  return std::ranges::all_of(cells, [](const read::Number& cell) { return cell.kind == read::Number::Kind::integer; });
}

std::vector<read::Number> numbers_in(const read::TextTable& table, std::span<const std::size_t> columns, bool holes) {
  std::vector<read::Number> numbers;
  numbers.reserve(table.rows.size() * columns.size());
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (const std::size_t column : columns) {
      const read::Number cell = table.cell(row, column);
      const bool is_hole = holes && table.is_missing(cell);
      numbers.push_back(is_hole ? read::Number::of_real(NAN, cell.offset) : table.number(cell));
    }
  }
  return numbers;
}

SourceAxis axis_of(const read::TextTable& table, std::size_t column) {
  SourceAxis axis{column_name(table, column), numbers_in(table, {&column, 1}), table.file, column < table.names.size()};
  axis.require_finite();
  return axis;
}

void require_aligned_rows(const read::TextTable& table, std::string_view remedy) {
  if (std::ranges::adjacent_find(table.rows, widths_differ) == table.rows.end()) return;
  const std::size_t usual = usual_width(table);
  const std::size_t most = std::max(usual, table.names.size());
  const std::vector<Content> contents = column_contents(table);
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const std::span<const read::Number> cells = table.row(row);
    const bool too_long = cells.size() > most && contents[most] == Content::numbers;
    // Between blanks, an empty cell moves those after it.
    const bool too_short =
        table.dialect.delimiter == ' ' && cells.size() < usual && contents[cells.size()] == Content::numbers;
    if (!too_long && !too_short) continue;
    for (const read::Number& cell : cells.first(std::min(cells.size(), most))) {
      if (contents[&cell - cells.data()] == Content::numbers) table.number(cell);
    }
    fail(table.where(table.cell(row, too_long ? most : cells.size())),
         "this row has {} cells, but most have {}\n"
         "note: {}",
         cells.size(), usual, remedy);
  }
}

void require_equal_rows(const read::TextTable& table) {
  const std::size_t usual = usual_width(table);
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const std::size_t width = table.row(row).size();
    if (width == usual) continue;
    fail(table.where(table.cell(row, std::min(width, usual))),
         "this row has {} cells, but most have {}\nnote: correct the row; set shape if the values are only wrapped so, "
         "or choose a table's lines with lines, or with axes and blocks",
         width, usual);
  }
}

void drop_unfitting_names(read::TextTable& table) {
  const std::size_t width = usual_width(table);
  if (table.names.empty() || table.names.size() >= width) return;
  if (table.dialect.delimiter == ',' && all_integers(table.cells)) {
    fail(table.where(table.headers[0][0].value),
         "this line names {} columns, but the rows have {}\n"
         "note: if some commas are decimal marks, save the file with semicolons; if the line is a title, start it with "
         "#",
         table.names.size(), width);
  }
  table.names.clear();
  table.headers.clear();
}

bool may_be_one_column(const read::TextTable& table) {
  const auto is_single_name = [&](const read::TextTable::Comment& line) {
    return line.line + 1 == table.rows[0].line && !read::line_of(*table.file, line.line).content.empty() &&
           line.text.find_first_of(", ") == std::string::npos;
  };
  const bool one_name = table.names.size() == 1 || std::ranges::any_of(table.comments, is_single_name);
  return one_name && table.dialect.delimiter == ',' && widest(table) == 2 && all_integers(table.cells);
}

void note_gap(const read::TextTable& table, std::vector<std::string>& notes) {
  const auto gap = std::ranges::adjacent_find(table.rows, [&](const auto& row, const auto& next) {
    return next.line > row.line + 1 && read::line_of(*table.file, row.line + 1).comment.empty();
  });
  if (gap != table.rows.end()) notes.push_back(fmt::format("line {} is empty, and counts as no entry", gap->line + 1));
}

}  // namespace warptab::lut
