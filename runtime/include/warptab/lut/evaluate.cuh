// Looks up whole arrays of inputs on the GPU.
#pragma once

#include <warptab/detail/lut/arrays.hpp>
#include <warptab/detail/lut/table.hpp>
#include <warptab/for_each.hpp>

namespace warptab {
namespace detail {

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
template <class Table>
struct array_lookup {
  /// Memory reaches its speed only with 16 bytes a thread in flight.
  static constexpr int batch_points = Table::outputs * sizeof(typename Table::value_type) < 16 ? 4 : 1;

  const typename Table::input_type* inputs;
  typename Table::value_type* outputs;
  u64 batches;
  i64 member;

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
    Out y;
    WARPTAB_UNROLL
    for (int point = 0; point < Points; ++point) {
      const auto found = table.at(member, x.at[point]);
      WARPTAB_UNROLL
      for (int output = 0; output < Table::outputs; ++output) y.at[point][output] = found[output];
    }
    store_batch(reinterpret_cast<Out*>(outputs) + index, y);
  }
};

}  // namespace detail

/// Looks up `count` points, asynchronously. Both arrays are in device memory, and hold the numbers of one point
/// after another. They may be the same array if a point has as many outputs as inputs. Throws warptab::error for a
/// pointer that the GPU cannot use, or a member that the family lacks.
template <class Table>
WARPTAB_HIDDEN void evaluate(Table /*table*/, const typename Table::input_type* inputs,
                             typename Table::value_type* outputs, u64 count, cudaStream_t stream = nullptr,
                             i64 member = Table::first_member) {
  detail::lookup::check_arrays(*Table::host_view().shape, inputs, outputs, count, member);
  if (count == 0) return;
  detail::check_device_array(inputs, count * Table::inputs, "inputs", stream);
  detail::check_device_array(outputs, count * Table::outputs, "outputs", stream);
  using body = detail::array_lookup<Table>;
  const bool aligned = (reinterpret_cast<u64>(inputs) | reinterpret_cast<u64>(outputs)) % 16 == 0;
  const u64 batches = aligned ? count / body::batch_points : 0;
  for_each<Table>(count - batches * (body::batch_points - 1), stream, body{inputs, outputs, batches, member});
}

}  // namespace warptab
