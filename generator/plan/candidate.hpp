// The ways in which one table could be stored.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "manifest/manifest.hpp"

namespace warptab::sobol {
struct Table;
}
namespace warptab::lut {
struct Table;
}

namespace warptab::plan {

struct Candidate {
  Storage storage;
  /// Tells this candidate from the table's others of the same storage, as in "slopes-x16". Lock files store it.
  std::string layout;
  /// The table's data, and what it takes from each budget.
  std::uint64_t bytes = 0;
  std::uint64_t constant_bytes = 0;
  std::uint64_t shared_bytes = 0;
  /// Estimated time of one use, in cycles of a multiprocessor for each warp.
  double cost = 0;
  /// Whether `storage = "auto"` may choose it.
  bool automatic = true;
  /// Why it is good, in a few words.
  std::string reason;
};

/// Every storage and layout that gives the right results, whatever the budgets.
std::vector<Candidate> candidates(const sobol::Table& table, const manifest::SobolOptions& options,
                                  const manifest::Manifest& manifest);
std::vector<Candidate> candidates(const lut::Table& table, const manifest::LutOptions& options,
                                  const manifest::Manifest& manifest);

}  // namespace warptab::plan
