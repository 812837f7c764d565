#include "lut/fit/extrema.hpp"

#include <bit>

#include "lut/fit/simplex.hpp"

namespace warptab::lut {
namespace {

Point inputs_at_shares(const Target& target, const Point& shares) {
  Point inputs{};
  for (std::size_t i = 0; i < target.axes.size(); ++i) {
    inputs[i] = target.precision.between(target.axes[i].low, target.axes[i].high, shares[i]);
  }
  return inputs;
}

Point extremum_from(const Point& start, Formula& formula, std::size_t term, bool upward, const Target& target) {
  const auto height = [&](const Point& shares) -> Scaled {
    const Point x = inputs_at_shares(target, shares);
    const Scaled y = formula.scaled_value_of(term, {x[0], x[1], x[2]});
    if (std::isnan(y.digits.size())) return Estimate{-HUGE_VAL};
    return upward ? y : -y;
  };
  const SimplexSearch search{
      .axes = target.axes.size(), .height = height, .most_steps = 400, .resolution = target.precision.roundoff()};
  return inputs_at_shares(target, climb(search, start));
}

}  // namespace

std::vector<Point> find_extrema(Formula& formula, const Target& target) {
  constexpr int starts = 6;
  std::vector<Point> found;
  for (std::size_t term = 0; term < formula.terms().size(); ++term) {
    if (std::popcount(formula.terms()[term].variables) < 2 || formula.terms()[term].makes_steps()) continue;
    for (int k = 1; k <= starts; ++k) {
      // Irrational steps spread the starts evenly.
      const Point start = {std::fmod(k * 0.819173, 1), std::fmod(k * 0.671044, 1), std::fmod(k * 0.549700, 1)};
      for (const bool upward : {false, true}) found.push_back(extremum_from(start, formula, term, upward, target));
    }
  }
  sort_unique(found);
  return found;
}

}  // namespace warptab::lut
