// The kernel of warptab::for_each, and its launch.
#pragma once

#include <warptab/detail/gpu.cuh>

namespace warptab::detail {

template <bool Usual, class Set, class Body>
WARPTAB_HIDDEN __global__ void for_each_kernel(Set set, u64 count, item_order order, Body body) {
  const auto objects = set.template stage<Usual>();
  for_own_items(count, order, body, objects);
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
  const item_grid grid = grid_for_items(count, plan, plan.processors);
  launch_kernel(kernel, grid.blocks, grid.threads, set.dynamic_bytes(), stream, set, count, grid.order, body);
}

}  // namespace warptab::detail
