#include "lut/interpolate/filter_error.hpp"

#include <cmath>

#include "lut/evaluator.hpp"

namespace warptab::lut {

MeasuredError::Worst filter_error(const Form& form) {
  const Evaluator exact(form);
  const lookup::grid& grid = exact.shape().main;
  // A weight just short of half a step rounds to 0, and errs most. Each corner of each cell is tried that way.
  constexpr double half_step = 0x1p-9;
  const std::size_t corners = std::size_t{1} << grid.inputs;
  MeasuredError::Worst worst;
  std::vector<double> points;
  for (u32 record = 0; record < grid.values.records; ++record) {
    points.clear();
    for (std::size_t point = 0; point <= corners; ++point) {
      for (int input = 0; input < grid.inputs; ++input) {
        const lookup::axis& axis = grid.axes[input];
        const double shift = point == corners ? 0 : (point >> input) % 2 == 0 ? half_step : -half_step;
        points.push_back(axis.low +
                         (record / axis.stride % axis.records + shift) * (axis.high - axis.low) / (axis.records - 1));
      }
    }
    const std::vector<double> values = exact(points);
    for (std::size_t i = 0; i < corners * grid.outputs; ++i) {
      const double error = std::abs(values[i] - values[corners * grid.outputs + i % grid.outputs]);
      const auto point = points.begin() + i / grid.outputs * grid.inputs;
      if (error > worst.error || worst.at.empty()) worst = {error, {point, point + grid.inputs}};
    }
  }
  return worst;
}

}  // namespace warptab::lut
