// LDData's files of randomisations.
#pragma once

#include "base/inputs.hpp"
#include "sobol/matrices.hpp"

namespace warptab::sobol {

/// A `dshift` file: one column, which holds each dimension's shift in the file's own width.
Matrices read_dshift(const SourceFile& file);

/// An `lmscramble` file: each dimension's lower-triangular matrix, by columns, as multiply() takes it.
Matrices read_lmscramble(const SourceFile& file);

}  // namespace warptab::sobol
