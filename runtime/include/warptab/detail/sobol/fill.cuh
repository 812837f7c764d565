// Fills a buffer on the GPU.
#pragma once

#include <warptab/detail/device.cuh>
#include <warptab/detail/sobol/fill_tiles.hpp>
#include <warptab/detail/sobol/generated.hpp>
#include <warptab/detail/sobol/staged_normals.hpp>

namespace warptab {
namespace detail {

inline constexpr u32 fill_threads = 256;

/// Where memory is the limit, short-lived blocks share it most evenly. Where arithmetic is, one block for each
/// multiprocessor stages the normal's table only once.
template <bool PointMajor, class Table, class Real>
struct staged_fill {
  static constexpr bool memory_bound = !PointMajor && sizeof(Real) == 4;
  static constexpr u32 threads = memory_bound ? 512 : 1024;
  /// A third block hides the others' staging, if the registers allow it.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  static constexpr u32 resident = memory_bound && sizeof(typename Table::index_type) == 4 ? 3 : 1;
#else
  static constexpr u32 resident = 1;
#endif
};

template <bool PointMajor, bool Normal, class Table, class T>
__global__ void __launch_bounds__(fill_threads) fill_kernel(const __grid_constant__ Table table, fill_plan<T> plan) {
  fill_tiles<warp<Table::warp_size>, PointMajor>(table, plan,
                                                 [&](auto word) { return converted<T, Normal>(table, word); });
}

/// The grid has a row of blocks for each dimension, and a warp for each of that row's `tiles`.
template <class Table, class T>
__global__ void __launch_bounds__(fill_threads)
    aligned_fill_kernel(T* buffer, u64 stride, typename Table::index_type first_index, u32 tiles,
                        const __grid_constant__ Table table) {
  using warp_type = warp<Table::warp_size>;
  const u32 tile = (blockIdx.x * blockDim.x + threadIdx.x) / warp_type::size;
  if (tile >= tiles) return;
  const u32 start = tile * aligned_length<T>(warp_type::size);
  fill_aligned_tile<warp_type>(table, blockIdx.y, first_index + start, buffer + blockIdx.y * stride + start,
                               [&](auto word) { return converted<T, false>(table, word); });
}

template <bool PointMajor, class Table, class Real>
__global__ void __launch_bounds__((staged_fill<PointMajor, Table, Real>::threads),
                                  (staged_fill<PointMajor, Table, Real>::resident))
    staged_fill_kernel(const __grid_constant__ Table table, fill_plan<Real> plan) {
  extern __shared__ __align__(16) unsigned char normal_memory[];
  normals<Real>::copy_to_shared({}, normal_memory);
  thread_grid::sync_block();
  const auto staged = normals<Real>::attach({}, normal_memory);
  constexpr bool overlap = !staged_fill<PointMajor, Table, Real>::memory_bound;
  fill_tiles<warp<Table::warp_size>, PointMajor, overlap>(table, plan,
                                                          [&](auto word) { return staged.of(table, word); });
}

template <class Real>
__global__ void round_first_point_kernel(Real* buffer, fill_shape shape) {
  round_first_point(buffer, shape);
}

// A table as a fill reads it: always from global memory, since its lanes read different words.

template <class Data, int Dimensions, int WarpSize, bool Declared>
auto for_fill(const placed_table<Data, Dimensions, WarpSize, Declared>& table, cudaStream_t) {
  if constexpr (table_facts<Data, Dimensions, WarpSize>::is_known) {
    return placed_table<Data, Dimensions, WarpSize, false>{};
  } else {
    return table.device_view();
  }
}

template <class Word>
sobol_arrays<Word> for_fill(const sobol_arrays<Word>& table, cudaStream_t stream) {
  check_device_array(table.directions, 1, "the view's array of direction numbers", stream);
  if (table.shifts != nullptr) check_device_array(table.shifts, 1, "the view's array of shifts", stream);
  return table;
}

template <class Table, class Kind>
auto for_fill(const rescrambled<Table, Kind>& table, cudaStream_t stream) {
  auto inner = for_fill(static_cast<const Table&>(table), stream);
  return rescrambled<decltype(inner), Kind>{inner, table.kind, table.seed};
}

/// Long tiles spread the cost of finding their first point, but a small fill needs `warps` of them to use the GPU,
/// and a large one is written fastest by warps that stay close together.
inline u32 fill_steps(u64 bytes, u32 warps) {
  const u64 steps = bytes / (u64{warps} * 512);
  return steps < 1 ? 1 : steps <= 16 ? static_cast<u32>(steps) : 8;
}

/// Copying the normal's table into shared memory pays from about this many bytes of output.
inline constexpr u64 least_staged_bytes = 16 << 20;

template <class Table>
inline constexpr u32 fill_lanes = Table::warp_size < 32 ? Table::warp_size : 32;

template <bool PointMajor, class Table, class Real>
void launch_staged_fill(const Table& table, Real* buffer, const fill_shape& shape, cudaStream_t stream) {
  using how = staged_fill<PointMajor, Table, Real>;
  constexpr u32 warps = how::threads / fill_lanes<Table>;
  const u32 processors = how::memory_bound ? 0 : device_attribute(cudaDevAttrMultiProcessorCount);
  // Blocks that stay take long tiles, once there are enough to go round.
  const bool plenty =
      !how::memory_bound && shape.count * shape.dimensions * sizeof(Real) / (32 * 512) >= 2 * warps * processors;
  const fill_plan<Real> plan = plan_fill(buffer, shape, fill_lanes<Table>, plenty ? 32 : 8);
  const auto kernel = staged_fill_kernel<PointMajor, Table, Real>;
  constexpr int shared_bytes = normals<Real>::shared_bytes;
  if constexpr (shared_bytes > 48 * 1024) {
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
               "reserve shared memory");
  }
  launch_kernel(kernel, how::memory_bound ? (plan.tiles - 1) / warps + 1 : processors, how::threads, shared_bytes,
                stream, table, plan);
}

/// Below this size a fill's time is mostly latency. It also keeps the grid's height under 65536, at any warp size.
inline constexpr u64 small_fill_bytes = 16 << 20;

template <class Table, class T>
void launch_aligned_fill(const Table& table, T* buffer, const fill_shape& shape, cudaStream_t stream) {
  const auto tiles = static_cast<u32>(shape.count / aligned_length<T>(fill_lanes<Table>));
  const u32 across = tiles * fill_lanes<Table>;
  const u32 threads = across < fill_threads ? across : fill_threads;
  launch_kernel(aligned_fill_kernel<Table, T>, {(across - 1) / threads + 1, shape.dimensions}, threads, 0, stream,
                buffer, shape.stride, static_cast<typename Table::index_type>(shape.first_index), tiles, table);
}

template <class Table>
constexpr bool may_read_normal_table() {
  if constexpr (Table::fixed_dimensions == 0) {
    return true;
  } else {
    return Table::descriptor::convention.normal == normal_method::table;
  }
}

template <bool Normal, class Table, class T>
void launch_fill(const Table& table, T* buffer, const fill_shape& shape, cudaStream_t stream) {
  const u64 bytes = shape.count * shape.dimensions * sizeof(T);
  if constexpr (!Normal) {
    if (bytes < small_fill_bytes && has_aligned_tiles(buffer, shape, fill_lanes<Table>)) {
      return launch_aligned_fill(table, buffer, shape, stream);
    }
  } else if constexpr (may_read_normal_table<Table>()) {
    if (table.rules().normal == normal_method::table && bytes >= least_staged_bytes &&
        int{normals<T>::shared_bytes} <= device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)) {
      if (shape.point_major) return launch_staged_fill<true>(table, buffer, shape, stream);
      return launch_staged_fill<false>(table, buffer, shape, stream);
    }
  }
  const fill_plan<T> plan = plan_fill(buffer, shape, fill_lanes<Table>, fill_steps(bytes, Normal ? 4096 : 1024));
  launch_kernel(shape.point_major ? fill_kernel<true, Normal, Table, T> : fill_kernel<false, Normal, Table, T>,
                (plan.tiles - 1) / (fill_threads / fill_lanes<Table>)+1, fill_threads, 0, stream, table, plan);
}

