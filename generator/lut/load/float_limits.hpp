// Whether float, the default type, holds a table.
#pragma once

#include <string>

#include "lut/load/grid.hpp"

namespace warptab::lut {

/// What float would do to the table, as in "would merge the knots 1 and 1.00000001 of x"; or nothing, if it holds it.
/// The axes must be in order. `log_values` says that the values' logarithms are interpolated.
std::string why_float_fails(const SourceGrid& grid, Interpolation interpolation, bool log_values);

}  // namespace warptab::lut
