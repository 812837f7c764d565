// Starts a kernel of your own that uses tables, and lays them out for its grid and for this GPU.
#pragma once

#include <warptab/tables.hpp>

#ifndef __CUDACC_RTC__
#include <warptab/detail/gpu.cuh>

namespace warptab {

/// What stands between <<< and >>>. Leave `grid` at 0 for as many blocks as the GPU runs at once; the kernel must then
/// loop over its work. Leave `block` at 0 for the size that suits the kernel and its tables.
struct launch_config {
  dim3 grid{0};
  dim3 block{0};
  /// The kernel's own dynamic shared memory. Staged tables come after it.
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

/// A whole configuration, whose `shared_bytes` include the tables', and the kernel's first argument.
template <class... Table>
struct prepared_launch : launch_config {
  warptab::tables<Table...> tables;
};

/// For a launch by other means, on the current device:
///   const auto p = warptab::prepare(kernel, {});
///   kernel<<<p.grid, p.block, p.shared_bytes, p.stream>>>(p.tables, ...);
template <class... Table, class... Parameters>
WARPTAB_HIDDEN prepared_launch<Table...> prepare(void (*kernel)(tables<Table...>, Parameters...),
                                                 launch_config config) {
  const auto count = [](dim3 size) { return u64{size.x} * size.y * size.z; };
  const auto address = reinterpret_cast<const void*>(kernel);
  const auto planned = detail::plan_tables<decltype(kernel), Table...>(
      {address, count(config.grid), count(config.block), config.shared_bytes, 0});
  const auto set = detail::table_set<Table...>::with(planned.options, static_cast<u32>(config.shared_bytes));
  if (config.block.x == 0) config.block = dim3(planned.plan.threads);
  if (config.grid.x == 0) config.grid = dim3(planned.plan.resident * planned.plan.processors);
  config.shared_bytes = set.dynamic_bytes();
  detail::allow_shared_memory(address, planned.plan, config.shared_bytes);
  return {config, tables<Table...>(set)};
}

/// Starts `kernel` with its tables and then `arguments`, and throws warptab::error if it cannot. Tables that do not
/// fit shared memory, or would not repay the copying, are read through the cache.
template <class... Table, class... Parameters>
WARPTAB_HIDDEN void launch(void (*kernel)(tables<Table...>, Parameters...), launch_config config,
                           detail::as_given<Parameters>... arguments) {
  const prepared_launch<Table...> whole = prepare(kernel, config);
  detail::launch_kernel(kernel, whole.grid, whole.block, whole.shared_bytes, whole.stream, whole.tables, arguments...);
}

}  // namespace warptab

#endif
