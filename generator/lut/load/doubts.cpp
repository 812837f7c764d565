#include "lut/load/doubts.hpp"

#include <algorithm>
#include <cmath>

#include "lut/load/sheet.hpp"

namespace warptab::lut {
namespace {

using read::Number;
using read::TextTable;

bool is_real(const Number& cell) { return cell.kind == Number::Kind::real; }

double step_after(const TextTable& table, std::size_t row, std::size_t column) {
  return table.cell(row + 1, column).real() - table.cell(row, column).real();
}

double slope_after(const TextTable& table, std::size_t row, std::size_t column) {
  return step_after(table, row, column) / step_after(table, row, 0);
}

std::vector<Number> cells_down(const TextTable& table, std::size_t column) {
  std::vector<Number> cells;
  for (std::size_t row = 0; row < table.rows.size(); ++row) cells.push_back(table.cell(row, column));
  return cells;
}

/// Whether the column's top lies about where its next rows lead. The first column is measured against the rows.
bool leads_in(const TextTable& table, std::size_t column) {
  const auto slope = [&](std::size_t row) {
    return column == 0 ? step_after(table, row, 0) : slope_after(table, row, column);
  };
  // A curve that steepens towards its top may go on doing so.
  const double growth = table.rows.size() > 3 && slope(1) * slope(2) > 0 ? std::max(1.0, slope(1) / slope(2)) : 1;
  const double ratio = slope(0) / slope(1);
  return slope(0) == slope(1) || (ratio > 0.5 && ratio < 2 * growth);
}

/// Whether the column's slope changes severalfold at its second row, and far more than at any other.
bool top_stands_out(const TextTable& table, std::size_t column) {
  const auto slope = [&](std::size_t row) { return slope_after(table, row, column); };
  constexpr double factor = 4;
  // With no other bend to compare, it takes a far greater change.
  if (table.rows.size() == 3) return slope(1) != 0 && std::abs(slope(0)) > factor * factor * std::abs(slope(1));
  const double bend = std::abs(slope(0) - slope(1));
  for (std::size_t row = 1; row + 2 < table.rows.size(); ++row) {
    if (bend <= factor * std::abs(slope(row) - slope(row + 1))) return false;
  }
  return bend > (1 - 1 / factor) * std::max(std::abs(slope(0)), std::abs(slope(1)));
}

bool turns_back(const TextTable& table, std::size_t column) {
  return step_after(table, 0, column) * step_after(table, 1, column) <= 0;
}

/// Whether a first point 0,1 lies off the curve below it: on the next one's knot, far before even knots, or before a
/// leap. Many curves do start at 1, and may stay there or fall steeply towards 0.
bool starts_off_curve(const TextTable& table) {
  const std::vector<Number> knots = cells_down(table, 0);
  const std::vector<Number> values = cells_down(table, 1);
  if (!std::ranges::all_of(std::span(values).subspan(1), is_real)) return false;
  constexpr double gap = 4;
  constexpr double near = 0.1;
  const double step = step_after(table, 0, 0);
  const double rise = step_after(table, 0, 1);
  if (step == 0) return true;
  if (std::abs(rise) <= near) return false;
  if (evenly_spaced(std::span(knots).subspan(1)) && std::abs(step) > gap * std::abs(step_after(table, 1, 0)))
    return true;
  return (rise > 0 || rise < -1) && top_stands_out(table, 1) &&
         std::abs(slope_after(table, 0, 1)) > std::abs(slope_after(table, 1, 1));
}

/// What programs put in the corner of a matrix. gnuplot puts the number of knots.
bool is_filler(double corner, std::size_t knots) {
  const double size = std::abs(corner);
  return size == 0 || size == 1 || size == 99 || size == 999 || size == 9999 || corner == knots;
}

/// Whether the top row differs in kind from the others: off the first column's step, even where they are not, or far
/// from where most columns lead. A row that all columns run smoothly through is data. `down` is the first column.
bool top_is_odd(const TextTable& table, std::span<const Number> down) {
  std::size_t smooth = 0;
  for (std::size_t column = 1; column < table.row(0).size(); ++column) smooth += leads_in(table, column);
  if (smooth == table.row(0).size() - 1) return false;
  if (down.size() > 4 && evenly_spaced(down.subspan(1)) && !evenly_spaced(down)) return true;
  std::size_t even_rows = 0;
  for (std::size_t row = 0; row < table.rows.size(); ++row) even_rows += evenly_spaced(table.row(row).subspan(1));
  if (even_rows == 1 && evenly_spaced(table.row(0).subspan(1))) return true;
  // Two curves may well both start steeply, so of so few one must also turn back.
  if (table.row(0).size() == 3 && !turns_back(table, 1) && !turns_back(table, 2)) return false;
  std::size_t odd = 0;
  for (std::size_t column = 1; column < table.row(0).size(); ++column) odd += top_stands_out(table, column);
  return 2 * odd >= table.row(0).size();
}

/// Whether the cell starts as the tail of a number would, right after a comma or a space.
bool may_be_tail(const TextTable& table, const Number& cell, bool whole_numbers_only) {
  const std::string_view text = table.file->text;
  if (cell.offset < 2 || cell.offset >= text.size()) return false;
  const char mark = text[cell.offset - 1];
  // Among tabs, a space separates less plainly. Elsewhere it takes a leading zero to raise the doubt.
  const bool doubted = text[cell.offset] == '0' || (mark == ' ' && table.dialect.delimiter == '\t');
  if (!doubted || (mark != ',' && mark != ' ') || !is_digit(text[cell.offset - 2])) return false;
  const auto digits = std::find_if_not(text.begin() + cell.offset, text.end(), is_digit) - text.begin() - cell.offset;
  return digits == 3 || (digits > 1 && mark == ',' && whole_numbers_only);
}

}  // namespace

bool evenly_spaced(std::span<const Number> cells) {
  if (cells.size() < 3) return false;
  const double step = cells[1].real() - cells[0].real();
  const auto uneven = [&](double one, double next) { return !(std::abs(next - one - step) < 1e-6 * std::abs(step)); };
  return std::ranges::adjacent_find(cells, uneven, &Number::real) == cells.end();
}

bool could_be_knots(std::span<const Number> cells) {
  const auto runs = [&](auto against) {
    return std::ranges::adjacent_find(cells, against, &Number::real) == cells.end();
  };
  const auto is_finite = [](const Number& cell) { return cell.is_number() && std::isfinite(cell.real()); };
  return std::ranges::all_of(cells, is_finite) && (runs(std::greater_equal()) || runs(std::less_equal()));
}

void refuse_split_numbers(const TextTable& table, const manifest::LutOptions& options) {
  // A name for each column shows that no number was cut.
  const bool named = table.names.size() >= usual_width(table);
  if (named || table.rows[0].line == 0 || (options.delimiter.given() && table.dialect.delimiter != '\t')) return;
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

void refuse_numbers_as_heading(const TextTable& table) {
  const auto top = table.row(0);
  if (table.rows.size() < 4 || !all_integers(top)) return;
  // The lack of decimals sets such a line apart. So does a break in the first column, if too long to match by chance.
  constexpr std::size_t few_rows = 8;
  const auto below = std::span(table.cells).subspan(table.rows[1].begin);
  const bool decimals = std::ranges::all_of(below, is_real);
  const bool apart = decimals || (table.rows.size() > few_rows && !leads_in(table, 0));
  const bool sizes = top.size() <= 2 && top[0].real() == table.rows.size() - 1.0 && top.size() == table.row(1).size() &&
                     (top.size() == 1 || top[1].bits == 2);
  const auto counts = [&](const Number& cell) { return cell.real() == &cell - top.data(); };
  // %g would not print 2.0.
  const auto is_padded = [](const Number& cell) { return cell.last_digit == -1 && std::fmod(cell.real(), 1) == 0; };
  const bool numbers = top.size() > 1 && std::ranges::all_of(top, counts) &&
                       (top.size() > 2 ? decimals && std::ranges::any_of(below, is_padded) : starts_off_curve(table));
  if (!(sizes && apart) && !numbers) return;
  fail(table.where(top[0]),
       "this line may be data, or {}\nnote: start it with # to leave it out, or set layout to keep it",
       sizes ? "give the size of the table" : "number the columns, as pandas does");
}

void refuse_unmarked_top_row(const TextTable& table) {
  constexpr std::size_t few_rows = 4;
  const auto top = table.row(0);
  const std::size_t rows = table.rows.size();
  if (rows < 2 || top.size() < 3 || !top[0].is_number() || !could_be_knots(top.subspan(1))) return;
  if (rows <= few_rows && top.size() > rows * rows && could_be_knots(top)) {
    fail(table.where(top[0]),
         "these rows may be knots above their values, or {} points with {} outputs\n"
         "note: choose with axes = \"{}\" and blocks = \"{}\"{}, or with layout = \"columns\"{}",
         rows, top.size() - 1, table.rows[0].line, table.rows[1].line, rows > 2 ? " (a line for each output)" : "",
         rows > 2 ? "; if the first cell is only a corner, set layout = \"matrix\"" : "");
  }
  const std::vector<Number> down = cells_down(table, 0);
  if (rows < 3 || !could_be_knots(std::span(down).subspan(1))) return;
  if (could_be_knots(down) && !(is_filler(top[0].real(), top.size() - 1) && top_is_odd(table, down))) return;
  fail(table.where(top[0]),
       "this row is unlike the others, and may hold the knots of a matrix after a number that fills its corner\n"
       "note: choose with layout = \"matrix\" or layout = \"columns\"");
}

}  // namespace warptab::lut
