// A formula as something to fit.
#pragma once

#include "base/inputs.hpp"
#include "lut/fit/target.hpp"
#include "manifest/lut_options.hpp"

namespace warptab::lut {

/// The lowest and the highest value of each variable in turn, with all the digits that were written.
std::vector<Wide> read_domain(const manifest::LutOptions& options, Precision precision);

/// Reads `formula` and `domain`. A removable gap gets its limit. A pole or any other NaN is refused, by its place.
Target formula_target(const manifest::LutOptions& options, Precision precision, Tolerance tolerance, Inputs& inputs);

/// The same in double, for a search among its values. No tolerance applies to those, so it keeps all their digits.
Target formula_to_invert(const manifest::LutOptions& options, Inputs& inputs);

}  // namespace warptab::lut
