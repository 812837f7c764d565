// Fits a target with polynomial pieces, and chooses the fit whose lookups are quickest.
//
// A fit cuts each axis into cells and stores one polynomial for each cell. A lookup finds the cell, loads its record
// and evaluates the polynomial. A higher degree needs fewer cells, but more bytes in each load, and on a GPU the bytes
// loaded set the speed as long as the table is small enough to be copied for each bank of shared memory.
//
// For example, 2 + sin(2 x) on [0, 1] to 1e-5 takes 163 straight lines of 8 bytes each, and nothing is quicker to
// read. Ten such curves in a family leave no room for the copies of so many, and take a few dozen quadratics each,
// packed into the same 8 bytes. A hundred take six quartics each, in 16 bytes.
//
// The steps are these:
//   1. recipes.hpp lists the ways of cutting, the degrees and the record sizes, from the quickest to the slowest.
//   2. search.hpp starts each recipe with one cell, and makes the cells finer until every piece (piece.hpp) meets the
//      tolerance at its Chebyshev points and at the target's probes.
//   3. A design that would be quicker than the best so far is built, and measure.hpp runs it through the runtime's own
//      code at many more points. If it misses the tolerance anywhere, the search goes on with that point added.
//   4. The choice ends once no recipe that is left could be quicker, even with no bank conflicts.
//
// Nothing here depends on budgets, storage, the GPU or other tables, so a table's own keys settle its bits.
#pragma once

#include <cstdint>
#include <optional>

#include "lut/fit/recipes.hpp"

namespace warptab::lut {

inline constexpr std::uint64_t most_fitted_bytes = 16 << 20;

/// What a fit must stay under.
struct FitLimits {
  std::uint64_t bytes = most_fitted_bytes;
  /// See LookupWork::time.
  double time = HUGE_VAL;
};

/// The quickest fit that has been measured to meet the tolerance, if there is one within the limits. Its records, its
/// description and its error are the fit's own, and the rest of the form comes from `blank`.
std::optional<Form> best_fit(const Target& target, const FitOptions& options, const Form& blank, FitLimits limits = {});

/// For a target that has no fit: says where it is hardest, and what tolerance could be met.
[[noreturn]] void refuse_tolerance(const Target& target, const FitOptions& options, Location where);

}  // namespace warptab::lut
