#include "lut/fit/zero_curves.hpp"

#include <map>

namespace warptab::lut {
namespace {

[[noreturn]] void refuse_zero(const Target& target, const Point& point, Location tolerance) {
  fail(tolerance,
       "{} reaches zero near {}, and a table of several inputs cannot keep a relative tolerance there\n"
       "note: add a 'tolerance' for the error that is allowed beside a zero",
       target.name, target.place(point));
}

std::vector<double> inputs_to_try(const Range& range, Precision precision) {
  constexpr int steps = 32;
  std::vector<double> inputs = range.probes;
  for (int i = 0; i <= steps; ++i) inputs.push_back(precision.between(range.low, range.high, 1.0 * i / steps));
  sort_unique(inputs);
  return inputs;
}

/// The breaks cut the domain into boxes. The target may change its sign from one box to the next, but not within one.
class SignsOfBoxes {
 public:
  SignsOfBoxes(const Target& target, std::size_t series, Location tolerance)
      : target_(target), series_(series), tolerance_(tolerance) {}

  void check(const Point& point) {
    const double value = target_.at(series_, point).value.high;
    if (value == 0) return;
    Box box{};
    for (std::size_t axis = 0; axis < target_.axes.size(); ++axis) {
      const std::vector<double>& breaks = target_.axes[axis].breaks;
      box[axis] = std::ranges::upper_bound(breaks, point[axis]) - breaks.begin();
    }
    const bool negative = is_negative_.try_emplace(box, value < 0).first->second;
    if (negative != (value < 0)) refuse_zero(target_, point, tolerance_);
  }

  /// Checks every combination of inputs on the axes from `axis` on.
  void check_grid(const std::vector<std::vector<double>>& inputs, Point point = {}, std::size_t axis = 0) {
    if (axis == inputs.size()) {
      check(point);
      return;
    }
    for (const double x : inputs[axis]) {
      point[axis] = x;
      check_grid(inputs, point, axis + 1);
    }
  }

 private:
  using Box = std::array<std::ptrdiff_t, most_fitted_axes>;

  const Target& target_;
  std::size_t series_;
  Location tolerance_;
  std::map<Box, bool> is_negative_;
};

/// Whether the target touches zero beside this extremum, as abs(x y - 0.3) does: a few steps of an input then change
/// the value by more than its size. A zero at the domain's edge or at a break lies on a knot, and does no harm.
bool touches_zero(const Target& target, const Point& extremum) {
  constexpr int steps = 16;
  const double size = target.at(0, extremum).size();
  for (std::size_t axis = 0; axis < target.axes.size(); ++axis) {
    const Range& range = target.axes[axis];
    const double below = target.precision.step(extremum[axis], -steps);
    const double above = target.precision.step(extremum[axis], steps);
    const bool at_break =
        std::ranges::lower_bound(range.breaks, below) != std::ranges::upper_bound(range.breaks, above);
    if (at_break || below < range.low || above > range.high) continue;
    Point lower = extremum;
    Point upper = extremum;
    lower[axis] = below;
    upper[axis] = above;
    if (std::min(target.at(0, lower).size(), target.at(0, upper).size()) > 2 * size) return true;
  }
  return false;
}

}  // namespace

void refuse_zero_curves(const Target& target, Location tolerance) {
  if (target.axes.size() == 1 || target.tolerance.absolute > 0) return;
  std::vector<std::vector<double>> inputs;
  for (const Range& range : target.axes) inputs.push_back(inputs_to_try(range, target.precision));
  for (std::size_t series = 0; series < target.series(); ++series) {
    SignsOfBoxes signs(target, series, tolerance);
    signs.check_grid(inputs);
    for (const Point& extremum : target.extrema) signs.check(extremum);
  }
  for (const Point& extremum : target.extrema) {
    if (touches_zero(target, extremum)) refuse_zero(target, extremum, tolerance);
  }
}

}  // namespace warptab::lut
