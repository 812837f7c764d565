// The inverse of a formula as something to fit.
#pragma once

#include "lut/fit/target.hpp"

namespace warptab::lut {

/// `formula` is a target of one variable, in double. The result takes the formula's value, under the name `input`, and
/// gives the variable. Of a flat stretch it gives the end that leads on to greater values, as the inverse of a sampled
/// table does. A formula that turns back is refused.
Target inverse_target(const Target& formula, std::string input, Precision precision, Tolerance tolerance);

}  // namespace warptab::lut
