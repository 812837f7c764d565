#include "lut/fit/limit.hpp"

namespace warptab::lut {
namespace {

/// Aitken's extrapolation from three rungs, the nearest first. Gives nothing unless the steps shrink towards it.
std::optional<Wide> extrapolated(const Estimate& near, const Estimate& middle, const Estimate& far) {
  const Wide inner = near.value - middle.value;
  if (std::abs(inner.high) <= 8 * (near.uncertainty + middle.uncertainty)) return near.value;
  const Wide ratio = inner / (middle.value - far.value);
  if (!(std::abs(ratio.high) < 0.9)) return std::nullopt;
  return near.value + inner * ratio / (1 - ratio);
}

/// The limit along the line from `point + reach`, taken as near the point as the formula keeps its digits.
std::optional<Estimate> limit_along(Formula& formula, const Point& point, const Point& reach, const Target& target) {
  const auto rung = [&](int halvings) {
    Formula::Arguments arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i)
      arguments[i] = exact_sum(point[i], std::ldexp(reach[i], -halvings));
    return formula.value_of(formula.result, arguments);
  };
  const int most_halvings = 900 + std::min(std::ilogb(reach[0]), 0);
  for (int halvings = most_halvings; halvings >= 10; halvings = halvings * 3 / 4) {
    const Estimate near = rung(halvings);
    // Dividing by a power of the distance can take what cancellation has left past the range of a double.
    if (std::isinf(near.uncertainty)) continue;
    if (!std::isfinite(near.size())) return std::nullopt;
    if (!(near.uncertainty <= std::max(target.allowed(near.size()) / 256, near.size() * 0x1p-60))) continue;
    const Estimate middle = rung(halvings - 2);
    const Estimate far = rung(halvings - 4);
    const std::optional<Wide> limit = extrapolated(near, middle, far);
    const std::optional<Wide> rougher = extrapolated(middle, far, rung(halvings - 6));
    if (!limit || !rougher) return std::nullopt;
    return Estimate{*limit, std::abs((*limit - *rougher).high) + 16 * near.uncertainty};
  }
  return std::nullopt;
}

/// One line into each corner of the domain that the point is not nearly level with. Their slopes are special in no way,
/// so that none runs along a gap. With several variables there are two to a corner, as x y / (x^2 + y^2) needs.
std::vector<Point> approaches(const Point& point, const Target& target) {
  constexpr Point slopes[] = {{1, 0.618034, 0.414214}, {0.267949, 1, 0.732051}};
  const std::size_t axes = target.axes.size();
  std::vector<Point> lines;
  for (std::size_t line = 0; line < (axes == 1 ? 2 : std::size_t{2} << axes); ++line) {
    Point reach{};
    bool has_room = true;
    for (std::size_t i = 0; i < axes; ++i) {
      const double end = (line >> i & 1) != 0 ? target.axes[i].high : target.axes[i].low;
      reach[i] = (end - point[i]) * slopes[line >> axes][i];
      has_room = has_room && std::abs(reach[i]) > std::min(target.axes[i].high - target.axes[i].low, 1.0) * 0x1p-24;
    }
    if (has_room) lines.push_back(reach);
  }
  return lines;
}

}  // namespace

std::optional<Estimate> limit_at(Formula& formula, const Point& point, const Target& target) {
  std::optional<Estimate> agreed;
  for (const Point& reach : approaches(point, target)) {
    const std::optional<Estimate> limit = limit_along(formula, point, reach, target);
    if (!limit) return std::nullopt;
    if (agreed && std::abs((limit->value - agreed->value).high) > limit->uncertainty + agreed->uncertainty)
      return std::nullopt;
    if (!agreed || limit->uncertainty < agreed->uncertainty) agreed = limit;
  }
  return agreed;
}

}  // namespace warptab::lut
