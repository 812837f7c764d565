// The keys at the top of a manifest, which hold for all of its tables.
#pragma once

#include "manifest/option.hpp"

namespace warptab {

enum class WarpSize { lanes4 = 4, lanes8 = 8, lanes16 = 16, lanes32 = 32, lanes64 = 64 };

template <>
inline constexpr auto enum_names<WarpSize> = std::to_array<Named<WarpSize>>({
    {WarpSize::lanes4, "4"},
    {WarpSize::lanes8, "8"},
    {WarpSize::lanes16, "16"},
    {WarpSize::lanes32, "32"},
    {WarpSize::lanes64, "64"},
});

}  // namespace warptab

namespace warptab::manifest {

struct TopOptions : Options {
  explicit TopOptions(Location where = {});

  Option<KeyValue> name_space{*this, "namespace",
                              "C++ namespace of the generated code; default: the manifest's file name"};
  Option<WarpSize> warp_size{*this, "warp_size", "default warp size of the generated templates", WarpSize::lanes32};
  Option<Bytes> constant_budget{*this, "constant_budget", "constant memory for all tables", Bytes{64 << 10},
                                Range{0, 64 << 10}};
  Option<Bytes> shared_budget{*this, "shared_budget",
                              "most shared memory for the tables of one kernel; default: what the GPU has"};
  Option<Bytes> inline_limit{
      *this, "inline_limit",
      "most data that one table keeps in its header; default: 128 KiB, or 512 KiB for a lookup table"};
};

}  // namespace warptab::manifest
