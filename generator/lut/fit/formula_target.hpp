// A formula as something to fit.
#pragma once

#include "inputs.hpp"
#include "lut/fit/target.hpp"
#include "manifest/settings.hpp"

namespace warptab::lut {

/// Reads `formula` and `domain`. Refuses a formula with a pole or a NaN in its domain, naming the place.
Target formula_target(const manifest::Settings& settings, Precision precision, Tolerance tolerance, Inputs& inputs);

}  // namespace warptab::lut
