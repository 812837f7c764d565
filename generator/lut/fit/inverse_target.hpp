// The inverse of a formula as something to fit.
#pragma once

#include "lut/fit/target.hpp"

namespace warptab::lut {

/// `formula` is a target of one variable, in double. The result takes the formula's value, under the name `input`, and
/// gives the variable. Where the formula is flat, that is the least such variable. One that turns back is refused.
Target inverse_target(const Target& formula, std::string input, Precision precision, Tolerance tolerance);

}  // namespace warptab::lut
