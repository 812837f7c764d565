// Nelder and Mead's simplex search for a local maximum.
#pragma once

#include <functional>

#include "lut/fit/target.hpp"
#include "lut/formula/scaled.hpp"

namespace warptab::lut {

struct SimplexSearch {
  std::size_t axes;
  /// Takes a point as a share of each axis. That may lie a little outside [0, 1], and should then be clamped.
  std::function<Scaled(const Point& shares)> height;
  int most_steps;
  /// The search ends early once the simplex is this small.
  double resolution;
};

/// The highest point found from `start`. The search only compares heights, so it also climbs the far tail of a
/// Gaussian, and a ridge with a kink along it.
Point climb(const SimplexSearch& search, const Point& start);

}  // namespace warptab::lut
