// Applies the keys that change what a grid's axes mean: a log scale over a domain, a period, and an inverse.
#pragma once

#include <optional>
#include <span>

#include "lut/load/checks.hpp"

namespace warptab::lut {

/// Fills in `outside`, `scales` and `holes`, and refuses those keys where they cannot apply.
void read_axis_keys(Use& use, const SourceGrid& grid, const manifest::LutOptions& options);

/// Makes the knots that `domain` gave to a bare array even in the logarithm, on the axes that have that scale.
void space_log_domain(SourceGrid& grid, const Use& use, const manifest::LutOptions& options);

/// Fails unless a periodic spline ends on the values that it starts with, to within rounding.
void check_period(const SourceGrid& grid, const Use& use);

/// For the key `inverse`, on grids whose axes ascend. A table of lines in one input becomes its own inverse here, and
/// `use` then describes that. Any other table is left for the runtime to solve.
std::optional<Inverse> prepare_inverse(std::span<SourceGrid> members, Use& use, const manifest::LutOptions& options);

}  // namespace warptab::lut
