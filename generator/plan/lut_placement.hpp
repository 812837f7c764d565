// One way for a kernel to read a lookup table: a layout in a storage.
#pragma once

#include <memory>

#include "manifest/table_options.hpp"
#include "plan/lut_layouts.hpp"

namespace warptab::plan {

struct LutPlacement {
  Storage storage = Storage::global;
  std::shared_ptr<const LutData> data;
  lut::Staging staging;
  /// Empty outside shared memory.
  lut::StagedArrays staged;
  /// These are the runtime's; see lookup::layout_defaults.
  bool filtered = false;
  bool alternates = false;
  std::uint32_t group_words = 2;

  /// Whether both are read by the same compiled code, so that a launch can choose between them by its arguments.
  bool shares_code_with(const LutPlacement& other) const {
    return storage == other.storage && data->layout == other.data->layout && staging.turns == other.staging.turns &&
           staging.values == other.staging.values && alternates == other.alternates;
  }

  /// What lookups read through the L1 cache.
  std::uint64_t cached_bytes() const {
    if (storage == Storage::constant || storage == Storage::warp) return 0;
    if (storage != Storage::shared) return data->bytes;
    const lookup::array& values = data->arrays.front().array;
    return std::uint64_t{values.records - staged.records} * values.record_bytes();
  }
};

}  // namespace warptab::plan
