// Whole generating matrices, once their layout is known.
#pragma once

#include <span>
#include <vector>

#include "sobol/load/load.hpp"
#include "sobol/load/matrix_layout.hpp"

namespace warptab::sobol {

/// One reading for each layout, or two where it is sound only when mirrored and `values` does not choose.
std::vector<Reading> read_whole_matrices(std::span<const MatrixLayout> layouts, const SobolOptions& options);

}  // namespace warptab::sobol
