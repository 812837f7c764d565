#include "lut/load/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warptab::lut {
namespace {

/// Indexes count from 0, also where Fortran's count from 1. Any other lower bound is kept.
double first_index(const read::Dataset& array, std::size_t subscript) {
  const std::int64_t bound = subscript < array.lower_bounds.size() ? array.lower_bounds[subscript] : 0;
  return bound == 1 ? 0 : static_cast<double>(bound);
}

}  // namespace

void SourceAxis::require_finite() const {
  for (std::size_t i = 0; i < knots.size(); ++i) {
    if (!std::isfinite(at(i))) fail(where(i), "{} is {}, but a knot must be finite", name, at(i));
  }
}

bool SourceAxis::is_monotone() const {
  return std::ranges::is_sorted(knots, std::less(), &read::Number::real) ||
         std::ranges::is_sorted(knots, std::greater(), &read::Number::real);
}

std::size_t SourceGrid::stride(std::size_t axis) const {
  std::size_t stride = outputs.size();
  for (std::size_t later = axis + 1; later < axes.size(); ++later) stride *= axes[later].knots.size();
  return stride;
}

void SourceGrid::replace_knots(std::size_t axis, read::Numbers knots,
                               std::function<std::size_t(std::size_t)> source_of) {
  const std::size_t step = stride(axis);
  const std::size_t old_size = axes[axis].knots.size();
  const std::size_t size = knots.size();
  values = values.gather(values.size() / old_size * size, [=](std::size_t index) {
    const std::size_t slab = index / step / size;
    return (slab * old_size + source_of(index / step % size)) * step + index % step;
  });
  axes[axis].knots = std::move(knots);
}

std::string axis_name(std::size_t axis) { return {"xyzw"[axis]}; }

std::vector<std::string> output_names(std::size_t count) {
  if (count == 1) return {"value"};
  std::vector<std::string> names;
  for (std::size_t output = 1; output <= count; ++output) names.push_back(fmt::format("value{}", output));
  return names;
}

SourceAxis even_axis(std::string name, const SourceFile& file, std::size_t size, double low, double high,
                     bool endpoint) {
  const std::size_t steps = endpoint ? size - 1 : size;
  const auto knot = [=](std::size_t i) {
    return read::Number::of_real(i == steps ? high : low + (high - low) * i / steps, Location::whole_file);
  };
  return {std::move(name), {size, knot}, &file};
}

SourceGrid bare_grid(const read::Dataset& array, const manifest::LutOptions& options) {
  const SourceFile& file = *array.file;
  // MATLAB has no vectors but matrices of one row or column.
  read::Shape shape = array.from_matlab && array.is_vector() ? read::Shape{array.values.size()} : array.shape;
  const std::vector<KeyValue>& domain = options.domain.values();
  const std::size_t axes = domain.empty() ? shape.size() : domain.size() / 2;
  if (domain.size() % 2 != 0) fail(options.domain.where(), "domain needs two numbers for each axis, as in [0, 1]");
  if (shape.size() > axes) std::erase(shape, 1);
  if (shape.size() != axes && shape.size() != axes + 1) {
    fail(options.domain.where(), "domain has {} numbers, but an array of shape [{}] needs {}", domain.size(),
         fmt::join(shape, "]["), 2 * shape.size());
  }
  if (axes > most_axes) fail(file.whole(), "the array has {} axes, but a table has at most {}", axes, most_axes);

  const bool transposed = options.transposed.value_or(false);
  if (transposed && shape.size() == 1) {
    fail(options.transposed.where(),
         "transposed needs rows and columns, but these values are one list; give its shape");
  }
  // A curve has no axes to exchange, so there the outputs come first.
  const bool outputs_first = transposed && axes == 1;
  const std::size_t outputs = shape.size() == axes ? 1 : outputs_first ? shape.front() : shape.back();
  const std::size_t turned = outputs_first ? 2 : axes;
  SourceGrid grid{.file = &file, .outputs = output_names(outputs), .type = array.type, .bare = true};
  grid.values = transposed ? read::permute(array.values, shape, read::reversed_order(turned)) : array.values;
  if (shape.size() > axes && !outputs_first)
    grid.notes.push_back(fmt::format("took the last extent for {} outputs", outputs));
  const bool endpoint = domain.empty() || *options.endpoint;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const std::size_t subscript = transposed ? turned - 1 - axis : axis;
    const double low = domain.empty() ? first_index(array, subscript) : domain[2 * axis].real();
    const double high = domain.empty() ? low + (shape[subscript] - 1.0) : domain[2 * axis + 1].real();
    if (!domain.empty() && low == high) fail(domain[2 * axis].where, "the two ends of a domain must differ");
    grid.axes.push_back(even_axis(axis_name(axis), file, shape[subscript], low, high, endpoint));
  }
  return grid;
}

SourceGrid join_outputs(std::vector<SourceGrid> grids) {
  if (grids.size() == 1) return std::move(grids.front());
  SourceGrid joined{.file = grids[0].file, .axes = grids[0].axes, .type = grids[0].type, .bare = grids[0].bare};
  for (const SourceGrid& grid : grids) {
    joined.outputs.insert(joined.outputs.end(), grid.outputs.begin(), grid.outputs.end());
    joined.notes.insert(joined.notes.end(), grid.notes.begin(), grid.notes.end());
    if (grid.type != joined.type) joined.type.reset();
  }
  struct Output {
    read::Numbers values;
    std::size_t first, step;
    bool in_other_file;
  };
  std::vector<Output> outputs;
  for (const SourceGrid& grid : grids) {
    for (std::size_t output = 0; output < grid.outputs.size(); ++output) {
      outputs.push_back({grid.values, output, grid.outputs.size(), grid.file != joined.file});
    }
  }
  const std::size_t points = grids[0].values.size() / grids[0].outputs.size();
  joined.values = {points * outputs.size(), [outputs](std::size_t index) {
                     const Output& output = outputs[index % outputs.size()];
                     read::Number number = output.values[output.first + index / outputs.size() * output.step];
                     if (output.in_other_file) number.offset = Location::whole_file;
                     return number;
                   }};
  return joined;
}

void refuse_keys(std::initializer_list<const manifest::Key*> keys, std::string_view subject) {
  for (const manifest::Key* key : keys) {
    if (key->given()) fail(key->where(), "{} does not apply to {}; remove it", key->name, subject);
  }
}

}  // namespace warptab::lut
