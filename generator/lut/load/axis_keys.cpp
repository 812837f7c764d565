#include "lut/load/axis_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warptab::lut {
namespace {

template <class T>
std::array<T, lookup::max_axes> for_each_axis(const manifest::ListOption<T>& key, std::size_t inputs, T otherwise) {
  if (key->size() > 1 && key->size() != inputs) {
    fail(key.values()[key->size() > inputs ? inputs : 0].where,
         "{} lists {} axes, but the table has {}; give one value for all, or one for each", key.name, key->size(),
         inputs);
  }
  std::array<T, lookup::max_axes> values;
  values.fill(key->empty() ? otherwise : key->front());
  std::copy_n(key->begin(), std::min(key->size(), values.size()), values.begin());
  return values;
}

}  // namespace

OutsideRules outside_rules(const manifest::LutOptions& options, std::size_t inputs) {
  const bool periodic = options.interpolation.if_given() == Interpolation::periodic;
  return for_each_axis(options.outside, inputs, periodic ? Outside::wrap : Outside::clamp);
}

LogScales log_scales(const manifest::LutOptions& options, std::size_t inputs) {
  const Interpolation interpolation = options.interpolation.value_or(Interpolation::linear);
  LogScales given{.outputs = *options.output_scale == AxisScale::log};
  std::ranges::transform(for_each_axis(options.scale, inputs, AxisScale::linear), given.axes.begin(),
                         [](AxisScale scale) { return scale == AxisScale::log; });
  const LogScales scales = with_short_form(given, interpolation);
  const auto refuse = [&](const manifest::Key& key) {
    fail(key.where(), "{} is linear, but interpolation = \"{}\" makes it logarithmic; remove one of the two", key.name,
         name_of(interpolation));
  };
  if (options.scale.given() && !std::equal(given.axes.begin(), given.axes.begin() + inputs, scales.axes.begin())) {
    refuse(options.scale);
  }
  if (options.output_scale.given() && given.outputs != scales.outputs) refuse(options.output_scale);
  return scales;
}

LogScales with_short_form(LogScales scales, Interpolation interpolation) {
  if (interpolation == Interpolation::logx || interpolation == Interpolation::loglog) scales.axes.fill(true);
  if (interpolation == Interpolation::loglog) scales.outputs = true;
  return scales;
}

std::size_t inverse_input(const manifest::LutOptions& options, std::span<const std::string> input_names) {
  const std::string& wanted = options.inverse->text;
  if (const auto named = std::ranges::find(input_names, wanted); named != input_names.end()) {
    return named - input_names.begin();
  }
  for (std::size_t input = 0; input < input_names.size(); ++input) {
    if (wanted == std::to_string(input + 1)) return input;
  }
  fail(options.inverse.where(), "inverse is '{}', but the table's inputs are {}; name one, or count them from 1",
       wanted, fmt::join(input_names, ", "));
}

}  // namespace warptab::lut
