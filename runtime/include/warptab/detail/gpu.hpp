// What a multiprocessor of each architecture offers, from the table of compute capabilities in NVIDIA's CUDA C++
// Programming Guide. The planner and the launch both read it.
#pragma once

#include <warptab/detail/config.hpp>

namespace warptab::detail {

struct gpu_profile {
  /// 90 for sm_90.
  int architecture;
  /// The threads that a multiprocessor runs at once.
  u32 threads;
  /// Shared memory and the L1 cache divide one memory of this size between them.
  u32 on_chip_bytes;
  /// The most of that which can be shared memory, in all and for one block.
  u32 shared_bytes;
  u32 block_shared_bytes;

  /// What the cache keeps of a table when the resident blocks take so much shared memory. Measured on an H100, that
  /// is 24 KiB less than its size, but never under 20 KiB.
  constexpr u32 cache_beside(u64 shared_in_use) const {
    const u64 lost = shared_in_use + (24 << 10);
    return lost + (20 << 10) < on_chip_bytes ? on_chip_bytes - static_cast<u32>(lost) : 20 << 10;
  }
  /// What the system takes from shared memory for each block.
  constexpr u32 reserved_bytes() const { return shared_bytes - block_shared_bytes; }

  /// CUDA reports all but the size of the cache, so a GPU without a profile of its own still gets its true limits.
  constexpr gpu_profile with_limits(u32 its_threads, u32 its_shared_bytes, u32 its_block_shared_bytes) const {
    const u32 cache_alone = on_chip_bytes - shared_bytes;
    return {architecture, its_threads, its_shared_bytes + cache_alone, its_shared_bytes, its_block_shared_bytes};
  }
};

// clang-format off
inline constexpr gpu_profile gpu_profiles[] = {
    { 75, 1024,  96 << 10,  64 << 10,  64 << 10},
    { 80, 2048, 192 << 10, 164 << 10, 163 << 10},
    { 86, 1536, 128 << 10, 100 << 10,  99 << 10},
    { 89, 1536, 128 << 10, 100 << 10,  99 << 10},
    { 90, 2048, 256 << 10, 228 << 10, 227 << 10},
    {100, 2048, 256 << 10, 228 << 10, 227 << 10},
    {120, 1536, 128 << 10, 100 << 10,  99 << 10},
};
// clang-format on

/// An architecture that is not listed is taken to be like the last one before it.
constexpr gpu_profile profile_of(int architecture) {
  gpu_profile found = gpu_profiles[0];
  for (const gpu_profile& profile : gpu_profiles) {
    if (profile.architecture <= architecture) found = profile;
  }
  return found;
}

}  // namespace warptab::detail
