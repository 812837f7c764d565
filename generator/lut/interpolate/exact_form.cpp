// Makes a table of the samples' own interpolant.
#include <fmt/format.h>

#include <algorithm>

#include "lut/interpolate/grid_builder.hpp"

namespace warptab::lut {
namespace {

std::string interpolation_text(Interpolation interpolation) {
  switch (interpolation) {
    case Interpolation::linear:
    case Interpolation::logx:
    case Interpolation::loglog:
      return "linear interpolation";
    case Interpolation::index:
      return "entries read by index";
    case Interpolation::nearest:
      return "the nearest knot's value";
    case Interpolation::previous:
      return "the previous knot's value";
    case Interpolation::natural:
      return "natural cubic spline";
    case Interpolation::notaknot:
      return "not-a-knot cubic spline";
    case Interpolation::periodic:
      return "periodic cubic spline";
    case Interpolation::pchip:
      return "monotone cubic (pchip)";
    case Interpolation::akima:
      return "Akima's cubic";
    case Interpolation::tetrahedral:
      return "tetrahedral interpolation";
  }
  return {};
}

/// As in "natural cubic spline of log y in log x".
std::string method_text(const Samples& samples) {
  const LogScales scales = with_short_form(samples.scales, samples.interpolation);
  std::vector<std::string> log_axes;
  for (std::size_t input = 0; input < samples.axes.size(); ++input) {
    if (scales.axes[input]) log_axes.push_back("log " + samples.axes[input].name);
  }
  std::string text = interpolation_text(samples.interpolation);
  if (scales.outputs)
    text += samples.outputs.size() == 1 ? " of log " + samples.outputs[0] : " of the outputs' logarithms";
  if (!log_axes.empty()) text += fmt::format(" in {}", fmt::join(log_axes, " and "));
  if (samples.inverse) text += ", solved for " + samples.axes[samples.inverse->axis].name;
  return text;
}

/// The domain that the user sees is the shapers'. Only a line that goes on takes the lattice past its own.
void add_shapers(Form& form, const Samples& samples, Scalar type) {
  if (samples.axes.empty() && samples.interpolation != Interpolation::linear) {
    fail(samples.where, "a 1-D .cube file is interpolated linearly; remove the interpolation key");
  }
  // A shaper's output is an input, which is never coarser than a float.
  const Scalar real = form.is_double ? Scalar::f64 : Scalar::f32;
  for (std::size_t input = 0; input < samples.shapers.size(); ++input) {
    Samples shaper = samples.shapers[input];
    const Outside rule = shaper.outside[0] = samples.outside[input];
    form.shapers.push_back(grid_of_samples(shaper, samples.axes.empty() ? type : real));
    if (rule != Outside::extrapolate && rule != Outside::tangent) form.main.outside[input] = Outside::clamp;
  }
}

}  // namespace

Form exact_form(const Samples& samples, Scalar type) {
  if (samples.axes.size() > lookup::max_axes) {
    fail(samples.where, "the table has {} axes, and the limit is {}", samples.axes.size(), lookup::max_axes);
  }
  Form form{{.is_double = type == Scalar::f64,
             .family = samples.family,
             .members = static_cast<u32>(samples.members),
             .first_member = static_cast<u32>(samples.first_member)}};
  form.method = method_text(samples);
  if (!samples.member_knots.empty()) {
    form.main = grid_of_members(samples, type);
  } else if (!samples.axes.empty()) {
    form.main = grid_of_samples(samples, type);
  }
  if (samples.inverse) solve_for_input(form.main, samples, type);
  if (!samples.shapers.empty()) add_shapers(form, samples, type);
  return form;
}

}  // namespace warptab::lut
