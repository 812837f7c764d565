// Tables of starting values in a single array, with a record for each dimension.
#pragma once

#include <optional>

#include "sobol/load/starts_layout.hpp"

namespace warptab::sobol {

/// Records that hold their polynomials, as rows or one after another. Follows `fields`.
std::optional<StartsLayout> record_layout(const read::Array& array, const manifest::SobolOptions& options);

/// Rows of m values alone, as long as the degrees of the primitive polynomials in increasing order.
/// Rows of one length are whole matrices, unless the file has `declared` this format.
std::optional<StartsLayout> implied_layout(const read::Array& array, bool declared,
                                           const manifest::SobolOptions& options);

}  // namespace warptab::sobol
