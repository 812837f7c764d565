// Starts a kernel that uses tables, and gives it their views, textures and shared memory.
#pragma once

#include <warptab/tables.hpp>

#ifndef __CUDACC_RTC__
#include <warptab/detail/device.cuh>

namespace warptab {

/// What stands between <<< and >>>. Leave `grid` at 0 for as many blocks as the GPU runs at once, which stages the
/// tables least often, and `block` at 0 for the size that keeps most threads running.
struct launch_config {
  dim3 grid{0};
  dim3 block{0};
  /// The kernel's own dynamic shared memory. Staged tables come after it.
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

namespace detail {

/// The cache is what a multiprocessor does not give to shared memory, and CUDA gives that to as many blocks as it can.
/// A table that no longer fits the cache is several times as slow, so this asks for room even at the cost of a block.
inline void leave_room_in_cache(const void* kernel, dim3 block, u64 shared_bytes, u64 cached_bytes) {
  const u64 threads = u64{block.x} * block.y * block.z;
  const u64 blocks = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / (threads == 0 ? 1024 : threads);
  const u64 most = device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  // Beyond `most` the cache has about 28 KiB of its own, and CUDA rounds the share up by as much as 32.
  if (cached_bytes <= 24 << 10 || cached_bytes > most / 2) return;
  const u64 room = most - cached_bytes - (8 << 10);
  if (blocks * shared_bytes <= room) return;
  const auto percent = static_cast<int>(100 * room / most);
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, percent),
             "leave room in the cache");
}

/// Fills in a configuration's zeros, and lets the kernel have its shared memory and the tables'.
inline launch_config completed(const void* kernel, launch_config config, size_t table_bytes, u64 cached_bytes = 0) {
  if (table_bytes != 0) config.shared_bytes = (config.shared_bytes + 15) / 16 * 16 + table_bytes;
  if (config.shared_bytes != 0) {
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel), "inspect a kernel");
    const size_t needed = config.shared_bytes + attributes.sharedSizeBytes;
    const size_t most = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    if (needed > most) {
      throw error(status::invalid_argument,
                  "the kernel needs %zu bytes of shared memory, %zu of them for its tables, but this GPU gives a block "
                  "%zu; lower shared_budget",
                  needed, table_bytes, most);
    }
    if (static_cast<int>(config.shared_bytes) > attributes.maxDynamicSharedSizeBytes) {
      // Every thread sets the same limit, so none lowers it under another's launch.
      const auto limit = static_cast<int>(most - attributes.sharedSizeBytes);
      check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limit),
                 "reserve shared memory");
    }
    if (cached_bytes != 0 && attributes.preferredShmemCarveout < 0) {
      leave_room_in_cache(kernel, config.block, needed, cached_bytes);
    }
  }
  int blocks = 0;
  if (config.block.x == 0) {
    int threads = 0;
    check_cuda(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel, config.shared_bytes), "size a block");
    config.block = dim3(threads);
  }
  if (config.grid.x == 0) {
    const auto threads = static_cast<int>(config.block.x * config.block.y * config.block.z);
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, config.shared_bytes),
               "size a grid");
    config.grid = dim3((blocks > 0 ? blocks : 1) * device_attribute(cudaDevAttrMultiProcessorCount));
  }
  return config;
}

}  // namespace detail

/// Starts `kernel` with its tables and then `arguments`, and throws warptab::error if it cannot.
template <class... Table, class... Parameters>
void launch(void (*kernel)(tables<Table...>, Parameters...), launch_config config,
            detail::as_given<Parameters>... arguments) {
  using Tables = tables<Table...>;
  const launch_config whole =
      detail::completed(reinterpret_cast<const void*>(kernel), config, Tables::shared_bytes, Tables::cached_bytes);
  detail::launch_kernel(kernel, whole.grid, whole.block, whole.shared_bytes, whole.stream,
                        Tables::on_device(static_cast<u32>(config.shared_bytes)), arguments...);
}

}  // namespace warptab

#endif
