// The kernels that fill a buffer. NVRTC can compile them too.
#pragma once

#include <warptab/detail/sobol/fill_launch.hpp>

namespace warptab::detail {

// A converter turns words into a buffer's values, by of(table, word). It is staged as a table of warptab::tables is.

/// The converter to words, uniforms and normals that need no shared memory.
template <class T, bool Normal>
struct plain_converter {
  struct view {};
  static constexpr u32 shared_bytes = 0;

  WARPTAB_HOST_DEVICE static view device_view() { return {}; }
  WARPTAB_HOST_DEVICE static plain_converter attach(view, unsigned char*, bool) { return {}; }

  template <class Table, class Word>
  WARPTAB_HOST_DEVICE T of(const Table& table, Word word) const {
    return converted<T, Normal>(table, word);
  }
};

template <class Converter>
using converter_view = decltype(Converter::device_view());

template <bool PointMajor, class Table, class T>
struct staged_fill {
  static constexpr bool memory_bound = is_memory_bound(PointMajor, sizeof(T));
  static constexpr u32 threads = staged_fill_threads(memory_bound);
  /// A third block hides the others' staging, if the registers allow it. Before sm_80, three would be too many threads.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  static constexpr u32 resident = memory_bound && sizeof(typename Table::index_type) == 4 ? 3 : 1;
#else
  static constexpr u32 resident = 1;
#endif
};

template <bool PointMajor, class Converter, class Table, class T>
WARPTAB_HIDDEN __global__ void __launch_bounds__(fill_threads)
    fill_kernel(const __grid_constant__ Table table, fill_plan<T> plan, converter_view<Converter> view) {
  const auto converter = Converter::attach(view, nullptr, false);
  fill_tiles<warp<Table::warp_size>, PointMajor>(table, plan, [&](auto word) { return converter.of(table, word); });
}

/// The grid has a row of blocks for each dimension, and a warp for each of that row's `tiles`.
template <class Table, class T>
WARPTAB_HIDDEN __global__ void __launch_bounds__(fill_threads)
    aligned_fill_kernel(T* buffer, u64 stride, typename Table::index_type first_index, u32 tiles,
                        const __grid_constant__ Table table) {
  using warp_type = warp<Table::warp_size>;
  const u32 tile = (blockIdx.x * blockDim.x + threadIdx.x) / warp_type::size;
  if (tile >= tiles) return;
  const u32 start = tile * aligned_length<T>(warp_type::size);
  fill_aligned_tile<warp_type>(table, blockIdx.y, first_index + start, buffer + blockIdx.y * stride + start,
                               [&](auto word) { return converted<T, false>(table, word); });
}

template <bool PointMajor, class Converter, class Table, class T>
WARPTAB_HIDDEN __global__ void __launch_bounds__((staged_fill<PointMajor, Table, T>::threads),
                                                 (staged_fill<PointMajor, Table, T>::resident))
    staged_fill_kernel(const __grid_constant__ Table table, fill_plan<T> plan, converter_view<Converter> view) {
  extern __shared__ __align__(16) unsigned char converter_memory[];
  Converter::copy_to_shared(view, converter_memory);
  thread_grid::sync_block();
  const auto staged = Converter::attach(view, converter_memory, true);
  constexpr bool overlap = !staged_fill<PointMajor, Table, T>::memory_bound;
  fill_tiles<warp<Table::warp_size>, PointMajor, overlap>(table, plan,
                                                          [&](auto word) { return staged.of(table, word); });
}

/// A shuffled stream has no steps from point to point, so each thread computes whole values.
template <class Converter, class Table, class T>
WARPTAB_HIDDEN __global__ void __launch_bounds__(fill_threads)
    shuffled_fill_kernel(const __grid_constant__ Table table, T* buffer, fill_shape shape,
                         converter_view<Converter> view) {
  const auto converter = Converter::attach(view, nullptr, false);
  const u64 row_length = shape.point_major ? shape.dimensions : shape.count;
  const u64 threads = u64{gridDim.x} * fill_threads;
  for (u64 i = u64{blockIdx.x} * fill_threads + threadIdx.x; i < shape.count * shape.dimensions; i += threads) {
    const u64 row = i / row_length;
    const u64 place = i % row_length;
    const auto dimension = static_cast<u32>(shape.point_major ? place : row);
    const auto word = shuffled_word(table, dimension, shape.first_index + (shape.point_major ? row : place));
    buffer[row * shape.stride + place] = converter.of(table, scrambled_word(table, dimension, word));
  }
}

template <class Real>
WARPTAB_HIDDEN __global__ void round_first_point_kernel(Real* buffer, fill_shape shape) {
  round_first_point(buffer, shape);
}

}  // namespace warptab::detail
