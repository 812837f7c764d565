// Polynomials and starting values, once their layout is known.
#pragma once

#include <vector>

#include "sobol/load/load.hpp"
#include "sobol/load/starts_layout.hpp"

namespace warptab::sobol {

/// Runs the recurrence on `reading.recipes`, as `bits`, `columns` and `recurrence` say. Gives two readings if an
/// oversized m makes the forms of the recurrence differ, and no key chooses.
std::vector<Reading> expand_reading(Reading reading, const manifest::SobolOptions& options);

std::vector<Reading> read_starting_values(const StartsLayout& layout, const manifest::SobolOptions& options);

}  // namespace warptab::sobol
