// The limits of the current device, and a launch's plan for them.
#pragma once

#include <warptab/detail/device.cuh>
#include <warptab/detail/launch_grid.hpp>
#include <warptab/detail/table_set.hpp>

namespace warptab::detail {

/// If this is not 0, launches keep within that architecture's profile. Tests run a small GPU's paths on a large one so.
WARPTAB_HIDDEN inline int imitated_architecture = 0;

WARPTAB_HIDDEN inline gpu_profile current_gpu() {
  const int major = device_attribute(cudaDevAttrComputeCapabilityMajor);
  const gpu_profile gpu = profile_of(10 * major + device_attribute(cudaDevAttrComputeCapabilityMinor))
                              .with_limits(device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
                                           device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
                                           device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  const gpu_profile imitated = profile_of(imitated_architecture);
  return imitated_architecture != 0 && imitated.shared_bytes <= gpu.shared_bytes ? imitated : gpu;
}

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
    const block_shape shape = shape_on(gpu, threads, blocks);
    planner.consider(shape, workload_of(request.blocks, request.items, shape, plan.processors));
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
