// Tables with a row for each point: one input column, or in long form several.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "lut/sampling/layouts.hpp"
#include "lut/sampling/sheet.hpp"

namespace warptab::lut {
namespace {

using read::Number;
using read::TextTable;

SourceAxis axis_of(const TextTable& table, std::size_t column) {
  SourceAxis axis{column_name(table, column), numbers_in(table, {&column, 1}), table.file, column < table.names.size()};
  axis.require_finite();
  return axis;
}

bool is_monotone(const SourceAxis& axis) {
  return std::ranges::is_sorted(axis.knots, std::less(), &Number::real) ||
         std::ranges::is_sorted(axis.knots, std::greater(), &Number::real);
}

/// An input column of long form: its distinct values in ascending order, and which of them each row has.
struct Factor {
  SourceAxis axis;
  std::vector<std::size_t> knot_of_row;
};

Factor factor_of(const TextTable& table, std::size_t column) {
  // A program that computes a knot anew for each row may print 3.2 in one and 3.1999999999999997 in the next.
  constexpr double noise = 0x1p-50;
  const SourceAxis cells = axis_of(table, column);
  std::vector<std::size_t> rows(cells.knots.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return cells.at(row); });
  Factor factor{{cells.name, {}, table.file, cells.named}, std::vector<std::size_t>(rows.size())};
  std::vector<Number>& knots = factor.axis.knots;
  for (const std::size_t row : rows) {
    const double value = cells.at(row);
    if (knots.empty() || value - knots.back().real() > noise * std::abs(value)) knots.push_back(cells.knots[row]);
    factor.knot_of_row[row] = knots.size() - 1;
  }
  return factor;
}

using Point = std::array<std::size_t, most_axes>;

std::string describe(std::span<const Factor> factors, const Point& point) {
  std::vector<std::string> parts;
  for (const Factor& factor : factors) {
    parts.push_back(fmt::format("{} = {}", factor.axis.name, factor.axis.at(point[parts.size()])));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

/// Steps to the next point, the last axis fastest. Returns false after the last point.
bool advance(Point& point, std::span<const Factor> factors) {
  for (std::size_t axis = factors.size(); axis-- > 0;) {
    if (++point[axis] < factors[axis].axis.knots.size()) return true;
    point[axis] = 0;
  }
  return false;
}

/// A mistyped knot makes a whole line of holes, so point at the knot that fewest rows have.
[[noreturn]] void refuse_hole(std::span<const Factor> factors, const Point& hole, Location near) {
  for (std::size_t axis = 0; axis < factors.size(); ++axis) {
    const Factor& factor = factors[axis];
    const bool lone = std::ranges::count(factor.knot_of_row, hole[axis]) == 1;
    if (lone && factor.knot_of_row.size() > 2 * factor.axis.knots.size()) near = factor.axis.where(hole[axis]);
  }
  fail(near,
       "the grid has a hole: no row has {}\n"
       "note: add the row or correct a knot; if these columns are not the inputs, name those with the key inputs",
       describe(factors, hole));
}

/// The rows in the order of the grid's points, each of which must have just one.
std::vector<std::size_t> rows_in_grid_order(const TextTable& table, std::span<const Factor> factors) {
  std::vector<std::pair<Point, std::size_t>> points(table.rows.size());
  for (std::size_t row = 0; row < points.size(); ++row) {
    points[row].second = row;
    for (std::size_t axis = 0; axis < factors.size(); ++axis) points[row].first[axis] = factors[axis].knot_of_row[row];
  }
  std::ranges::sort(points);
  const auto where = [&](std::size_t row) { return table.where(table.row(row).front()); };
  const auto twice = std::ranges::adjacent_find(points, {}, &std::pair<Point, std::size_t>::first);
  if (twice != points.end()) {
    fail(where(twice[1].second), "a second row has {}\nnote: the first is at {}", describe(factors, twice->first),
         where(twice->second).text());
  }
  std::vector<std::size_t> rows;
  Point wanted{};
  do {
    const auto& [point, row] = points[std::min(rows.size(), points.size() - 1)];
    if (point != wanted) refuse_hole(factors, wanted, where(row));
    rows.push_back(row);
  } while (advance(wanted, factors));
  return rows;
}

/// How many of the leading columns are inputs. A grid that lacks a few rows counts as a grid, to be reported.
std::size_t count_inputs(const TextTable& table, const Columns& candidates, bool long_form) {
  const double rows = table.rows.size();
  const Factor first = factor_of(table, candidates.front());
  double points = first.axis.knots.size();
  if (points == rows) return 1;
  // Jumps explain some repeats in a column that is in order; nothing but a grid explains more.
  const bool jumps_fit = !long_form && is_monotone(axis_of(table, candidates.front())) && rows <= 2 * points;
  double least_misfit = jumps_fit ? 1.3 : 3;
  std::size_t inputs = 1;
  for (std::size_t count = 2; count <= std::min(most_axes, candidates.size()); ++count) {
    const std::size_t knots = factor_of(table, candidates[count - 1]).axis.knots.size();
    points *= knots;
    const double misfit = std::max(points / rows, rows / points);
    if (knots == 1 || misfit >= least_misfit) continue;
    least_misfit = misfit;
    inputs = count;
  }
  return inputs;
}

void refuse_row_numbers(const TextTable& table, const Columns& candidates) {
  if (candidates.size() < 2 || table.rows.size() < 3 || !counts_rows(table, candidates[0])) return;
  const SourceAxis next = axis_of(table, candidates[1]);
  const bool unnamed = !table.names.empty() && candidates[0] == 0 && table.names[0].empty();
  if (!unnamed && (!is_monotone(next) || next.at(0) == next.knots.back().real())) return;
  fail(table.where(table.cell(0, candidates[0])),
       "{} may be the input, or only row numbers before the input {}\nnote: choose with inputs = {} or inputs = {}",
       column_name(table, candidates[0]), next.name, candidates[0] + 1, candidates[1] + 1);
}

Columns columns_with(Content content, const std::vector<Content>& contents, const Columns& taken) {
  Columns columns;
  for (std::size_t column = 0; column < contents.size(); ++column) {
    if (contents[column] == content && std::ranges::count(taken, column) == 0) columns.push_back(column);
  }
  return columns;
}

Columns infer_inputs(const TextTable& table, const std::vector<Content>& contents, const Columns& outputs,
                     FileLayout layout) {
  Columns candidates = columns_with(Content::numbers, contents, outputs);
  const Columns texts = columns_with(Content::text, contents, outputs);
  if (!texts.empty() && (candidates.empty() || texts.front() < candidates.front())) {
    fail(table.where(table.cell(0, texts.front())),
         "{} holds text, so it cannot be the input; name that with the key inputs", column_name(table, texts.front()));
  }
  if (candidates.empty())
    fail(table.file->whole(), "no column is left for the input; for values alone set layout = \"array\"");
  if (outputs.empty() && candidates.size() > 1) candidates.pop_back();
  refuse_row_numbers(table, candidates);
  const bool one = layout == FileLayout::columns || candidates.size() == 1;
  candidates.resize(one ? 1 : count_inputs(table, candidates, layout == FileLayout::long_form));
  return candidates;
}

void check_inputs(const TextTable& table, const Columns& inputs, const Columns& outputs,
                  const manifest::Settings& settings) {
  const Location where = settings.where("inputs");
  if (inputs.size() > most_axes) fail(where, "a table has at most {} inputs", most_axes);
  if (inputs.size() > 1 && file_layout(settings) == FileLayout::columns) {
    fail(where, "the layout columns has one input; for several, set layout = \"long\"");
  }
  const auto both = std::ranges::find_first_of(inputs, outputs);
  if (both != inputs.end()) fail(where, "{} cannot be both an input and an output", column_name(table, *both));
  if (outputs.empty()) fail(table.file->whole(), "no column of numbers is left for an output");
}

void fill_long_form(SourceGrid& grid, const TextTable& table, const Columns& inputs) {
  std::vector<Factor> factors;
  for (const std::size_t column : inputs) factors.push_back(factor_of(table, column));
  const std::vector<Number> by_row = std::exchange(grid.values, {});
  for (const std::size_t row : rows_in_grid_order(table, factors)) {
    const auto values = std::span(by_row).subspan(row * grid.outputs.size(), grid.outputs.size());
    grid.values.insert(grid.values.end(), values.begin(), values.end());
  }
  for (Factor& factor : factors) grid.axes.push_back(std::move(factor.axis));
}

std::string names_of(const TextTable& table, const Columns& columns) {
  std::vector<std::string> names;
  for (const std::size_t column : columns) names.push_back(column_name(table, column));
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace

SourceGrid grid_of_columns(const TextTable& table, const manifest::Settings& settings) {
  require_aligned_rows(table);
  const std::vector<Content> contents = column_contents(table);
  Columns outputs = named_columns(table, settings, "outputs");
  Columns inputs = named_columns(table, settings, "inputs");
  if (inputs.empty()) inputs = infer_inputs(table, contents, outputs, file_layout(settings));
  if (outputs.empty()) outputs = columns_with(Content::numbers, contents, inputs);
  check_inputs(table, inputs, outputs, settings);

  SourceGrid grid{.file = table.file};
  const bool long_form = inputs.size() > 1 || file_layout(settings) == FileLayout::long_form;
  if (!long_form) grid.axes.push_back(axis_of(table, inputs.front()));
  for (const std::size_t column : outputs) grid.outputs.push_back(column_name(table, column));
  grid.values = numbers_in(table, outputs);
  if (long_form) fill_long_form(grid, table, inputs);

  if (!settings.has("inputs") && (inputs.size() > 1 || !table.names.empty())) {
    grid.notes.push_back(
        (inputs.size() > 1 ? "read as long form, with the inputs " : "read as columns, with the input ") +
        names_of(table, inputs));
  }
  Columns left_out = columns_with(Content::text, contents, {});
  for (const std::size_t column : columns_with(Content::nothing, contents, {})) {
    if (column < table.names.size() && !table.names[column].empty()) left_out.push_back(column);
  }
  if (!left_out.empty() && !settings.has("outputs")) {
    grid.notes.push_back("left out what holds no numbers: " + names_of(table, left_out));
  }
  return grid;
}

}  // namespace warptab::lut
