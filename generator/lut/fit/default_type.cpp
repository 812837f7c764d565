#include "lut/fit/default_type.hpp"

#include <algorithm>
#include <exception>
#include <optional>

namespace warptab::lut {
namespace {

/// Within so many floats of a break or an end, a jump or an infinite slope is the target's own and not float's fault.
constexpr int steps_beside_break = 16;

/// Whether two breaks come from one number of the formula. A test such as x == 1 gives two that are neighbours in
/// double, and x < 0.7 gives the float nearest to the break of abs(x - 0.7).
bool are_one_break(double a, double b) {
  const auto close = [](double x, double y) { return std::abs(x - y) <= std::max(std::abs(x) * 0x1p-40, 0x1p-1000); };
  return close(a, b) || close(floats.nearest(a), b) || close(a, floats.nearest(b));
}

/// Where float cannot keep the ends or the breaks of an axis well apart, if anywhere.
std::optional<double> crowded_input(const Range& range) {
  const auto floats_between = [&](double a, double b) { return static_cast<double>(floats.rank(b) - floats.rank(a)); };
  if (floats_between(range.low, range.high) < 0.5 / most_share_of_range) return range.low;
  const std::vector<double>& breaks = range.exact_breaks;
  for (std::size_t i = 1; i < breaks.size(); ++i) {
    const bool near = floats_between(breaks[i - 1], breaks[i]) < 2 * steps_beside_break;
    if (near && !are_one_break(breaks[i - 1], breaks[i])) return breaks[i];
  }
  return std::nullopt;
}

std::vector<double> inputs_clear_of_breaks(const Range& range) {
  constexpr int steps = 256;
  std::vector<double> inputs = range.probes;
  inputs.insert(inputs.end(), range.critical_points.begin(), range.critical_points.end());
  for (int i = 1; i < steps; ++i) inputs.push_back(floats.between(range.low, range.high, 1.0 * i / steps));
  std::erase_if(inputs, [&](double x) {
    const double below = floats.step(x, -steps_beside_break);
    const double above = floats.step(x, steps_beside_break);
    return below < range.low || above > range.high ||
           std::ranges::lower_bound(range.breaks, below) != std::ranges::upper_bound(range.breaks, above);
  });
  return inputs;
}

/// Where rounding an input to float moves the result too far, if anywhere. The result is looked at along one line.
std::optional<double> sensitive_input(const Target& target, std::size_t axis) {
  const Range& range = target.axes[axis];
  const auto at = [&](double x) { return target.at(0, target.along(axis, x)); };
  std::vector<double> results = {at(range.low).value.high, at(range.high).value.high};
  double largest_shift = 0;
  double place = 0;
  for (const double x : inputs_clear_of_breaks(range)) {
    const Estimate here = at(x);
    const Estimate beside = at(x + target.precision.half_ulp(std::abs(x)));
    const double shift = std::abs((beside.value - here.value).high) - here.uncertainty - beside.uncertainty;
    results.push_back(here.value.high);
    if (shift > std::max(largest_shift, target.allowed(here.size()))) {
      largest_shift = shift;
      place = x;
    }
  }
  const auto [least, most] = std::ranges::minmax(results);
  return largest_shift > most_share_of_range * (most - least) ? std::optional(place) : std::nullopt;
}

/// Empty if float holds the target.
std::string fault_of_float(const Target& target) {
  for (std::size_t axis = 0; axis < target.axes.size(); ++axis) {
    const Range& range = target.axes[axis];
    std::optional<double> x = crowded_input(range);
    if (!x) x = sensitive_input(target, axis);
    if (x) return fmt::format("floats lie too far apart near {} = {}", range.name, target.precision.text(*x));
  }
  return "";
}

}  // namespace

Precision given_precision(const manifest::LutOptions& options, std::string_view subject) {
  if (*options.type != Scalar::f32 && *options.type != Scalar::f64) {
    fail(options.type.where(), "the type of {} is float or double", subject);
  }
  return {.single = *options.type == Scalar::f32};
}

Target in_default_type(const std::function<Target(Precision)>& target_in) {
  std::string reason = "float cannot hold the domain or the values";
  std::exception_ptr refusal_in_float;
  try {
    Target target = target_in(floats);
    reason = fault_of_float(target);
    if (reason.empty()) return target;
  } catch (const Error&) {
    refusal_in_float = std::current_exception();
  }
  try {
    Target target = target_in(doubles);
    target.notes.push_back("the table's type is double, since " + reason);
    return target;
  } catch (const Error&) {
    // A pole or a bad key is refused in both types, and float names its place with fewer digits.
    if (refusal_in_float) std::rethrow_exception(refusal_in_float);
    throw;
  }
}

}  // namespace warptab::lut
