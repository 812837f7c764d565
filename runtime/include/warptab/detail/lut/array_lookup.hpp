// The body of the kernel that looks up an array, which holds the numbers of one point after another.
#pragma once

#include <warptab/tables.hpp>

namespace warptab::detail {

/// Memory reaches its speed only with 16 bytes a thread in flight.
WARPTAB_HOST_DEVICE constexpr int points_in_batch(u64 output_bytes) { return output_bytes < 16 ? 4 : 1; }

struct point_batches {
  u64 batches;
  /// The batches, and then each of the points that are left.
  u64 items;
};

/// Only arrays that are aligned for the widest loads have batches.
WARPTAB_HOST_DEVICE point_batches in_batches(u64 count, int batch_points, const void* inputs, const void* outputs,
                                             const void* members) {
  const u64 addresses = reinterpret_cast<u64>(inputs) | reinterpret_cast<u64>(outputs) | reinterpret_cast<u64>(members);
  const u64 batches = addresses % 16 == 0 ? count / batch_points : 0;
  return {batches, count - batches * (batch_points - 1)};
}

#ifdef __CUDACC__

/// The numbers of some consecutive points. Several points are aligned so that the widest loads can move them.
template <class T, int Points, int Numbers>
struct alignas(Points > 1 && Points * Numbers * sizeof(T) % 16 == 0 ? 16 : sizeof(T)) batch {
  T at[Points][Numbers];
};

/// A batch as the widest loads move it. They pass the L1 cache by, so that the table keeps it.
template <class Batch>
struct wide_parts {
  static constexpr u32 count = sizeof(Batch) / 16;
  uint4 at[count];
};

template <class Batch>
__device__ __forceinline__ Batch load_batch(const Batch* from) {
  if constexpr (alignof(Batch) == 16) {
    wide_parts<Batch> parts;
    WARPTAB_UNROLL
    for (u32 i = 0; i < parts.count; ++i) parts.at[i] = __ldcg(reinterpret_cast<const uint4*>(from) + i);
    return bit_cast<Batch>(parts);
  } else {
    return *from;
  }
}

template <class Batch>
__device__ __forceinline__ void store_batch(Batch* to, const Batch& numbers) {
  if constexpr (alignof(Batch) == 16) {
    const auto parts = bit_cast<wide_parts<Batch>>(numbers);
    WARPTAB_UNROLL
    for (u32 i = 0; i < parts.count; ++i) __stcs(reinterpret_cast<uint4*>(to) + i, parts.at[i]);
  } else {
    *to = numbers;
  }
}

/// An item is one batch of points, or else one of the points after the last batch.
template <class Table, bool MemberForEachPoint>
struct array_lookup {
  static constexpr int batch_points = points_in_batch(Table::outputs * sizeof(typename Table::value_type));

  const typename Table::input_type* inputs;
  typename Table::value_type* outputs;
  u64 batches;
  i64 member;
  const int* members;

  __device__ __forceinline__ void operator()(u64 item, const staged<Table>& table) const {
    if constexpr (batch_points > 1) {
      if (item < batches) return look_up<batch_points>(table, item);
    }
    look_up<1>(table, item + batches * (batch_points - 1));
  }

  template <int Points>
  __device__ __forceinline__ void look_up(const staged<Table>& table, u64 index) const {
    using In = batch<typename Table::input_type, Points, Table::inputs>;
    using Out = batch<typename Table::value_type, Points, Table::outputs>;
    const In x = load_batch(reinterpret_cast<const In*>(inputs) + index);
    batch<int, Points, 1> own{};
    if constexpr (MemberForEachPoint) own = load_batch(reinterpret_cast<const decltype(own)*>(members) + index);
    Out y;
    WARPTAB_UNROLL
    for (int point = 0; point < Points; ++point) {
      const conditional<MemberForEachPoint, int, i64> which = MemberForEachPoint ? own.at[point][0] : member;
      const auto found = table.at(which, x.at[point]);
      WARPTAB_UNROLL
      for (int output = 0; output < Table::outputs; ++output) y.at[point][output] = found[output];
    }
    store_batch(reinterpret_cast<Out*>(outputs) + index, y);
  }
};

#endif

}  // namespace warptab::detail
