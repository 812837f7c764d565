// What a launch knows of one way to hold a table.
#pragma once

#include <warptab/detail/config.hpp>

namespace warptab::detail {

struct staging_cost {
  /// What each block copies into shared memory, and what is left for lookups to read through the cache.
  u32 shared_bytes;
  u32 cached_bytes;
  /// A multiprocessor's cycles for one lookup by a warp, and how many more it takes if the cache holds nothing.
  float cycles;
  float miss_cycles;
};

/// The cycles of an option that is to be taken only where no other fits.
inline constexpr float last_resort = 1e9F;

inline constexpr u32 no_shared_budget = ~0U;

/// Each table starts on a row of the banks.
inline constexpr u32 table_alignment = 128;

WARPTAB_HOST_DEVICE constexpr u32 padded_bytes(const staging_cost& cost) {
  return (cost.shared_bytes + table_alignment - 1) / table_alignment * table_alignment;
}

}  // namespace warptab::detail
