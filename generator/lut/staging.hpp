// Places a table's arrays in a block's shared memory. The runtime's shared_memory.hpp explains the arrangement.
#pragma once

#include <cstdint>
#include <span>
#include <vector>
#include <warptab/detail/lut/form.hpp>

#include "lut/layout.hpp"

namespace warptab::lut {

/// What a block keeps, and how lanes keep out of each other's banks.
struct Staging {
  /// Copies of the values, the knots and the buckets.
  std::uint32_t copies = 1;
  std::uint32_t knot_copies = 1;
  std::uint32_t bucket_copies = 1;
  /// For the main values. Turns work in global memory too.
  std::uint32_t turns = 1;
  lookup::staged_values values = lookup::staged_values::all;

  bool operator==(const Staging&) const = default;
};

struct StagedArrays {
  /// By lookup::array::number.
  std::vector<lookup::staged_array> arrays;
  /// How many of the main values' records are among them.
  std::uint32_t records = 0;
  std::uint64_t bytes = 0;
};

/// A part of the values is as many as leave the whole within `room`.
StagedArrays stage(std::span<const NamedArray> arrays, const Staging& staging, std::uint64_t room);

}  // namespace warptab::lut
