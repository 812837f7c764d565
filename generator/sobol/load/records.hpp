// Tables of starting values in a single array, with a record for each dimension.
#pragma once

#include <vector>

#include "sobol/load/starts_layout.hpp"

namespace warptab::sobol {

/// The contenders() among records that hold their polynomials, as rows or one after another. Follows `fields`.
std::vector<StartsLayout> record_layouts(const read::Array& array, const SobolOptions& options);

/// The same for rows of m values alone, which belong to the primitive polynomials in increasing order.
std::vector<StartsLayout> implied_layouts(const read::Array& array, const SobolOptions& options);

}  // namespace warptab::sobol
