// Finds narrow peaks of a formula in several variables, which a search along each axis passes by.
#pragma once

#include <vector>

#include "lut/fit/target.hpp"
#include "lut/formula/formula.hpp"

namespace warptab::lut {

/// Local extrema, in the target's domain and precision, of every term that depends on two or three variables. A peak
/// too narrow to sample sits at the extremum of an inner term that is not narrow at all.
std::vector<Point> find_extrema(Formula& formula, const Target& target);

}  // namespace warptab::lut
