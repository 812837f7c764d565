// The files that `sobol recover` writes.
#pragma once

#include "inputs.hpp"

namespace warptab::sobol {

/// Refuses a recovered table whose format is newer than this program's. Any other file passes.
void check_recovered_format(const SourceFile& file);

}  // namespace warptab::sobol
