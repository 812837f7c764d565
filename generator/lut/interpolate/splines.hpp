// The slopes that make a cubic interpolant of values at knots.
#pragma once

#include <span>
#include <vector>

#include "lut/load/samples.hpp"

namespace warptab::lut {

/// dy/dx at each knot, for natural, notaknot, pchip or akima. Each side of a jump is a curve of its own.
std::vector<double> knot_slopes(std::span<const double> x, std::span<const double> y, Interpolation kind);

}  // namespace warptab::lut
