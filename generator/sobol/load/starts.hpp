// Polynomials and starting values, once their layout is known.
#pragma once

#include <vector>

#include "sobol/load/load.hpp"
#include "sobol/load/starts_layout.hpp"

namespace warptab::sobol {

/// Runs the recurrence on `reading.recipes`, as `bits`, `columns` and `recurrence` say. Gives two readings if an
/// oversized m makes the two ways to run it differ, and no key chooses.
std::vector<Reading> expand_reading(Reading reading, const SobolOptions& options);

/// The readings of the contenders() that a program could have read. An error in the first of them is thrown.
std::vector<Reading> read_starting_values(std::span<const StartsLayout> layouts, const SobolOptions& options);

}  // namespace warptab::sobol
