// Prepares a monotone table for being inverted.
#pragma once

#include <span>

#include "lut/load/grid.hpp"

namespace warptab::lut {

/// Whether the one output of these grids falls along an axis. Their axes ascend. Fails at the first value that goes
/// the other way, and if the output never changes.
bool falls_along(std::span<const SourceGrid> grids, std::size_t axis);

/// The inverse of a monotone table of lines is the table of lines with its input and output exchanged. A flat stretch
/// becomes a jump, and a jump a flat stretch. With `as_floats`, outputs count as equal if a float cannot tell them
/// apart. The new axis may descend.
void exchange_input_and_output(SourceGrid& curve, bool as_floats);

}  // namespace warptab::lut
