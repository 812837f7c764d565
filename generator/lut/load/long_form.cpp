#include "lut/load/long_form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "lut/load/sheet.hpp"

namespace warptab::lut {
namespace {

using read::Number;
using read::TextTable;
using Rows = std::vector<std::uint32_t>;

constexpr std::uint32_t no_row = UINT32_MAX;
/// Rows make a grid if it has at most this many points for each.
constexpr double most_points_a_row = 3;

/// A column's distinct values, in ascending order.
SourceAxis distinct(const SourceAxis& cells) {
  // A program that computes a knot anew for each row may print 3.2 in one and 3.1999999999999997 in the next.
  constexpr double noise = 0x1p-50;
  std::unordered_set<double> seen;
  std::vector<Number> values;
  for (const Number& cell : cells.knots) {
    if (seen.insert(cell.real()).second) values.push_back(cell);
  }
  std::ranges::sort(values, {}, &Number::real);
  std::vector<Number> knots;
  for (const Number& value : values) {
    const bool apart = knots.empty() || value.real() - knots.back().real() > noise * std::abs(value.real());
    if (apart) knots.push_back(value);
  }
  return {cells.name, std::move(knots), cells.file, cells.named};
}

std::size_t count_knots(const SourceAxis& cells) {
  // A column in order needs no hashing.
  const auto repeat = std::ranges::adjacent_find(cells.knots, {}, &Number::real);
  return repeat == cells.knots.end() && cells.is_monotone() ? cells.knots.size() : distinct(cells).knots.size();
}

/// An input column: its knots, and which of them each row has.
struct Factor {
  SourceAxis axis;
  Rows knot_of_row;
};

Factor factor_of(const SourceAxis& cells) {
  Factor factor{distinct(cells), {}};
  const std::vector<Number> knots = factor.axis.knots.to_vector();
  factor.knot_of_row.reserve(cells.knots.size());
  for (const Number& cell : cells.knots) {
    factor.knot_of_row.push_back(std::ranges::upper_bound(knots, cell.real(), {}, &Number::real) - knots.begin() - 1);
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
[[noreturn]] void refuse_hole(std::span<const Factor> factors, const Point& hole, Location near, bool holes) {
  for (std::size_t axis = 0; axis < factors.size(); ++axis) {
    const Factor& factor = factors[axis];
    const bool lone = std::ranges::count(factor.knot_of_row, hole[axis]) == 1;
    if (lone && factor.knot_of_row.size() > 2 * factor.axis.knots.size()) near = factor.axis.where(hole[axis]);
  }
  fail(near,
       "the grid has a hole: no row has {}\n"
       "note: {}; if these columns are not the inputs, name those with the key inputs",
       describe(factors, hole),
       holes ? "so few points have a row that they make no grid" : "add the row, correct a knot, or set holes = true");
}

/// A stable counting sort.
Rows sorted_by(const Factor& factor, const Rows& rows) {
  Rows starts(factor.axis.knots.size() + 1);
  for (const std::uint32_t knot : factor.knot_of_row) ++starts[knot + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Rows sorted(rows.size());
  for (const std::uint32_t row : rows) sorted[starts[factor.knot_of_row[row]]++] = row;
  return sorted;
}

/// The row of each of the grid's points, in their order.
Rows rows_in_grid_order(const TextTable& table, std::span<const Factor> factors, bool holes) {
  Rows rows(table.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t axis = factors.size(); axis-- > 0;) rows = sorted_by(factors[axis], rows);
  const auto point_of = [&](std::size_t row) {
    Point point{};
    for (std::size_t axis = 0; axis < factors.size(); ++axis) point[axis] = factors[axis].knot_of_row[row];
    return point;
  };
  const auto where = [&](std::size_t row) { return table.where(table.row(row).front()); };
  if (const auto twice = std::ranges::adjacent_find(rows, {}, point_of); twice != rows.end()) {
    fail(where(twice[1]), "a second row has {}\nnote: the first is at {}", describe(factors, point_of(*twice)),
         where(*twice).text());
  }
  double points = 1;
  for (const Factor& factor : factors) points *= factor.axis.knots.size();
  // Points that are scattered, and lie on no grid, leave almost all of one empty.
  const bool allows_holes = holes && points <= most_points_a_row * rows.size();
  Rows row_of_point;
  Point wanted{};
  std::size_t place = 0;
  do {
    const std::size_t row = rows[std::min(place, rows.size() - 1)];
    const bool has_row = point_of(row) == wanted;
    if (!has_row && !allows_holes) refuse_hole(factors, wanted, where(row), holes);
    row_of_point.push_back(has_row ? rows[place++] : no_row);
  } while (advance(wanted, factors));
  return row_of_point;
}

struct Fit {
  std::size_t inputs = 1;
  /// The grid's points over the table's rows, or the reverse if that is larger.
  double misfit = INFINITY;
};

/// The grid of two or more leading columns that comes nearest to the number of rows.
Fit best_grid(const TextTable& table, std::span<const std::size_t> columns, double first_knots) {
  const double rows = table.rows.size();
  double points = first_knots;
  Fit best;
  for (std::size_t count = 2; count <= std::min(most_axes, columns.size()) && points < rows; ++count) {
    const std::size_t knots = count_knots(axis_of(table, columns[count - 1]));
    points *= knots;
    const double misfit = std::max(points / rows, rows / points);
    if (knots > 1 && misfit < best.misfit) best = {count, misfit};
  }
  return best;
}

}  // namespace

std::size_t count_inputs(const TextTable& table, std::span<const std::size_t> columns, bool long_form) {
  const SourceAxis first = axis_of(table, columns.front());
  const std::size_t knots = count_knots(first);
  // Jumps explain some repeats in a column that is in order; nothing but a grid explains more.
  const bool jumps_fit = !long_form && first.is_monotone() && table.rows.size() < 2 * knots;
  const Fit fit = best_grid(table, columns, knots);
  return fit.misfit < (jumps_fit ? 1.3 : most_points_a_row) ? fit.inputs : 1;
}

bool completes_grid(const TextTable& table, std::span<const std::size_t> columns) {
  if (columns.size() < 2) return false;
  const std::size_t knots = count_knots(axis_of(table, columns.front()));
  return knots > 1 && best_grid(table, columns, knots).misfit == 1;
}

void fill_long_form(SourceGrid& grid, const TextTable& table, std::span<const std::size_t> inputs, bool holes) {
  std::vector<Factor> factors;
  for (const std::size_t column : inputs) factors.push_back(factor_of(axis_of(table, column)));
  const std::size_t outputs = grid.outputs.size();
  const auto rows = std::make_shared<const Rows>(rows_in_grid_order(table, factors, holes));
  grid.values = {rows->size() * outputs, [=, values = grid.values](std::size_t index) {
                   const std::uint32_t row = (*rows)[index / outputs];
                   return row == no_row ? Number::of_real(NAN, Location::whole_file)
                                        : values[row * outputs + index % outputs];
                 }};
  for (Factor& factor : factors) grid.axes.push_back(std::move(factor.axis));
}

}  // namespace warptab::lut
