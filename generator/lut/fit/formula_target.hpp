// A formula as something to fit.
#pragma once

#include "base/inputs.hpp"
#include "lut/fit/target.hpp"
#include "manifest/lut_options.hpp"

namespace warptab::lut {

/// Reads `formula` and `domain`. A removable gap gets its limit. A pole or any other NaN is refused, by its place.
Target formula_target(const manifest::LutOptions& options, Precision precision, Tolerance tolerance, Inputs& inputs);

}  // namespace warptab::lut
