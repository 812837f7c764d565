// Gives a grid the index by which the runtime's inverse.hpp guesses where an output lies along one axis.
//
// Each cell of the other axes has one curve through its middle. That curve's values serve as the knots of a bucket
// index. Between the rows 1, 2, 4 and 3, 5, 9, for example, the index is built for the knots 2, 3.5 and 6.5.
#include <algorithm>
#include <cmath>

#include "lut/interpolate/grid_builder.hpp"

namespace warptab::lut {
namespace {

/// Replaces each value by its mean with the next along an axis, where there is one.
void average_with_next(std::vector<double>& values, std::size_t stride, std::size_t records) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i / stride % records + 1 < records) values[i] = values[i] / 2 + values[i + stride] / 2;
  }
}

/// For each member and each record of the other axes, the curve through the middle of that record's cell.
std::vector<std::vector<double>> middle_curves(const Grid& grid, std::size_t solved, std::vector<double> values) {
  std::vector<std::vector<double>> curves;
  for (const MemberExtent& member : grid.axes[solved].extents) {
    curves.emplace_back(values.begin() + member.first, values.begin() + member.first + member.last_knot + 1);
  }
  if (!curves.empty()) return curves;

  std::size_t own_stride = 1;
  for (std::size_t input = grid.axes.size(), stride = 1; input-- > 0; stride *= grid.axes[input].shape.records) {
    if (input == solved) own_stride = stride;
    if (input != solved) average_with_next(values, stride, grid.axes[input].shape.records);
  }
  const std::size_t length = grid.axes[solved].shape.records;
  for (std::size_t number = 0; number < values.size() / length; ++number) {
    const std::size_t first = number / own_stride * own_stride * length + number % own_stride;
    std::vector<double>& curve = curves.emplace_back(length);
    for (std::size_t i = 0; i < length; ++i) curve[i] = values[first + i * own_stride];
  }
  return curves;
}

}  // namespace

void solve_for_input(Grid& grid, const Samples& samples, Scalar type) {
  const bool is_double = type == Scalar::f64;
  const std::size_t solved = samples.inverse->axis;
  grid.solved_axis = static_cast<int>(solved);
  grid.falling = samples.inverse->falling;

  std::vector<double> values(samples.values.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = stored_value(samples.values[i], type);
  GridAxis& axis = grid.axes[solved];
  axis.shape.spacing = lookup::spacing::solved;
  axis.shape.low = rounded(std::ranges::min(values), is_double) + 0.0;
  axis.shape.high = rounded(std::ranges::max(values), is_double) + 0.0;

  std::vector<std::vector<double>> curves = middle_curves(grid, solved, std::move(values));
  for (std::vector<double>& curve : curves) {
    for (double& value : curve) value = std::clamp(rounded(value, is_double), axis.shape.low, axis.shape.high) + 0.0;
    if (grid.falling) std::ranges::reverse(curve);
  }
  index_lists(axis, std::vector<KnotList>(curves.begin(), curves.end()), is_double);
}

}  // namespace warptab::lut
