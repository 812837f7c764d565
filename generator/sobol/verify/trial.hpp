// One reading of a table, held against the old program's output.
#pragma once

#include "sobol/load/load.hpp"
#include "sobol/verify/compare.hpp"

namespace warptab::sobol {

struct Trial {
  Table table;
  /// The table's convention, with the output that was compared.
  convention rules;
  Comparison result;
};

/// A header gives every type of output, so unless `output` names one, the stream may hold any.
Trial try_reading(const Reading& reading, const Stream& stream, const SobolOptions& options, Inputs& inputs);

}  // namespace warptab::sobol