template <class T>
inline constexpr bool is_real = is_same<T, float> || is_same<T, double>;

template <bool Normal, class Table, class T>
void checked_fill(const Table& table, T* buffer, range points, cudaStream_t stream, buffer_layout layout) {
  const fill_shape shape = checked_shape(table, points, layout, sizeof(T));
  if constexpr (!is_real<T>) check_word_width(table.rules(), sizeof(T));
  if (shape.count == 0) return;
  check_device_array(buffer, shape.extent, "the buffer", stream);
  launch_fill<Normal>(for_fill(table, stream), buffer, shape, stream);
  if constexpr (!Normal && is_same<T, double>) {
    if (has_float_point(table.rules(), shape))
      launch_kernel(round_first_point_kernel<T>, 1, 1, 0, stream, buffer, shape);
  }
}

}  // namespace detail

// Each fill writes the coordinates of `points` to device memory, at any alignment, and nothing between the rows of
// a stride. It returns at once, allocates nothing, and can be captured in a graph. Bad arguments, the lack of a GPU
// and a failed launch throw warptab::error before anything is written.

/// Uniform numbers, by the table's mapping.
template <class Table, class Real>
void fill_uniform(const Table& table, Real* buffer, range points, cudaStream_t stream = nullptr,
                  buffer_layout layout = {}) {
  static_assert(detail::is_real<Real>, "the buffer holds float or double");
  detail::checked_fill<false>(table, buffer, points, stream, layout);
}

/// Standard normal numbers, by the table's method.
template <class Table, class Real>
void fill_normal(const Table& table, Real* buffer, range points, cudaStream_t stream = nullptr,
                 buffer_layout layout = {}) {
  static_assert(detail::is_real<Real>, "the buffer holds float or double");
  detail::checked_fill<true>(table, buffer, points, stream, layout);
}

/// Words for a buffer of integers. For floats and doubles, normals if the table's `output` is, and else uniforms.
template <class Table, class T>
void fill(const Table& table, T* buffer, range points, cudaStream_t stream = nullptr, buffer_layout layout = {}) {
  static_assert(detail::is_real<T> || detail::is_same<T, u32> || detail::is_same<T, unsigned long> ||
                    detail::is_same<T, unsigned long long>,
                "the buffer holds float, double, or unsigned words of 32 or 64 bits");
  if constexpr (!detail::is_real<T>) {
    detail::checked_fill<false>(table, buffer, points, stream, layout);
  } else if constexpr (Table::fixed_dimensions != 0) {
    detail::checked_fill<detail::is_normal(Table::descriptor::convention.output)>(table, buffer, points, stream,
                                                                                  layout);
  } else if (detail::is_normal(table.rules().output)) {
    fill_normal(table, buffer, points, stream, layout);
  } else {
    fill_uniform(table, buffer, points, stream, layout);
  }
}

}  // namespace warptab
