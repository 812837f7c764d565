#include "lut/load/inverse.hpp"

#include "lut/interpolate/axes.hpp"

namespace warptab::lut {
namespace {

/// Calls visit(value, the value before it) for each step along an axis.
template <class Visit>
void for_each_step(const SourceGrid& grid, std::size_t axis, Visit visit) {
  const std::size_t stride = grid.stride(axis);
  for (std::size_t i = stride; i < grid.values.size(); ++i) {
    if (i / stride % grid.axes[axis].knots.size() != 0) visit(grid.values[i], grid.values[i - stride]);
  }
}

}  // namespace

bool falls_along(std::span<const SourceGrid> grids, std::size_t axis) {
  // Most steps decide, so that the one wrong value is the one reported. The first step breaks a tie.
  std::ptrdiff_t rises = 0;
  int first_step = 0;
  for (const SourceGrid& grid : grids) {
    for_each_step(grid, axis, [&](const read::Number& value, const read::Number& before) {
      const int step = static_cast<int>(value.real() > before.real()) - static_cast<int>(value.real() < before.real());
      rises += step;
      if (first_step == 0) first_step = step;
    });
  }
  const SourceGrid& first = grids.front();
  if (first_step == 0) {
    fail(first.file->whole(), "{} does not change with {}, so the table has no inverse", first.outputs[0],
         first.axes[axis].name);
  }
  const bool falls = (rises != 0 ? rises : first_step) < 0;
  for (const SourceGrid& grid : grids) {
    for_each_step(grid, axis, [&](const read::Number& value, const read::Number& before) {
      if (falls ? !(value.real() > before.real()) : !(value.real() < before.real())) return;
      fail(grid.file->at(value.offset),
           "{0} {1} from {2} to {3} here, but elsewhere it {4} with {5}, so the table has no inverse\n"
           "note: correct the value, or keep only a part in which {0} goes one way",
           grid.outputs[0], falls ? "rises" : "falls", before.real(), value.real(), falls ? "falls" : "rises",
           grid.axes[axis].name);
    });
  }
  return falls;
}

void exchange_input_and_output(SourceGrid& curve, bool as_floats) {
  const auto output = [&](std::size_t i) { return rounded(curve.values[i].real(), !as_floats); };
  const SourceAxis& input = curve.axes[0];
  std::vector<read::Number> knots;
  std::vector<read::Number> values;
  for (std::size_t i = 0; i < curve.values.size(); ++i) {
    const bool as_before = i > 0 && output(i) == output(i - 1);
    if (as_before && i + 1 < curve.values.size() && output(i) == output(i + 1)) continue;
    knots.push_back(as_before ? knots.back() : curve.values[i]);
    values.push_back(input.knots[i]);
    if (input.file != curve.file) values.back().offset = Location::whole_file;
  }
  const std::string input_name = input.name;
  curve.axes[0] = {curve.outputs[0], std::move(knots), curve.file, input.named};
  curve.outputs = {input_name};
  curve.values = std::move(values);
}

}  // namespace warptab::lut
