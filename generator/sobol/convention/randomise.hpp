// The keys `scramble`, `seed` and `shift`.
#pragma once

#include "sobol/table.hpp"

namespace warptab::sobol {

/// Scrambles the matrices and fills in `shift` and `owen_seed`. A file's words may widen the matrices, unless `bits`
/// is given. Of the convention, only first_dimension is needed.
void randomise(Table& table, const manifest::SobolOptions& options, Inputs& inputs);

}  // namespace warptab::sobol
