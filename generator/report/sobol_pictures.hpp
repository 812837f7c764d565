// SVG path data for the HTML page.
#pragma once

#include <string>

#include "sobol/audit/structure.hpp"

namespace warptab::sobol {

/// Strokes over the set bits: x counts columns, and y bits from the highest.
std::string bits_path(Columns columns, int bits);

/// The side of the square in which points_path() draws.
inline constexpr int plot_side = 1024;

/// A dot for each of the first 2^m points.
std::string points_path(Columns x, Columns y, int bits, int m);

}  // namespace warptab::sobol
