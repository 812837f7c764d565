// Finds the places where a formula may do something that sampling would miss.
//
// A peak, pole or gap too narrow for any grid still sits at a zero or an extremum of some inner term that is not
// narrow at all: exp(-1e12 * (x - 0.3)^2) at that of x - 0.3. So every term that depends on the variable is searched,
// from the innermost outwards, each on a grid that includes what the earlier ones showed.
#pragma once

#include <vector>

#include "lut/formula/formula.hpp"

namespace warptab::lut {

/// Doubles, sorted.
struct CriticalPoints {
  /// The first number after each kink or jump.
  std::vector<double> breaks;
  /// Where the formula itself changes sign or touches zero.
  std::vector<double> zeros;
  /// These, and the zeros and extrema of every term.
  std::vector<double> all;
};

/// The least distance at which the formula may still show something new, in a stretch this long. A formula has no
/// scale but 1 and its constants, and the result lies far below them all.
double finest_scale(const Formula& formula, double length);

/// Searches along one variable. The others keep their values in `line`, and only terms that are free of them give
/// `breaks` and `zeros`.
CriticalPoints find_critical_points(Formula& formula, const Formula::Arguments& line, std::size_t variable, double low,
                                    double high);

}  // namespace warptab::lut
