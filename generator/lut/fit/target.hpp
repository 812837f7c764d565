// What a fit must follow, and how closely.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "lut/formula/wide.hpp"

namespace warptab::lut {

inline constexpr std::size_t most_fitted_axes = 3;
using Point = std::array<double, most_fitted_axes>;

/// The numbers that a table computes with, held in doubles.
struct Precision {
  bool single = true;

  const char* name() const { return single ? "float" : "double"; }
  int bits() const { return single ? 32 : 64; }
  int mantissa_bits() const { return single ? 23 : 52; }
  double smallest_normal() const { return single ? 0x1p-126 : 0x1p-1022; }
  /// The largest relative error of one rounding.
  double roundoff() const { return single ? 0x1p-24 : 0x1p-53; }

  double nearest(double x) const { return single ? static_cast<float>(x) : x; }
  /// Consecutive numbers have consecutive ranks, and both zeros have rank 0.
  std::int64_t rank(double x) const;
  double of_rank(std::int64_t rank) const;
  double step(double x, std::int64_t steps) const { return of_rank(rank(x) + steps); }
  /// The least number that is not below x.
  double at_least(double x) const { return nearest(x) < x ? step(x, 1) : nearest(x); }
  /// The number nearest to a share of the way from `first` to `last`, and not beyond them.
  double between(double first, double last, double share) const {
    return std::clamp(nearest(first + (last - first) * share), first, last);
  }
  /// The largest error of rounding a number of this size.
  double half_ulp(double size) const {
    constexpr std::uint64_t exponent = std::uint64_t{0x7ff} << 52;
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(std::max(size, smallest_normal())) & exponent) *
           roundoff();
  }
  /// With as few digits as tell it from its neighbours.
  std::string text(double x) const;

  /// The first number in (low, high] for which `holds`, given that it holds for `high` and not for `low`.
  double first_where(double low, double high, const std::function<bool(double)>& holds) const;
};

inline constexpr Precision floats{.single = true};
inline constexpr Precision doubles{.single = false};

/// An error may reach the larger of the two.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// One input of the target. Each list is sorted. The ends, breaks and probes are numbers of the table's precision.
struct Range {
  std::string name;
  double low = 0;
  double high = 0;
  /// Good places to start a piece: just after a kink, a jump or, with a relative tolerance, a zero.
  std::vector<double> breaks;
  /// Places that every fit must be checked at, lest it step over something narrow.
  std::vector<double> probes;
  /// Of a formula, and not rounded to the table's precision: see CriticalPoints.
  std::vector<double> critical_points;
  std::vector<double> exact_breaks;
};

struct Target {
  /// "the formula" or "the original table".
  std::string name;
  Location where;
  Precision precision;
  Tolerance tolerance;
  std::vector<Range> axes;
  std::size_t members = 1;
  std::size_t outputs = 1;
  /// Series `member * outputs + output` at a point. Throws Error where there is no finite value.
  std::function<Estimate(std::size_t series, const Point& point)> at;
  /// With several inputs: more places that every fit must be checked at.
  std::vector<Point> extrema;
  /// What was inferred, for the user.
  std::vector<std::string> notes;

  std::size_t series() const { return members * outputs; }

  /// A relative tolerance cannot ask for the digits that subnormal numbers lack.
  double allowed(double size) const {
    const double least = tolerance.relative > 0 ? precision.smallest_normal() : 0;
    return std::max({tolerance.absolute, tolerance.relative * size, least});
  }

  /// Whether cancellation has left a value too uncertain to tell if a fit meets the tolerance there.
  bool has_lost_digits(const Estimate& y) const {
    return y.uncertainty > std::max(allowed(y.size()) / 4, y.size() * 0x1p-60);
  }

  /// A point that is special in no way, but for its input `x` on one axis.
  Point along(std::size_t axis, double x) const;
  /// "x = 0.5, y = 2"
  std::string place(const Point& point) const;
};

/// For a point where the target's own uncertainty is beyond the tolerance.
[[noreturn]] void refuse_cancellation(const Target& target, const Point& point);

template <class T>
void sort_unique(std::vector<T>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace warptab::lut
