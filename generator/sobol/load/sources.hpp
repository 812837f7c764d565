// Chooses the reader for each file that `source` names.
#pragma once

#include <vector>

#include "sobol/load/load.hpp"

namespace warptab::sobol {

/// As read_matrices, but several readings may give the same table.
std::vector<Reading> read_sources(const SobolOptions& options, Inputs& inputs);

}  // namespace warptab::sobol
