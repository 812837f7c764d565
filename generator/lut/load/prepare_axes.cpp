#include "lut/load/prepare_axes.hpp"

#include <algorithm>
#include <cmath>
#include <warptab/exact_math.hpp>

#include "lut/load/inverse.hpp"

namespace warptab::lut {
namespace {

void refuse_inverse(const SourceGrid& grid, const Use& use, std::size_t axis, const manifest::LutOptions& options) {
  const Location where = options.inverse.where();
  if (grid.outputs.size() != 1) {
    fail(where, "inverse needs a table of one output, but this one has {}; choose one with the key outputs",
         grid.outputs.size());
  }
  if (!blends_values(use.interpolation)) {
    fail(where, "interpolation = \"{}\" gives a staircase, which has no inverse; choose another, such as linear",
         name_of(use.interpolation));
  }
  if (use.outside[axis] == Outside::wrap) {
    fail(where, "a table that wraps along {} has no inverse; choose another rule with the key outside",
         grid.axes[axis].name);
  }
  if (use.outside[axis] == Outside::extrapolate && is_cubic(use.interpolation)) {
    fail(options.outside.where(), "a cubic that goes on past its ends may turn back; for an inverse, choose tangent");
  }
  if (use.holes) refuse_keys({&options.holes}, "an inverse");
  if (*options.upload) refuse_keys({&options.upload}, "an inverse");
}

/// Whether exchanging the input and the output gives the inverse, with the same rule in every cell.
bool inverts_by_exchange(std::span<const SourceGrid> members, const Use& use) {
  if (members.front().axes.size() != 1 || is_cubic(use.interpolation)) return false;
  if (use.type != Scalar::f32 && use.type != Scalar::f64) return false;
  // A monotone curve has its least value at an end. Whatever has no logarithm is left to the checks.
  return std::ranges::none_of(members, [&](const SourceGrid& curve) {
    const double least = std::min(curve.values.front().real(), curve.values.back().real());
    return (use.scales.outputs && least <= 0) || (use.scales.axes[0] && curve.axes[0].at(0) <= 0);
  });
}

}  // namespace

void read_axis_keys(Use& use, const SourceGrid& grid, const manifest::LutOptions& options) {
  const std::size_t inputs = grid.shapers.empty() ? grid.axes.size() : grid.shapers.size();
  if (use.interpolation == Interpolation::index) {
    refuse_keys({&options.scale, &options.output_scale, &options.inverse}, "a table read by index");
  }
  if (!grid.shapers.empty()) {
    refuse_keys({&options.scale, &options.output_scale, &options.inverse, &options.holes},
                "a .cube file with 1-D curves");
  }
  use.outside = outside_rules(options, inputs);
  use.scales = log_scales(options, inputs);
  use.holes = *options.holes;
}

void space_log_domain(SourceGrid& grid, const Use& use, const manifest::LutOptions& options) {
  // The short forms logx and loglog leave a domain's knots evenly spaced.
  if (!options.domain.given() || !options.scale.given()) return;
  for (std::size_t input = 0; input < grid.axes.size(); ++input) {
    if (!use.scales.axes[input]) continue;
    for (const KeyValue& end : std::span(options.domain.values()).subspan(2 * input, 2)) {
      if (end.real() <= 0) fail(end.where, "the domain of a log axis must be above 0, but this end is {}", end.text);
    }
    const double low = (*options.domain)[2 * input];
    const double high = (*options.domain)[2 * input + 1];
    const std::size_t size = grid.axes[input].knots.size();
    const std::size_t steps = *options.endpoint ? size - 1 : size;
    std::vector<read::Number> knots;
    for (std::size_t i = 0; i < size; ++i) {
      const double logarithm = std::lerp(exact::log(low), exact::log(high), static_cast<double>(i) / steps);
      knots.push_back(read::Number::of_real(i == 0       ? low
                                            : i == steps ? high
                                                         : exact::exp(logarithm),
                                            Location::whole_file));
    }
    grid.axes[input].knots = std::move(knots);
  }
}

void check_period(const SourceGrid& grid, const Use& use) {
  if (use.interpolation != Interpolation::periodic) return;
  std::vector<double> sizes(grid.outputs.size());
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    sizes[i % sizes.size()] = std::fmax(sizes[i % sizes.size()], std::abs(grid.values[i].real()));
  }
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    if (!is_periodic(use.outside, grid.axes.size(), axis)) continue;
    const std::size_t stride = grid.stride(axis);
    const std::size_t last = grid.axes[axis].knots.size() - 1;
    for (std::size_t i = 0; i < grid.values.size(); ++i) {
      if (i / stride % (last + 1) != last) continue;
      const double start = grid.values[i - last * stride].real();
      const double end = grid.values[i].real();
      if (!(std::abs(end - start) > 1e-6 * sizes[i % sizes.size()])) continue;
      fail(grid.file->at(grid.values[i].offset),
           "{} ends on {} along {}, but a periodic spline must end on the {} that it starts with\n"
           "note: if the last knot is one step short of the period, set endpoint = false",
           grid.outputs[i % sizes.size()], end, grid.axes[axis].name, start);
    }
  }
}

std::optional<Inverse> prepare_inverse(std::span<SourceGrid> members, Use& use, const manifest::LutOptions& options) {
  if (!options.inverse.given()) return std::nullopt;
  std::vector<std::string> names;
  for (const SourceAxis& axis : members.front().axes) names.push_back(axis.name);
  const std::size_t axis = inverse_input(options, names);
  refuse_inverse(members.front(), use, axis, options);
  for (const SourceGrid& member : members) {
    if (member.axes[axis].knots.size() > 1) continue;
    fail(member.axes[axis].where(0), "{} has only one knot, but an inverse needs at least two", names[axis]);
  }
  if (!inverts_by_exchange(members, use)) return Inverse{axis, falls_along(members, axis)};

  for (SourceGrid& curve : members) {
    falls_along({&curve, 1}, 0);
    exchange_input_and_output(curve, use.type_chosen && use.type == Scalar::f32);
  }
  std::swap(use.scales.axes[0], use.scales.outputs);
  use.interpolation = Interpolation::linear;
  for (SourceGrid& curve : members) orient_axes(curve, use);
  return std::nullopt;
}

}  // namespace warptab::lut
