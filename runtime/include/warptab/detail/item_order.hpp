// How for_each deals out its items to the threads.
#pragma once

#include <warptab/detail/tuple.hpp>

namespace warptab::detail {

/// for_each deals out items to groups of this many threads, so its blocks are multiples of it.
inline constexpr u32 item_group_bits = 7;

/// Which items a thread takes.
///
/// Groups of 2^group_bits threads take consecutive items, and consecutive groups belong to different blocks, so that a
/// last, short round is spread over all multiprocessors.
///
/// Where the tables have displaced blocks, too few loads are in flight to keep the memory busy. Then a warp covers 64
/// items in two rounds, by alternate runs of 8: items 0-7, 16-23, ... and then 8-15, 24-31, ... Memory is fetched 64
/// bytes at a time, so the first round brings the second's floats into the L2 cache. On an H100, with one lookup
/// an item, that saves a fifth of the time.
struct item_order {
  u32 group_bits;
  /// 0 for the plain order.
  u32 run;
};

#ifdef __CUDACC__
template <class Body, int... Index, class... Object>
__device__ __forceinline__ void call_with(Body& body, size_t item, const slots<indexes<Index...>, Object...>& objects) {
  body(item, objects.template get<Index>()...);
}

/// Calls `body` with each of this thread's items, and the staged tables.
template <class Body, class Objects>
__device__ __forceinline__ void for_own_items(u64 count, const item_order& order, Body& body, const Objects& objects) {
  const u32 threads = gridDim.x * blockDim.x;
  const u32 group = threadIdx.x >> order.group_bits;
  u32 first = ((group * (gridDim.x - 1) + blockIdx.x) << order.group_bits) + threadIdx.x;
  first += first & (0 - order.run);
  u32 step = order.run != 0 ? order.run : threads;
#pragma unroll 1
  for (u64 item = first; item < count; item += step, step = 2 * threads - step) call_with(body, item, objects);
}
#endif

}  // namespace warptab::detail
