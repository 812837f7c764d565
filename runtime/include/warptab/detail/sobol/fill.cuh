// Fills a buffer on the GPU.
#pragma once

#include <warptab/detail/device.cuh>
#include <warptab/detail/sobol/fill_tiles.hpp>
#include <warptab/detail/sobol/generated.hpp>
#include <warptab/detail/sobol/staged_normals.hpp>

namespace warptab {
namespace detail {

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

/// Whether a converter takes so few instructions that only memory, or a small fill's latency, limits the speed.
template <class Converter>
inline constexpr bool is_cheap = false;
template <class T>
inline constexpr bool is_cheap<plain_converter<T, false>> = true;

/// Whether a staged converter is quickest with long tiles, even where memory is the limit. Distributions are.
template <class Converter>
inline constexpr bool takes_long_tiles = false;

inline constexpr u32 fill_threads = 256;

/// Where memory is the limit, short-lived blocks share it most evenly. Where arithmetic is, one block for each
/// multiprocessor stages the converter's table only once.
template <bool PointMajor, class Table, class T>
struct staged_fill {
  static constexpr bool memory_bound = !PointMajor && sizeof(T) == 4;
  static constexpr u32 threads = memory_bound ? 512 : 1024;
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

// A table as a fill reads it: always from global memory, since its lanes read different words.

template <class Data, int Dimensions, int WarpSize, bool Declared>
WARPTAB_HIDDEN auto for_fill(const placed_table<Data, Dimensions, WarpSize, Declared>& table, cudaStream_t) {
  if constexpr (table_facts<Data, Dimensions, WarpSize>::is_known) {
    return placed_table<Data, Dimensions, WarpSize, false>{};
  } else {
    return table.device_view();
  }
}

template <class Word>
WARPTAB_HIDDEN sobol_arrays<Word> for_fill(const sobol_arrays<Word>& table, cudaStream_t stream) {
  check_device_array(table.directions, 1, "the view's array of direction numbers", stream);
  if (table.shifts != nullptr) check_device_array(table.shifts, 1, "the view's array of shifts", stream);
  return table;
}

template <class Table, class Kind>
WARPTAB_HIDDEN auto for_fill(const rescrambled<Table, Kind>& table, cudaStream_t stream) {
  auto inner = for_fill(static_cast<const Table&>(table), stream);
  return rescrambled<decltype(inner), Kind>{inner, table.kind, table.seed};
}

/// What a fill's tiling depends on.
struct fill_size {
  u64 bytes;
  u32 multiprocessors;
  /// Whether the buffer is too large to stay in the GPU's second-level cache.
  bool streaming;

  /// A small fill's time is mostly latency, and copying a converter's table to shared memory would not pay.
  bool is_small() const { return bytes < u64{multiprocessors} * (128 << 10); }

