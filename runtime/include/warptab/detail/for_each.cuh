// The kernel of warptab::for_each, and its launch.
#pragma once

#include <warptab/detail/gpu.cuh>

namespace warptab::detail {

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

template <class Body, int... Index, class... Object>
__device__ __forceinline__ void call_with(Body& body, size_t item, const slots<indexes<Index...>, Object...>& objects) {
  body(item, objects.template get<Index>()...);
}

template <bool Usual, class Set, class Body>
WARPTAB_HIDDEN __global__ void for_each_kernel(Set set, u64 count, item_order order, Body body) {
  const auto objects = set.template stage<Usual>();
  const u32 threads = gridDim.x * blockDim.x;
  const u32 group = threadIdx.x >> order.group_bits;
  u32 first = ((group * (gridDim.x - 1) + blockIdx.x) << order.group_bits) + threadIdx.x;
  first += first & (0 - order.run);
  u32 step = order.run != 0 ? order.run : threads;
#pragma unroll 1
  for (u64 item = first; item < count; item += step, step = 2 * threads - step) call_with(body, item, objects);
}

template <bool Usual, class... Table, class Body>
WARPTAB_HIDDEN void start_for_each(u64 count, cudaStream_t stream, const Body& body) {
  using set_type = table_set<Table...>;
  const auto kernel = for_each_kernel<Usual, set_type, Body>;
  const auto address = reinterpret_cast<const void*>(kernel);
  const auto planned = plan_tables<conditional<Usual, Body, Body*>, Table...>({address, 0, 0, 0, count});
  // Tables with one option are always as usual, and need no second kernel.
  if constexpr (Usual && set_type::option_count > set_type::size) {
    if (!set_type::is_usual(planned.options)) return start_for_each<false, Table...>(count, stream, body);
  }
  const device_plan& plan = planned.plan;
  const set_type set = set_type::with(planned.options, 0);
  allow_shared_memory(address, plan, set.dynamic_bytes());

  // With nothing to stage, each thread takes one item, as in a plain kernel, and the GPU balances the blocks.
  const bool loops = plan.table_bytes != 0;
  const u32 group_bits = loops ? item_group_bits : 8;
  const u32 threads = loops ? plan.threads : 1 << group_bits;
  const u64 most_blocks = loops ? plan.resident * plan.processors : 1 << 22;
  const u64 groups = ((count - 1) >> group_bits) + 1;
  const u64 wanted =
      loops && groups > plan.processors ? ((count - 1) / threads / plan.processors + 1) * plan.processors : groups;
  const auto blocks = static_cast<u32>(wanted < most_blocks ? wanted : most_blocks);
  const bool in_runs = plan.displaces_blocks && count / blocks / threads >= 8;
  launch_kernel(kernel, blocks, threads, set.dynamic_bytes(), stream, set, count, {group_bits, in_runs ? 8U : 0U},
                body);
}

}  // namespace warptab::detail
