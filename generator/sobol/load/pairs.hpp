// Tables whose starting values stand in one array and whose polynomials stand in another.
#pragma once

#include <vector>

#include "sobol/load/polynomial_lists.hpp"

namespace warptab::sobol {

/// The contenders() among the ways to give each polynomial its starting values from `m`.
std::vector<StartsLayout> paired_layouts(const Polynomials& polynomials, const read::Array& m,
                                         const SobolOptions& options);

}  // namespace warptab::sobol