  /// Long tiles spread the cost of finding their first point, but a small fill needs `warps` of them on each
  /// multiprocessor, and a large one is written fastest by warps that stay close together.
  u32 steps(u32 warps) const {
    const u64 each = bytes / (u64{multiprocessors} * warps * 512);
    return each < 1 ? 1 : each <= 16 ? static_cast<u32>(each) : 8;
  }
};

template <class Table>
inline constexpr u32 fill_lanes = Table::warp_size < 32 ? Table::warp_size : 32;

template <bool PointMajor, class Converter, class Table, class T>
WARPTAB_HIDDEN void launch_staged_fill(const Table& table, T* buffer, const fill_shape& shape, fill_size size,
                                       cudaStream_t stream) {
  using how = staged_fill<PointMajor, Table, T>;
  constexpr u32 warps = how::threads / fill_lanes<Table>;
  // Blocks that stay take long tiles, once there are enough to go round.
  const bool plenty =
      (!how::memory_bound || takes_long_tiles<Converter>)&&size.bytes / (32 * 512) >= 2 * warps * size.multiprocessors;
  fill_plan<T> plan = plan_fill(buffer, shape, fill_lanes<Table>, plenty ? 32 : 8);
  plan.streaming = size.streaming;
  const auto kernel = staged_fill_kernel<PointMajor, Converter, Table, T>;
  constexpr int shared_bytes = Converter::shared_bytes;
  if constexpr (shared_bytes > 48 * 1024) {
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
               "reserve shared memory");
  }
  launch_kernel(kernel, how::memory_bound ? (plan.tiles - 1) / warps + 1 : size.multiprocessors, how::threads,
                shared_bytes, stream, table, plan, Converter::device_view());
}

template <class Table, class T>
WARPTAB_HIDDEN void launch_aligned_fill(const Table& table, T* buffer, const fill_shape& shape, cudaStream_t stream) {
  const auto tiles = static_cast<u32>(shape.count / aligned_length<T>(fill_lanes<Table>));
  const u32 across = tiles * fill_lanes<Table>;
  const u32 threads = across < fill_threads ? across : fill_threads;
  launch_kernel(aligned_fill_kernel<Table, T>, {(across - 1) / threads + 1, shape.dimensions}, threads, 0, stream,
                buffer, shape.stride, static_cast<typename Table::index_type>(shape.first_index), tiles, table);
}

template <class Converter, class Table, class T>
WARPTAB_HIDDEN void launch_fill(const Table& table, T* buffer, const fill_shape& shape, cudaStream_t stream) {
  const fill_size size{shape.count * shape.dimensions * sizeof(T),
                       static_cast<u32>(device_attribute(cudaDevAttrMultiProcessorCount)),
                       shape.extent * sizeof(T) > static_cast<u64>(device_attribute(cudaDevAttrL2CacheSize))};
  if constexpr (may_be_shuffled<Table>()) {
    if (table.rules().shuffled) {
      return launch_kernel(shuffled_fill_kernel<Converter, Table, T>, 8 * size.multiprocessors, fill_threads, 0, stream,
                           table, buffer, shape, Converter::device_view());
    }
  }
  if constexpr (is_cheap<Converter>) {
    constexpr u32 most_grid_rows = 65535;
    if (size.is_small() && shape.dimensions <= most_grid_rows && has_aligned_tiles(buffer, shape, fill_lanes<Table>)) {
      return launch_aligned_fill(table, buffer, shape, stream);
    }
  } else if constexpr (Converter::shared_bytes != 0) {
    if (!size.is_small() && int{Converter::shared_bytes} <= device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)) {
      if (shape.point_major) return launch_staged_fill<true, Converter>(table, buffer, shape, size, stream);
      return launch_staged_fill<false, Converter>(table, buffer, shape, size, stream);
    }
  }
  fill_plan<T> plan = plan_fill(buffer, shape, fill_lanes<Table>, size.steps(is_cheap<Converter> ? 8 : 32));
  plan.streaming = size.streaming;
  constexpr u32 warps = fill_threads / fill_lanes<Table>;
  launch_kernel(shape.point_major ? fill_kernel<true, Converter, Table, T> : fill_kernel<false, Converter, Table, T>,
                (plan.tiles - 1) / warps + 1, fill_threads, 0, stream, table, plan, Converter::device_view());
}

/// A table that is in host memory overloads this.
template <class Converter, class Table, class T>
WARPTAB_HIDDEN void start_fill(const Table& table, T* buffer, const fill_shape& shape, cudaStream_t stream) {
  launch_fill<Converter>(for_fill(table, stream), buffer, shape, stream);
}

template <class Converter, class Table, class T>
WARPTAB_HIDDEN void checked_fill(const Table& table, T* buffer, range points, cudaStream_t stream,
                                 buffer_layout layout) {
  const fill_shape shape = checked_shape(table, points, layout, sizeof(T));
  if constexpr (is_cheap<Converter> && !is_real<T>) check_word_width(table.rules(), sizeof(T));
  if (shape.count == 0) return;
  check_device_array(buffer, shape.extent, "the buffer", stream);
  start_fill<Converter>(table, buffer, shape, stream);
  if constexpr (is_same<Converter, plain_converter<double, false>>) {
    if (has_float_point(table.rules(), shape)) {
      launch_kernel(round_first_point_kernel<T>, 1, 1, 0, stream, buffer, shape);
    }
  }
}

template <class Table>
constexpr bool may_read_normal_table() {
  if constexpr (Table::fixed_dimensions == 0) {
    return true;
  } else {
    return Table::descriptor::convention.normal == normal_method::table;
  }
}

}  // namespace detail

// Each fill writes the coordinates of `points` to device memory, at any alignment, and nothing between the rows of
// a stride. It returns at once, allocates nothing, and can be captured in a graph. Bad arguments, the lack of a GPU
// and a failed launch throw warptab::error before anything is written.

/// Uniform numbers, by the table's mapping.
template <class Table, class Real>
WARPTAB_HIDDEN void fill_uniform(const Table& table, Real* buffer, range points, cudaStream_t stream = nullptr,
                                 buffer_layout layout = {}) {
  if constexpr (detail::accepts_reals<Table, Real>()) {
    detail::checked_fill<detail::plain_converter<Real, false>>(table, buffer, points, stream, layout);
  }
}

/// Standard normal numbers, by the table's method.
template <class Table, class Real>
WARPTAB_HIDDEN void fill_normal(const Table& table, Real* buffer, range points, cudaStream_t stream = nullptr,
                                buffer_layout layout = {}) {
  if constexpr (detail::accepts_reals<Table, Real>()) {
    using converter =
        detail::conditional<detail::may_read_normal_table<Table>(), normals<Real>, detail::plain_converter<Real, true>>;
    detail::checked_fill<converter>(table, buffer, points, stream, layout);
  }
}

/// Words for a buffer of integers. For floats and doubles, normals if the table's `output` is, and else uniforms.
template <class Table, class T>
WARPTAB_HIDDEN void fill(const Table& table, T* buffer, range points, cudaStream_t stream = nullptr,
                         buffer_layout layout = {}) {
  if constexpr (!detail::accepts_values<Table, T>()) {
    return;
  } else if constexpr (!detail::is_real<T>) {
    detail::checked_fill<detail::plain_converter<T, false>>(table, buffer, points, stream, layout);
  } else if constexpr (Table::fixed_dimensions == 0) {
    if (detail::is_normal(table.rules().output)) return fill_normal(table, buffer, points, stream, layout);
    fill_uniform(table, buffer, points, stream, layout);
  } else if constexpr (detail::is_normal(Table::descriptor::convention.output)) {
    fill_normal(table, buffer, points, stream, layout);
  } else {
    fill_uniform(table, buffer, points, stream, layout);
  }
}

}  // namespace warptab
