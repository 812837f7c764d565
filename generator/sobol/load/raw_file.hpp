// Whole matrices in a binary file with no header.
#pragma once

#include <vector>

#include "sobol/load/load.hpp"

namespace warptab::sobol {

/// Words of 32 or 64 bits in either byte order. `symbol` chooses among le32, le64, be32 and be64.
std::vector<Reading> read_raw_file(const SourceFile& file, const SobolOptions& options);

}  // namespace warptab::sobol
