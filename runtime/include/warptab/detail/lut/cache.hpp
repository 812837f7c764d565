// What lookups, and the estimates of their cost, take a multiprocessor's cache to be.
#pragma once

#include <warptab/detail/lut/shape.hpp>

namespace warptab::detail::lookup {

/// What the cache of an H100 keeps of an array when no block uses shared memory.
inline constexpr u32 cache_bytes = 232 << 10;

/// Neighbouring words in global memory are read in aligned groups of this many. A group of four takes more passes
/// through the banks, but leaves fewer lanes a second line to look for. That pays in a long array, but not in a grid
/// that overflows the cache, whose misses keep the banks busy.
WARPTAB_CONSTEXPR u32 group_words(const shape& table, const array& words) {
  return words.records > 2048 && (table.inputs == 1 || words.unstaged_bytes() <= cache_bytes) ? 4 : 2;
}

}  // namespace warptab::detail::lookup
