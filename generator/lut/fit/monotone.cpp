#include "lut/fit/monotone.hpp"

#include <boost/math/tools/toms748_solve.hpp>

namespace warptab::lut {

RisingFunction::RisingFunction(std::function<Estimate(double)> at, std::vector<double> inputs,
                               std::vector<double> breaks)
    : at_(std::move(at)), inputs_(std::move(inputs)), breaks_(std::move(breaks)) {
  sort_unique(inputs_);
  std::erase_if(breaks_, [&](double x) { return x <= low() || x > high(); });
  for (const double x : breaks_) inputs_.insert(inputs_.end(), {doubles.step(x, -1), x});
  sort_unique(inputs_);

  Estimate greatest = at_(low());
  double place_of_greatest = low();
  for (const double x : inputs_) {
    const Estimate y = at_(x);
    const double rise = (y.value - greatest.value).high;
    if (rise >= 0) {
      greatest = y;
      place_of_greatest = x;
    } else if (!first_fall_ && -rise > y.uncertainty + greatest.uncertainty + greatest.size() * 0x1p-80) {
      first_fall_ = place_of_greatest;
    }
    reached_.push_back(greatest.value);
  }
}

Wide RisingFunction::inverse(Wide y) const {
  const auto reaching =
      static_cast<std::size_t>(std::lower_bound(reached_.begin(), reached_.end(), y) - reached_.begin());
  if (reaching == 0 || reaching == inputs_.size()) return reaching == 0 ? low() : high();

  // An excess of 0 counts as positive, so that the search goes on to the start of a flat stretch.
  const auto excess = [&](double x) {
    const double difference = (at_(x).value - y).high;
    return difference == 0 ? doubles.smallest_normal() : difference;
  };
  double below = inputs_[reaching - 1];
  double above = inputs_[reaching];
  // Interpolation mostly needs a few steps. Bisection of the doubles' ranks then ends the search whatever the function.
  const double shortfall = (reached_[reaching - 1] - y).high;
  const double surplus = std::max((reached_[reaching] - y).high, doubles.smallest_normal());
  const auto is_narrow = [](double a, double b) { return b <= doubles.step(a, 8); };
  std::uintmax_t most_steps = 24;
  std::tie(below, above) =
      boost::math::tools::toms748_solve(excess, below, above, shortfall, surplus, is_narrow, most_steps);
  above = doubles.first_where(below, above, [&](double x) { return excess(x) > 0; });
  if (std::ranges::binary_search(breaks_, above)) return above;

  below = doubles.step(above, -1);
  const Wide start = at_(below).value;
  const double share = ((y - start) / (at_(above).value - start)).high;
  return share >= 0 && share < 1 ? exact_sum(below, (above - below) * share) : Wide(above);
}

std::vector<Wide> RisingFunction::values_at_breaks() const {
  std::vector<Wide> values;
  for (const double x : breaks_) {
    const Wide before = at_(doubles.step(x, -1)).value;
    const Wide after = at_(x).value;
    // Across a mere kink the step to x is like the steps beside it, and one value serves.
    const Wide step_before = before - at_(std::max(doubles.step(x, -2), low())).value;
    const Wide step_after = at_(std::min(doubles.step(x, 1), high())).value - after;
    if ((after - before).high > 4 * (step_before + step_after).high) values.push_back(before);
    values.push_back(after);
  }
  return values;
}

RisingFunction as_rising_function(const Target& formula, int sign) {
  constexpr int steps = 256;
  const Range& range = formula.axes.front();
  std::vector<double> inputs = range.probes;
  inputs.insert(inputs.end(), range.critical_points.begin(), range.critical_points.end());
  for (int i = 0; i < steps; ++i) inputs.push_back(doubles.between(range.low, range.high, 1.0 * i / steps));
  const auto signed_value = [at = formula.at, sign](double x) {
    const Estimate y = at(0, {x});
    return Estimate{y.value * sign, y.uncertainty};
  };
  return {signed_value, std::move(inputs), range.exact_breaks};
}

}  // namespace warptab::lut
