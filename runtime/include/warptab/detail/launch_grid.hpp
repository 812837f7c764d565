// The grid of a launch: what the planner takes it to do, and the one that for_each starts. It needs no GPU.
#pragma once

#include <warptab/detail/item_order.hpp>
#include <warptab/detail/launch_plan.hpp>

namespace warptab::detail {

/// Blocks of so many threads, of which CUDA says that `resident` run at once.
inline block_shape shape_on(const gpu_profile& gpu, u64 threads, u64 resident) {
  if (resident * threads > gpu.threads) resident = gpu.threads / threads;
  return {static_cast<u32>(threads), resident > 0 ? static_cast<u32>(resident) : 1};
}

/// A launch cannot see how many lookups its kernel makes. Blocks that loop stage their tables once, at a cost of a
/// microsecond or two, so they are taken to make many. A grid that follows the size of the data may make only one for
/// each thread, and is planned so that it cannot lose then. Blocks or items that are not known are 0.
inline workload workload_of(u64 grid_blocks, u64 grid_items, block_shape shape, u64 processors) {
  constexpr double many_lookups = 16;
  constexpr double many_items = 4096;
  const auto share = [&](u64 whole, u64 unit) { return (whole - 1) / (unit * processors) + 1; };
  if (grid_items != 0) {
    const u64 blocks = share(grid_items, shape.threads);
    const auto items = static_cast<double>(share(grid_items, 32));
    // Work that fills the GPU only once or twice has its length in its items, or else is too brief to matter.
    const bool is_few = items >= 32 && items <= 128;
    return {items, is_few ? 4 * many_lookups : many_lookups, blocks < shape.resident ? blocks : 0};
  }
  if (grid_blocks == 0) return {many_items, many_lookups, 0};
  const u64 blocks = share(grid_blocks, 1);
  if (grid_blocks % processors == 0 && blocks <= shape.resident) return {many_items, many_lookups, blocks};
  return {static_cast<double>(blocks * shape.threads) / 32, 1, blocks};
}

struct item_grid {
  u32 blocks;
  u32 threads;
  item_order order;
};

/// For at least one item.
inline item_grid grid_for_items(u64 count, const launch_plan& plan, u32 processors) {
  // With nothing to stage, each thread takes one item, as in a plain kernel, and the GPU balances the blocks.
  const bool loops = plan.table_bytes != 0;
  const u32 group_bits = loops ? item_group_bits : 8;
  const u32 threads = loops ? plan.threads : 1 << group_bits;
  const u64 most_blocks = loops ? plan.resident * processors : 1 << 22;
  const u64 groups = ((count - 1) >> group_bits) + 1;
  const u64 wanted = loops && groups > processors ? ((count - 1) / threads / processors + 1) * processors : groups;
  const auto blocks = static_cast<u32>(wanted < most_blocks ? wanted : most_blocks);
  const bool in_runs = plan.displaces_blocks && count / blocks / threads >= 8;
  return {blocks, threads, {group_bits, in_runs ? 8U : 0U}};
}

}  // namespace warptab::detail
