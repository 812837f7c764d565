// Rebuilds a table and its conventions from output alone.
#pragma once

#include <string>
#include <vector>

#include "sobol/table.hpp"
#include "sobol/verify/stream.hpp"

namespace warptab::sobol {

struct Recovery {
  /// The matrices, the shift and the convention. Its last index is the last that the evidence determines.
  Table table;
  /// The expression, or empty where the output takes no mapping.
  std::string mapping;
  /// Sentences: what was seen and what inferred, why later positions are refused, and which points would settle them.
  std::vector<std::string> account;
};

/// The result gives every consecutive point of the stream. Follows the keys `first_index`, `order`, `bits`, `mapping`
/// and `normal` as what the user knows.
Recovery recover(const Stream& stream, const manifest::SobolOptions& options, Inputs& inputs);

}  // namespace warptab::sobol
