// All that a generated lookup table needs.
#pragma once

#include <warptab/detail/lut/table.hpp>
#include <warptab/for_each.hpp>

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include <warptab/launch.cuh>
#include <warptab/lut/evaluate.cuh>
#endif

namespace warptab {

/// A lookup table of any size, to be passed by value to any kernel or captured by a device lambda. It is called as the
/// table is, and reads through the cache.
template <class Table>
using device_table = detail::lookup::placed_table<typename Table::lookup_plan, detail::lookup::forms<>>;

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
/// The table on the current device.
template <class Table>
WARPTAB_HIDDEN device_table<Table> on_device() {
  namespace lookup = detail::lookup;
  using direct = typename Table::lookup_plan::direct;
  return device_table<Table>(
      lookup::chosen_source<direct>{lookup::global_memory<direct>(lookup::handles_of<direct>())});
}
#endif

}  // namespace warptab
