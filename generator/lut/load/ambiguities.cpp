#include "lut/load/ambiguities.hpp"

#include <algorithm>

#include "lut/load/sheet.hpp"

namespace warptab::lut {
namespace {

using read::Number;
using read::TextTable;

/// Whether the cell starts as the tail of a number would, right after a digit and a comma or a space.
bool may_be_tail(const TextTable& table, const Number& cell, bool whole_numbers_only) {
  const std::string_view text = table.file->text;
  if (cell.offset < 2 || !is_digit(text[cell.offset - 2])) return false;
  const char mark = text[cell.offset - 1];
  // Among tabs, a space does not plainly separate cells. Elsewhere it takes a leading zero to give a tail away.
  const bool suspect = text[cell.offset] == '0' || (mark == ' ' && table.dialect.delimiter == '\t');
  if (!suspect || (mark != ',' && mark != ' ')) return false;
  const auto digits = std::find_if_not(text.begin() + cell.offset, text.end(), is_digit) - text.begin() - cell.offset;
  return digits == 3 || (digits > 1 && mark == ',' && whole_numbers_only);
}

std::span<const Number> cells_below_first_row(const TextTable& table) {
  return std::span(table.cells).subspan(table.rows[1].begin);
}

bool has_no_integer(std::span<const Number> cells) {
  return std::ranges::count(cells, Number::Kind::integer, &Number::kind) == 0;
}

/// "N" above N rows, or "N M" above N rows of M cells.
bool matches_size(const TextTable& table) {
  const auto top = table.row(0);
  return top.size() <= 2 && all_integers(top) && top[0].real() == table.rows.size() - 1.0 &&
         (top.size() == 1 || top[1].real() == table.row(1).size());
}

/// Whether the first column below is printed with zeros to spare, as 2.0 or 1.50E+01 are, and so never as an integer.
bool pads_first_column(const TextTable& table) {
  for (std::size_t row = 1; row < table.rows.size(); ++row) {
    const std::string_view text = table.spelling(table.row(row).front());
    if (text.substr(0, text.find_first_of("eEdD")).ends_with('0')) return has_no_integer(cells_below_first_row(table));
    constexpr std::size_t enough_rows = 1000;
    if (row == enough_rows) break;
  }
  return false;
}

/// A single column of integers may well start with 0, and then nothing sets that row apart.
bool may_number_columns(const TextTable& table) {
  const read::Cells top = table.written_row(0);
  return read::counts_up(top) && top[0].text == "0" && top.size() == table.row(1).size() &&
         (top.size() > 1 || has_no_integer(cells_below_first_row(table)));
}

bool could_be_knots(std::span<const Number> cells) {
  const auto runs = [&](auto against) {
    return std::ranges::adjacent_find(cells, against, &Number::real) == cells.end();
  };
  return std::ranges::all_of(cells, &Number::is_number) && (runs(std::greater_equal()) || runs(std::less_equal()));
}

}  // namespace

void refuse_split_numbers(const TextTable& table, const manifest::LutOptions& options) {
  // A name for each column shows that no number was cut.
  const bool named = table.names.size() >= usual_width(table) || table.numbered_header;
  if (named || (options.delimiter.given() && table.dialect.delimiter != '\t')) return;
  if (!options.inputs.given() && may_be_one_column(table)) {
    fail(table.where(table.row(0).front()),
         "under a single name, this may be one number with a decimal comma, or two numbers\n"
         "note: choose with decimal = \",\" or delimiter = \",\"");
  }
  const bool whole_numbers_only = all_integers(table.cells);
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (const Number& cell : table.row(row).subspan(1)) {
      if (!cell.is_number() || !may_be_tail(table, cell, whole_numbers_only)) continue;
      fail(table.where(cell),
           "'{}' may be a cell, or the rest of the number before it\n"
           "note: save the file without thousands separators and with decimal points; if it is a cell, set delimiter",
           table.spelling(cell));
    }
  }
}

void settle_first_row(TextTable& table, const manifest::LutOptions& options) {
  if (table.rows.size() < 3 || *options.layout == FileLayout::matrix) return;
  const bool has_header = !table.names.empty() &&
                          !read::line_of(*table.file, table.where(table.headers[0][0].value).line()).content.empty();
  const bool settled = has_header || table.numbered_header || options.header.given() || options.lines.given() ||
                       *options.layout != FileLayout::automatic;
  const auto refuse = [&](std::string_view other_reading) {
    fail(table.where(table.row(0).front()),
         "this line may be data, or {}\nnote: set header = false if it is data, or header = true to leave it out",
         other_reading);
  };
  if (matches_size(table)) {
    // Two numbers above rows of three may also be the knots of a matrix.
    const std::size_t size = table.row(0).size();
    const bool too_short_for_data = usual_width(table) > (size == 1 ? 1 : 3);
    if (too_short_for_data || (!settled && pads_first_column(table))) {
      table.notes.push_back(fmt::format("took line {} for the size of the table", table.rows[0].line));
      table.rows.erase(table.rows.begin());
      return;
    }
    if (!settled) refuse("give the size of the table");
  }
  if (!settled && may_number_columns(table)) refuse("number the columns, as pandas does");
}

void refuse_unmarked_knots(const TextTable& table) {
  constexpr std::size_t few_rows = 4;
  const auto top = table.row(0);
  const std::size_t rows = table.rows.size();
  if (rows < 2 || top.size() < 4) return;
  if (rows <= few_rows && top.size() > rows * rows && could_be_knots(top)) {
    fail(table.where(top[0]),
         "these rows may be knots above their values, or {} points with {} outputs\n"
         "note: choose with axes = \"{}\" and blocks = \"{}\"{}, or with layout = \"columns\"{}",
         rows, top.size() - 1, table.rows[0].line, table.rows[1].line, rows > 2 ? " (a line for each output)" : "",
         rows > 2 ? "; if the first cell is only a corner, set layout = \"matrix\"" : "");
  }
  // Modelica and MATLAB's users put 0 in the corner of a matrix, and gnuplot the number of knots beside it.
  const bool is_filler = top[0].real() == 0 || top[0].real() == top.size() - 1.0;
  std::vector<Number> down;
  for (std::size_t row = 1; row < rows; ++row) down.push_back(table.cell(row, 0));
  if (rows < 3 || !is_filler || !could_be_knots(top.subspan(1)) || !could_be_knots(down)) return;
  fail(table.where(top[0]),
       "this row may be a point, or the knots of a matrix after a number that fills its corner\n"
       "note: choose with layout = \"matrix\" or layout = \"columns\"");
}

}  // namespace warptab::lut
