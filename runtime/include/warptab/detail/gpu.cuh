// The limits of the current device, and a launch's plan for them.
#pragma once

#include <warptab/detail/device.cuh>
#include <warptab/detail/launch_plan.hpp>
#include <warptab/detail/table_set.hpp>

namespace warptab::detail {

/// If this is not 0, launches keep within that architecture's profile. Tests run a small GPU's paths on a large one so.
WARPTAB_HIDDEN inline int imitated_architecture = 0;

WARPTAB_HIDDEN inline gpu_profile current_gpu() {
  const int major = device_attribute(cudaDevAttrComputeCapabilityMajor);
  gpu_profile gpu = profile_of(10 * major + device_attribute(cudaDevAttrComputeCapabilityMinor));
  // CUDA reports all but the size of the cache, so a GPU without a profile of its own still gets its true limits.
  const u32 cache_alone = gpu.on_chip_bytes - gpu.shared_bytes;
  gpu.threads = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  gpu.shared_bytes = device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  gpu.block_shared_bytes = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  gpu.on_chip_bytes = gpu.shared_bytes + cache_alone;
  const gpu_profile imitated = profile_of(imitated_architecture);
  return imitated_architecture != 0 && imitated.shared_bytes <= gpu.shared_bytes ? imitated : gpu;
}

/// for_each deals out items to groups of this many threads, so its blocks are multiples of it.
inline constexpr u32 item_group_bits = 7;

/// All that a plan depends on besides the tables. A 0 is left to the planner, or unknown.
struct launch_request {
  const void* kernel;
  u64 blocks;
  u64 threads;
  u64 own_bytes;
  /// Only for_each knows them.
  u64 items;
  int device = current_device();
  int imitated = imitated_architecture;

  bool operator==(const launch_request& other) const {
    return kernel == other.kernel && blocks == other.blocks && threads == other.threads &&
           own_bytes == other.own_bytes && items == other.items && device == other.device && imitated == other.imitated;
  }
};

/// A launch cannot see how many lookups its kernel makes. Blocks that loop stage their tables once, at a cost of a
/// microsecond or two, so they are taken to make many. A grid that follows the size of the data may make only one for
/// each thread, and is planned so that it cannot lose then.
inline workload workload_of(const launch_request& request, block_shape shape, u64 processors) {
  constexpr double many_lookups = 16;
  constexpr double many_items = 4096;
  const auto share = [&](u64 whole, u64 unit) { return (whole - 1) / (unit * processors) + 1; };
  if (request.items != 0) {
    const u64 blocks = share(request.items, shape.threads);
    const auto items = static_cast<double>(share(request.items, 32));
    // Work that fills the GPU only once or twice has its length in its items, or else is too brief to matter.
    const bool is_few = items >= 32 && items <= 128;
    return {items, is_few ? 4 * many_lookups : many_lookups, blocks < shape.resident ? blocks : 0};
  }
  if (request.blocks == 0) return {many_items, many_lookups, 0};
  const u64 blocks = share(request.blocks, 1);
  if (request.blocks % processors == 0 && blocks <= shape.resident) return {many_items, many_lookups, blocks};
  return {static_cast<double>(blocks * shape.threads) / 32, 1, blocks};
}

struct device_plan : launch_plan {
  u32 processors;
  /// The dynamic shared memory that the kernel gets unasked, and the most that it can ask for.
  u32 unasked_bytes;
  u32 most_bytes;
};

/// Every thread sets the same limit, so none lowers it under another's launch.
WARPTAB_HIDDEN inline void allow_shared_memory(const void* kernel, const device_plan& plan, u64 bytes) {
  if (bytes <= plan.unasked_bytes) return;
  const auto most = static_cast<int>(plan.most_bytes);
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most), "reserve shared memory");
}

/// Sets each table's `chosen`.
WARPTAB_HIDDEN inline device_plan plan_on_device(const launch_request& request, table_options* tables, int count,
                                                 u32 shared_budget) {
  const gpu_profile gpu = current_gpu();
  cudaFuncAttributes kernel{};
  check_cuda(cudaFuncGetAttributes(&kernel, request.kernel), "inspect a kernel");
  const u64 own_bytes = request.own_bytes + kernel.sharedSizeBytes;
  if (own_bytes > gpu.block_shared_bytes) {
    throw error(status::invalid_argument, "the kernel needs %llu bytes of shared memory, but this GPU gives a block %u",
                static_cast<unsigned long long>(own_bytes), gpu.block_shared_bytes);
  }
  const auto less_static = [&](cudaDeviceAttr limit) {
    return static_cast<u32>(device_attribute(limit) - kernel.sharedSizeBytes);
  };
  device_plan plan{{},
                   static_cast<u32>(device_attribute(cudaDevAttrMultiProcessorCount)),
                   less_static(cudaDevAttrMaxSharedMemoryPerBlock),
                   less_static(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
  allow_shared_memory(request.kernel, plan, request.own_bytes);

  launch_planner planner(gpu, own_bytes, shared_budget, tables, count);
  const auto consider = [&](u64 threads) {
    int blocks = 0;
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, request.kernel, static_cast<int>(threads),
                                                             request.own_bytes),
               "size a grid");
    if (blocks * threads > gpu.threads) blocks = static_cast<int>(gpu.threads / threads);
    const block_shape shape{static_cast<u32>(threads), blocks > 0 ? static_cast<u32>(blocks) : 1};
    planner.consider(shape, workload_of(request, shape, plan.processors));
  };
  if (request.threads != 0) {
    consider(request.threads);
  } else {
    // The size that keeps most threads running, and the largest, which loses fewest if the tables displace blocks.
    int blocks = 0;
    int fullest = 0;
    check_cuda(cudaOccupancyMaxPotentialBlockSize(&blocks, &fullest, request.kernel, request.own_bytes),
               "size a block");
    const u32 unit = request.items != 0 ? 1 << item_group_bits : 1;
    for (const u32 threads : {fullest, kernel.maxThreadsPerBlock}) {
      if (threads >= unit) consider(threads / unit * unit);
    }
  }
  static_cast<launch_plan&>(plan) = planner.best();
  return plan;
}

template <class... Table>
struct planned_tables {
  launch_request request;
  device_plan plan;
  int options[sizeof...(Table) + 1];
};

/// A loop repeats its launches, so each thread keeps the last plan of each `Caller`.
template <class Caller, class... Table>
WARPTAB_HIDDEN planned_tables<Table...> plan_tables(const launch_request& request) {
  static thread_local planned_tables<Table...> last{{nullptr, 0, 0, 0, 0, 0, 0}, {}, {}};
  if (last.request == request) return last;

  staging_cost costs[table_set<Table...>::option_count + 1];
  staging_cost* next = costs;
  u32 shared_budget = no_shared_budget;
  [[maybe_unused]] const auto offer = [&](auto table) {
    const table_options options{next, table.option_count};
    for (int option = 0; option < table.option_count; ++option) *next++ = table.cost(option);
    if (table.may_use_shared && table.shared_budget < shared_budget) shared_budget = table.shared_budget;
    return options;
  };
  table_options tables[] = {offer(staging<Table>{})..., {}};
  constexpr int count = sizeof...(Table);
  last.plan = plan_on_device(request, tables, count, shared_budget);
  for (int table = 0; table != count; ++table) last.options[table] = tables[table].chosen;
  last.request = request;
  return last;
}

}  // namespace warptab::detail
