// A relative tolerance allows no error at a zero. With one input, a knot at each zero meets that. With several, the
// zeros form curves, which cross the cells of any grid.
#pragma once

#include "lut/fit/target.hpp"

namespace warptab::lut {

/// Refuses a target of several inputs that has only a relative tolerance, and reaches zero between its breaks.
void refuse_zero_curves(const Target& target, Location tolerance);

}  // namespace warptab::lut
