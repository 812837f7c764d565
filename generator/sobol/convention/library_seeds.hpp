// The scrambles that other libraries make from a seed: the keys `seed`, `rng` and `scramble_seed` beside `like`.
#pragma once

#include <cstdint>
#include <vector>

#include "sobol/table.hpp"

namespace warptab::sobol {

struct BurleySeeds {
  /// Shuffles the order of the points.
  std::uint32_t shuffle;
  /// One for the Owen scramble of each dimension.
  std::vector<std::uint64_t> of_dimensions;
};

/// What QuantLib's Burley2020SobolRsg derives from its scramble seed.
BurleySeeds burley_seeds(std::uint64_t scramble_seed, std::size_t dimensions);

/// Whether the library's stream depends on the number of dimensions, or its table goes on as far as is asked.
bool takes_library_seed(const manifest::SobolOptions& options);

/// Scrambles the table as the library of `like` does, and refuses a seed that it does not take. The table must have
/// its convention, apart from last_index.
void scramble_as_library(Table& table, const manifest::SobolOptions& options);

}  // namespace warptab::sobol
