// The slopes that make a cubic interpolant of values at knots.
#pragma once

#include <span>
#include <vector>

#include "lut/load/samples.hpp"

namespace warptab::lut {

/// dy/dx at each knot, for a cubic interpolation. Each side of a jump, or of a value that is not finite, is a curve of
/// its own, and a periodic spline that is so broken has natural ends. A value that is not finite has the slope NaN.
std::vector<double> knot_slopes(std::span<const double> x, std::span<const double> y, Interpolation kind);

}  // namespace warptab::lut
