#include "lut/fit/inverse_target.hpp"

#include <memory>

#include "lut/fit/monotone.hpp"

namespace warptab::lut {
namespace {

/// The variable at which the function reaches y, with the uncertainty that the function's own gives it.
Estimate root_of(const RisingFunction& function, Wide y) {
  const Wide x = function.inverse(y);
  const double reach = std::max(std::abs(x.high) * 0x1p-40, (function.high() - function.low()) * 0x1p-50);
  const Estimate before = function(std::max(x.high - reach, function.low()));
  const Estimate after = function(std::min(x.high + reach, function.high()));
  const double noise = before.uncertainty + after.uncertainty;
  const double uncertainty = noise == 0 ? 0 : 2 * reach * noise / std::max((after.value - before.value).high, noise);
  return std::abs(x.high) <= uncertainty ? Estimate{} : Estimate{x, uncertainty};
}

/// The formula's breaks, probes and critical points become those of its inverse.
Range range_of_values(const Target& formula, const std::vector<Wide>& at_breaks, Precision precision) {
  const Range& variable = formula.axes.front();
  const auto value = [&](double x) { return formula.at(0, {x}).value.high; };
  const auto [least, most] = std::minmax({value(variable.low), value(variable.high)});
  Range range{.low = precision.nearest(least), .high = precision.nearest(most)};
  if (!(range.low < range.high) || !std::isfinite(precision.nearest(range.high - range.low))) {
    fail(formula.where, "the formula runs from {} to {}, and its inverse needs a range that a {} can hold", least, most,
         precision.name());
  }
  for (const Wide y : at_breaks) range.exact_breaks.push_back(y.high);
  for (const double x : variable.critical_points) range.critical_points.push_back(value(x));
  for (const double x : variable.probes) range.probes.push_back(precision.nearest(value(x)));
  for (const double y : range.exact_breaks)
    range.breaks.insert(range.breaks.end(), {precision.at_least(y), precision.step(y, 1)});
  // A relative tolerance needs a knot at the zero of the inverse.
  if (variable.low < 0 && 0 < variable.high) range.breaks.push_back(precision.at_least(value(0)));
  for (const double y : range.breaks) range.probes.insert(range.probes.end(), {precision.step(y, -1), y});
  std::erase_if(range.probes, [&](double y) { return y < range.low || y > range.high; });
  for (auto* list : {&range.breaks, &range.probes, &range.critical_points, &range.exact_breaks}) sort_unique(*list);
  return range;
}

}  // namespace

Target inverse_target(const Target& formula, std::string input, Precision precision, Tolerance tolerance) {
  const Range& variable = formula.axes.front();
  const int sign = formula.at(0, {variable.high}).value < formula.at(0, {variable.low}).value ? -1 : 1;
  const auto rising = std::make_shared<const RisingFunction>(as_rising_function(formula, sign));
  if (const std::optional<double> x = rising->first_fall()) {
    fail(formula.where,
         "the formula does not only {} over its domain, so it has no inverse; it {} after {} = {:.9g}\n"
         "note: narrow the domain to where it only rises or only falls",
         sign > 0 ? "rise" : "fall", sign > 0 ? "falls" : "rises", variable.name, *x);
  }
  if (std::isinf(precision.nearest(variable.low)) || std::isinf(precision.nearest(variable.high))) {
    fail(formula.where, "the domain outgrows a {}", precision.name());
  }
  std::vector<Wide> at_breaks = rising->values_at_breaks();
  for (Wide& y : at_breaks) y = y * sign;

  Target target{"the formula's inverse", formula.where, precision, tolerance};
  target.axes = {range_of_values(formula, at_breaks, precision)};
  target.axes.front().name = std::move(input);
  // The least step up takes the search past a flat stretch of a rising formula.
  const double step = sign > 0 ? std::numeric_limits<double>::denorm_min() : 0;
  target.at = [=](std::size_t, const Point& y) { return root_of(*rising, exact_sum(y[0] * sign, step)); };
  target.notes = formula.notes;
  return target;
}

}  // namespace warptab::lut
