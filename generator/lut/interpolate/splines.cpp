#include "lut/interpolate/splines.hpp"

#include <algorithm>
#include <cmath>

namespace warptab::lut {
namespace {

/// The width of each cell and the slope of its chord. There are at least two.
struct Chords {
  std::vector<double> width;
  std::vector<double> slope;

  Chords reversed() const { return {{width.rbegin(), width.rend()}, {slope.rbegin(), slope.rend()}}; }
};

/// before * s[i - 1] + own * s[i] + after * s[i + 1] = sum
struct Equation {
  double before;
  double own;
  double after;
  double sum;
};

/// The condition at the first knot. By symmetry it serves the last one too.
Equation end_equation(const Chords& chords, Interpolation kind) {
  const auto& [h, m] = chords;
  if (kind == Interpolation::natural) return {0, 2, 1, 3 * m[0]};
  // Three knots have no inner knot to do without, and give their parabola.
  if (h.size() == 2) return {0, 1, 1, 2 * m[0]};
  const double both = h[0] + h[1];
  return {0, h[1], both, ((h[0] + 2 * both) * h[1] * m[0] + h[0] * h[0] * m[1]) / both};
}

/// The condition that the second derivative is continuous where cell `left` meets cell `right`.
Equation smooth_join(const Chords& chords, std::size_t left, std::size_t right) {
  const auto& [h, m] = chords;
  return {h[right], 2 * (h[left] + h[right]), h[left], 3 * (h[right] * m[left] + h[left] * m[right])};
}

/// The slopes that join all cells smoothly, given a condition at each end. That is a tridiagonal system.
std::vector<double> joined_slopes(const Chords& chords, Equation first, Equation last) {
  std::vector<Equation> rows = {first};
  for (std::size_t i = 1; i < chords.width.size(); ++i) rows.push_back(smooth_join(chords, i - 1, i));
  rows.push_back({last.after, last.own, 0, last.sum});

  for (std::size_t i = 1; i < rows.size(); ++i) {
    const double factor = rows[i].before / rows[i - 1].own;
    rows[i].own -= factor * rows[i - 1].after;
    rows[i].sum -= factor * rows[i - 1].sum;
  }
  std::vector<double> slopes(rows.size());
  double next = 0;
  for (std::size_t i = rows.size(); i-- > 0;) slopes[i] = next = (rows[i].sum - rows[i].after * next) / rows[i].own;
  return slopes;
}

/// Every slope depends linearly on the one slope s at both ends. So we solve for s = 0, and for the change that s = 1
/// makes, and then choose the s that joins the last cell smoothly to the first.
std::vector<double> periodic_slopes(const Chords& chords) {
  const std::size_t last = chords.width.size() - 1;
  std::vector<double> slopes = joined_slopes(chords, {0, 1, 0, 0}, {0, 1, 0, 0});
  const Chords level{chords.width, std::vector<double>(last + 1)};
  const std::vector<double> change = joined_slopes(level, {0, 1, 0, 1}, {0, 1, 0, 1});
  const Equation join = smooth_join(chords, last, 0);
  const double at_ends = (join.sum - join.before * slopes[last] - join.after * slopes[1]) /
                         (join.own + join.before * change[last] + join.after * change[1]);
  for (std::size_t i = 0; i < slopes.size(); ++i) slopes[i] += at_ends * change[i];
  return slopes;
}

int sign(double value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }

/// The slope of the parabola through the first three knots, limited so that the end cell stays monotone.
double pchip_end(const Chords& chords) {
  const auto& [h, m] = chords;
  const double slope = ((2 * h[0] + h[1]) * m[0] - h[0] * m[1]) / (h[0] + h[1]);
  if (sign(slope) != sign(m[0])) return 0;
  return sign(m[0]) != sign(m[1]) && std::abs(slope) > 3 * std::abs(m[0]) ? 3 * m[0] : slope;
}

/// A weighted harmonic mean of the chords, and 0 at an extremum, as in SciPy's PchipInterpolator.
std::vector<double> pchip_slopes(const Chords& chords) {
  const auto& [h, m] = chords;
  std::vector<double> slopes = {pchip_end(chords)};
  for (std::size_t i = 1; i < h.size(); ++i) {
    const double left = 2 * h[i] + h[i - 1];
    const double right = h[i] + 2 * h[i - 1];
    slopes.push_back(sign(m[i - 1]) * sign(m[i]) > 0 ? (left + right) / (left / m[i - 1] + right / m[i]) : 0);
  }
  slopes.push_back(pchip_end(chords.reversed()));
  return slopes;
}

/// Each chord weighs as much as the chords beyond the other one differ, as in SciPy's Akima1DInterpolator.
std::vector<double> akima_slopes(const Chords& chords) {
  std::vector<double> m = chords.slope;
  for (int added = 0; added < 2; ++added) {
    m.insert(m.begin(), 2 * m[0] - m[1]);
    m.push_back(2 * m.end()[-1] - m.end()[-2]);
  }
  const auto change = [&](std::size_t i) { return std::abs(m[i + 1] - m[i]); };
  std::vector<double> slopes(m.size() - 3);
  double largest = 0;
  for (std::size_t i = 0; i < slopes.size(); ++i) largest = std::max(largest, change(i) + change(i + 2));
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    const double weights = change(i) + change(i + 2);
    slopes[i] =
        weights > 1e-9 * largest ? m[i + 1] + change(i) / weights * (m[i + 2] - m[i + 1]) : (m[i + 1] + m[i + 2]) / 2;
  }
  return slopes;
}

std::vector<double> curve_slopes(const Chords& chords, Interpolation kind) {
  if (chords.width.empty()) return {0};
  if (chords.width.size() == 1) return {chords.slope[0], chords.slope[0]};
  if (kind == Interpolation::pchip) return pchip_slopes(chords);
  if (kind == Interpolation::akima) return akima_slopes(chords);
  if (kind == Interpolation::periodic) return periodic_slopes(chords);
  return joined_slopes(chords, end_equation(chords, kind), end_equation(chords.reversed(), kind));
}

}  // namespace

std::vector<double> knot_slopes(std::span<const double> x, std::span<const double> y, Interpolation kind) {
  std::vector<double> slopes;
  Chords chords;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (i + 1 < x.size() && x[i + 1] > x[i] && std::isfinite(y[i]) && std::isfinite(y[i + 1])) {
      chords.width.push_back(x[i + 1] - x[i]);
      chords.slope.push_back((y[i + 1] - y[i]) / chords.width.back());
      continue;
    }
    const bool is_whole = chords.width.size() + 1 == x.size();
    const Interpolation own = kind == Interpolation::periodic && !is_whole ? Interpolation::natural : kind;
    const std::vector<double> curve = curve_slopes(chords, own);
    slopes.insert(slopes.end(), curve.begin(), curve.end());
    if (!std::isfinite(y[i])) slopes.back() = NAN;
    chords = {};
  }
  return slopes;
}

}  // namespace warptab::lut
