// A float has 24 bits, which are plenty unless the numbers lie far from zero for their spacing. Near the Unix time
// 1700000000, floats are 128 apart. So an input or a knot there moves by up to 64, which is 21% of a cell of 300
// seconds, and the result moves by 21% of that cell's rise. This file makes that estimate for every cell, and the like
// for the values themselves, and compares it with the range of each output.
#include "lut/load/float_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "read/text/numeral.hpp"

namespace warptab::lut {
namespace {

using read::Number;

/// Of an output's range.
constexpr double allowed_share = 1e-4;

/// The most that rounding to float moves a number of this size.
double float_rounding(double size) { return size == 0 ? 0 : std::ldexp(1.0, std::max(std::ilogb(size), -126) - 24); }

bool is_float(double value) { return std::abs(value) <= FLT_MAX && static_cast<float>(value) == value; }

std::string number_problem(const Number& number, std::string_view name) {
  const double size = std::abs(number.real());
  if (std::isfinite(size) && size > FLT_MAX) return fmt::format("cannot hold {} = {}", name, size);
  if (number.kind != Number::Kind::integer || static_cast<read::Integer>(static_cast<float>(size)) == number.bits)
    return {};
  return fmt::format("would change the integer {} of {}", to_text(number), name);
}

std::string knots_problem(const SourceAxis& axis) {
  for (std::size_t i = 0; i < axis.knots.size(); ++i) {
    if (std::string problem = number_problem(axis.knots[i], axis.name); !problem.empty()) return problem;
    const double knot = axis.at(i);
    if (knot != 0 && std::abs(knot) < FLT_MIN) return fmt::format("cannot hold {} = {}", axis.name, knot);
    if (i > 0 && knot != axis.at(i - 1) && static_cast<float>(knot) == static_cast<float>(axis.at(i - 1))) {
      return fmt::format("would merge the knots {} and {} of {}", axis.at(i - 1), knot, axis.name);
    }
  }
  return {};
}

/// The least and the greatest finite value of an output.
struct Extremes {
  double least = INFINITY;
  double most = -INFINITY;

  double size() const { return least > most ? 0 : std::max(-least, most); }
  /// 0 where the values differ only by the rounding of doubles.
  double range() const { return most - least > 1e-12 * size() ? most - least : 0; }
};

std::vector<Extremes> extremes_of(const SourceGrid& grid) {
  std::vector<Extremes> extremes(grid.outputs.size());
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    const double value = grid.values[i].real();
    Extremes& ends = extremes[i % extremes.size()];
    if (std::isfinite(value)) ends = {std::min(ends.least, value), std::max(ends.most, value)};
  }
  return extremes;
}

std::string values_problem(const SourceGrid& grid, bool log_values) {
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    const Number value = grid.values[i];
    const std::string& name = grid.outputs[i % grid.outputs.size()];
    if (std::string problem = number_problem(value, name); !problem.empty()) return problem;
    // A tail may fade to zero, but not where its logarithm counts.
    if (log_values && value.real() > 0 && value.real() < FLT_MIN)
      return fmt::format("cannot hold {} = {}", name, value.real());
  }
  const std::vector<Extremes> extremes = extremes_of(grid);
  for (std::size_t output = 0; output < extremes.size() && !grid.type; ++output) {
    const Extremes& ends = extremes[output];
    if (ends.size() > 0 && ends.size() < FLT_MIN)
      return fmt::format("is too coarse for the tiny values of {}", grid.outputs[output]);
    if (ends.range() > 0 && float_rounding(ends.size()) > allowed_share * ends.range()) {
      return fmt::format("is too coarse for {}, which runs from {} to {}", grid.outputs[output], ends.least, ends.most);
    }
  }
  return {};
}

/// For a cell of this axis, by what share of its width an input can move.
class CellRounding {
 public:
  CellRounding(const SourceGrid& grid, const SourceAxis& axis) : axis_(axis) {
    // An array that declares a narrow type was made for floats, so only the axis's distance from zero counts against
    // it.
    made_for_float_ = grid.type && (grid.bare || std::ranges::all_of(axis.knots, is_float, &Number::real));
    distance_ = std::max({0.0, axis.at(0), -axis.knots.back().real()});
  }

  double operator()(std::size_t cell) const {
    const double low = axis_.at(cell);
    const double high = axis_.at(cell + 1);
    return high == low ? 0 : float_rounding(made_for_float_ ? distance_ : std::max(-low, high)) / (high - low);
  }

 private:
  const SourceAxis& axis_;
  bool made_for_float_;
  double distance_;
};

std::string rounding_problem(const SourceGrid& grid, std::size_t index) {
  const SourceAxis& axis = grid.axes[index];
  const CellRounding share_of_cell(grid, axis);
  const std::size_t stride = grid.stride(index);
  std::vector<Extremes> extremes;
  for (std::size_t cell = 0; cell + 1 < axis.knots.size(); ++cell) {
    const double share = share_of_cell(cell);
    if (share <= allowed_share) continue;
    if (extremes.empty()) extremes = extremes_of(grid);
    for (std::size_t slab = cell * stride; slab < grid.values.size(); slab += axis.knots.size() * stride) {
      for (std::size_t i = slab; i < slab + stride; ++i) {
        const double move = share * std::abs(grid.values[i + stride].real() - grid.values[i].real());
        const double range = extremes[i % extremes.size()].range();
        if (range == 0 || !(move > allowed_share * range)) continue;
        return fmt::format("would move {} by {:.2g}% of its range near {} = {}", grid.outputs[i % extremes.size()],
                           100 * move / range, axis.name, axis.at(cell));
      }
    }
  }
  return {};
}

}  // namespace

std::string why_float_fails(const SourceGrid& grid, Interpolation interpolation, bool log_values) {
  // An index is never a float, and neither is an entry of a declared type that it finds.
  if (interpolation == Interpolation::index) return grid.type ? "" : values_problem(grid, false);
  std::string problem;
  for (std::size_t axis = 0; axis < grid.axes.size() && problem.empty(); ++axis) {
    problem = knots_problem(grid.axes[axis]);
    if (problem.empty()) problem = rounding_problem(grid, axis);
  }
  const bool values_fit = grid.type && (detail::size_of(*grid.type) <= 2 || *grid.type == Scalar::f32);
  return problem.empty() && !values_fit ? values_problem(grid, log_values) : problem;
}

}  // namespace warptab::lut
