// From a density to its quantiles.
//
// The support is cut into cells, and on each the density is expanded in a Chebyshev series, which integrates term by
// term. A quantile then takes a search for the cell and a few steps of Newton's method. A cell is halved until its
// series has converged, and until it holds no more than a few times the probability that lies before it. The second
// rule keeps the digits of a small tail: the uniform density on [0, 1] gets the cells [1/8, 1], [1/64, 1/8] or the
// like, and so on down to far below 2^-65. Each tail is integrated from its own end.
#pragma once

#include <string>

#include "base/diagnostic.hpp"
#include "lut/distribution/law.hpp"
#include "lut/formula/scaled.hpp"

namespace warptab::lut {

/// A tail that holds less than this share of the law cannot move the quantile of any word.
inline constexpr double negligible_probability = 0x1p-110;

struct Density {
  /// On any scale. It is never asked for at one of the `points`, where it may be infinite.
  std::function<Scaled(Wide x)> at;
  /// Ascending from one end of the support to the other. No narrow peak hides between two of them.
  std::vector<Wide> points;
  /// Those points at which the density has a kink or a jump, in order.
  std::vector<double> breaks;
  /// For errors.
  Location where;
  std::string variable = "x";
};

/// Refuses a density that is negative, has no value, is zero everywhere or has no finite integral.
ContinuousLaw law_of_density(const Density& density);

}  // namespace warptab::lut
