// How far a texture unit's interpolation is from the exact one.
#pragma once

#include "lut/table.hpp"

namespace warptab::lut {

/// For a linear form on uniform axes. It needs no GPU: the hardware's rounding of weights to 8 bits is imitated.
MeasuredError::Worst filter_error(const Form& form);

}  // namespace warptab::lut
