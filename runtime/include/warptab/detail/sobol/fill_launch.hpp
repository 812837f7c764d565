// Chooses the kernel and the grid of a fill. This is arithmetic alone, and needs no GPU.
#pragma once

#include <warptab/detail/sobol/fill_tiles.hpp>

namespace warptab::detail {

inline constexpr u32 fill_threads = 256;

/// Whether memory is the limit of a fill whose converter is staged. Then short-lived blocks share it most evenly. Where
/// arithmetic is, one block for each multiprocessor stages the converter's table only once.
WARPTAB_HOST_DEVICE constexpr bool is_memory_bound(bool point_major, u64 element_bytes) {
  return !point_major && element_bytes == 4;
}
WARPTAB_HOST_DEVICE constexpr u32 staged_fill_threads(bool memory_bound) { return memory_bound ? 512 : 1024; }

#ifndef __CUDACC_RTC__

/// There is a kernel for each, in fill_kernels.cuh.
enum class fill_method { tiled, aligned, staged, shuffled };

/// What the choice depends on of the table and of its converter.
struct fill_traits {
  u32 lanes;
  bool shuffled;
  /// As is_cheap in fill.cuh.
  bool cheap;
  /// Whether the converter has a table, and a block of this GPU has room for it.
  bool stages;
  /// As takes_long_tiles in fill.cuh.
  bool long_tiles;
};

struct fill_device {
  u32 multiprocessors;
  /// Of the second level.
  u64 cache_bytes;
};

template <class T>
struct fill_launch {
  fill_method method;
  u32 blocks;
  u32 threads;
  /// An aligned fill has only `tiles_across` of it, and a shuffled one nothing.
  fill_plan<T> plan{};
  /// The grid's second extent.
  u32 block_rows = 1;
};

/// What a fill's tiling depends on.
struct fill_size {
  u64 bytes;
  u32 multiprocessors;
  /// Whether the buffer is too large to stay in the GPU's second-level cache.
  bool streaming;

  /// A small fill's time is mostly latency, and copying a converter's table to shared memory would not pay.
  bool is_small() const { return bytes < u64{multiprocessors} * (128 << 10); }

  /// Long tiles spread the cost of finding their first point, but a small fill needs `warps` of them on each
  /// multiprocessor, and a large one is written fastest by warps that stay close together.
  u32 steps(u32 warps) const {
    const u64 each = bytes / (u64{multiprocessors} * warps * 512);
    return each < 1 ? 1 : each <= 16 ? static_cast<u32>(each) : 8;
  }
};

template <class T>
fill_launch<T> choose_staged_fill(T* buffer, const fill_shape& shape, const fill_traits& traits, fill_size size) {
  const bool memory_bound = is_memory_bound(shape.point_major, sizeof(T));
  const u32 threads = staged_fill_threads(memory_bound);
  const u32 warps = threads / traits.lanes;
  // Blocks that stay take long tiles, once there are enough to go round.
  const bool plenty =
      (!memory_bound || traits.long_tiles) && size.bytes / (32 * 512) >= 2 * warps * size.multiprocessors;
  fill_plan<T> plan = plan_fill(buffer, shape, traits.lanes, plenty ? 32 : 8);
  plan.streaming = size.streaming;
  return {fill_method::staged, memory_bound ? (plan.tiles - 1) / warps + 1 : size.multiprocessors, threads, plan};
}

template <class T>
fill_launch<T> choose_aligned_fill(const fill_shape& shape, u32 lanes) {
  fill_plan<T> plan{};
  plan.tiles_across = static_cast<u32>(shape.count / aligned_length<T>(lanes));
  const u32 across = plan.tiles_across * lanes;
  const u32 threads = across < fill_threads ? across : fill_threads;
  return {fill_method::aligned, (across - 1) / threads + 1, threads, plan, shape.dimensions};
}

/// For a fill that is not empty.
template <class T>
fill_launch<T> choose_fill(T* buffer, const fill_shape& shape, const fill_traits& traits, const fill_device& device) {
  constexpr u32 most_grid_rows = 65535;
  const fill_size size{shape.count * shape.dimensions * sizeof(T), device.multiprocessors,
                       shape.extent * sizeof(T) > device.cache_bytes};
  if (traits.shuffled) return {fill_method::shuffled, 8 * size.multiprocessors, fill_threads};
  if (traits.cheap && size.is_small() && shape.dimensions <= most_grid_rows &&
      has_aligned_tiles(buffer, shape, traits.lanes)) {
    return choose_aligned_fill<T>(shape, traits.lanes);
  }
  if (traits.stages && !size.is_small()) return choose_staged_fill(buffer, shape, traits, size);
  fill_plan<T> plan = plan_fill(buffer, shape, traits.lanes, size.steps(traits.cheap ? 8 : 32));
  plan.streaming = size.streaming;
  const u32 warps = fill_threads / traits.lanes;
  return {fill_method::tiled, (plan.tiles - 1) / warps + 1, fill_threads, plan};
}

#endif

}  // namespace warptab::detail
