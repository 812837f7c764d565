// Looks up whole arrays of inputs on the GPU.
#pragma once

#include <warptab/detail/lut/arrays.hpp>
#include <warptab/detail/lut/table.hpp>
#include <warptab/launch.cuh>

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

/// Looks up the points from `first` to `last`, each thread taking `Points` at a time.
template <int Points, class Accessor>
__device__ __forceinline__ void evaluate_batches(const Accessor& table, const typename Accessor::input_type* inputs,
                                                 typename Accessor::value_type* outputs, u64 first, u64 last,
                                                 i64 member) {
  using In = batch<typename Accessor::input_type, Points, Accessor::inputs>;
  using Out = batch<typename Accessor::value_type, Points, Accessor::outputs>;
  const u64 threads = u64{gridDim.x} * blockDim.x;
  for (u64 i = first / Points + u64{blockIdx.x} * blockDim.x + threadIdx.x; i < last / Points; i += threads) {
    const In x = load_batch(reinterpret_cast<const In*>(inputs) + i);
    Out y;
    WARPTAB_UNROLL
    for (int point = 0; point < Points; ++point) {
      const auto found = table.at(member, x.at[point]);
      WARPTAB_UNROLL
      for (int output = 0; output < Accessor::outputs; ++output) y.at[point][output] = found[output];
    }
    store_batch(reinterpret_cast<Out*>(outputs) + i, y);
  }
}

template <class Table>
__global__ void evaluate_kernel(tables<Table> held, const typename Table::input_type* inputs,
                                typename Table::value_type* outputs, u64 count, i64 member) {
  const auto [table] = held.stage();
  // Memory reaches its speed only with 16 bytes a thread in flight.
  constexpr int points = Table::outputs * sizeof(*outputs) < 16 ? 4 : 1;
  const bool aligned = (reinterpret_cast<u64>(inputs) | reinterpret_cast<u64>(outputs)) % 16 == 0;
  const u64 batched = aligned && points > 1 ? count / points * points : 0;
  if constexpr (points > 1) evaluate_batches<points>(table, inputs, outputs, 0, batched, member);
  evaluate_batches<1>(table, inputs, outputs, batched, count, member);
}

}  // namespace detail

/// Looks up `count` points, asynchronously. Both arrays are in device memory, and hold the numbers of one point
/// after another. They may be the same array if a point has as many outputs as inputs. Throws warptab::error for a
/// pointer that the GPU cannot use, or a member that the family lacks.
template <class Table>
void evaluate(Table /*table*/, const typename Table::input_type* inputs, typename Table::value_type* outputs, u64 count,
              cudaStream_t stream = nullptr, i64 member = Table::first_member) {
  detail::lookup::check_arrays(*Table::host_view().shape, inputs, outputs, count, member);
  if (count == 0) return;
  detail::check_device_array(inputs, count * Table::inputs, "inputs", stream);
  detail::check_device_array(outputs, count * Table::outputs, "outputs", stream);
  const auto kernel = detail::evaluate_kernel<Table>;
  launch_config config = detail::completed(reinterpret_cast<const void*>(kernel), {}, tables<Table>::shared_bytes,
                                           tables<Table>::cached_bytes);
  // Every block stages the table, so a short array gets no more blocks than it has work for.
  const u64 useful = (count - 1) / (4 * config.block.x) + 1;
  if (useful < config.grid.x) config.grid.x = static_cast<u32>(useful);
  detail::launch_kernel(kernel, config.grid, config.block, config.shared_bytes, stream, tables<Table>::on_device(),
                        inputs, outputs, count, member);
}

}  // namespace warptab
