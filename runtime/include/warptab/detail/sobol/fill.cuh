// Fills a buffer on the GPU.
#pragma once

#include <warptab/detail/device.cuh>
#include <warptab/detail/sobol/fill_kernels.cuh>
#include <warptab/detail/sobol/generated.hpp>
#include <warptab/detail/sobol/staged_normals.hpp>

namespace warptab {
namespace detail {

/// Whether a converter takes so few instructions that only memory, or a small fill's latency, limits the speed.
template <class Converter>
inline constexpr bool is_cheap = false;
template <class T>
inline constexpr bool is_cheap<plain_converter<T, false>> = true;

/// Whether a staged converter is quickest with long tiles, even where memory is the limit. Distributions are.
template <class Converter>
inline constexpr bool takes_long_tiles = false;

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

template <class Table>
inline constexpr u32 fill_lanes = Table::warp_size < 32 ? Table::warp_size : 32;

template <class Converter, class Table>
WARPTAB_HIDDEN fill_traits traits_of_fill(const Table& table) {
  constexpr int shared_bytes = Converter::shared_bytes;
  const bool stages = shared_bytes != 0 && shared_bytes <= device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  return {fill_lanes<Table>, table.rules().shuffled, is_cheap<Converter>, stages, takes_long_tiles<Converter>};
}

template <class Converter, class Table, class T>
WARPTAB_HIDDEN void launch_fill(const Table& table, T* buffer, const fill_shape& shape, cudaStream_t stream) {
  const fill_device device{static_cast<u32>(device_attribute(cudaDevAttrMultiProcessorCount)),
                           static_cast<u64>(device_attribute(cudaDevAttrL2CacheSize))};
  const fill_launch<T> chosen = choose_fill(buffer, shape, traits_of_fill<Converter>(table), device);
  const auto start = [&](auto kernel, u64 shared_bytes, const auto&... arguments) {
    launch_kernel(kernel, {chosen.blocks, chosen.block_rows}, chosen.threads, shared_bytes, stream, arguments...);
  };
  // A kernel is compiled only for the tables and converters that can get it.
  if constexpr (may_be_shuffled<Table>()) {
    if (chosen.method == fill_method::shuffled) {
      return start(shuffled_fill_kernel<Converter, Table, T>, 0, table, buffer, shape, Converter::device_view());
    }
  }
  if constexpr (is_cheap<Converter>) {
    if (chosen.method == fill_method::aligned) {
      const auto first_index = static_cast<typename Table::index_type>(shape.first_index);
      return start(aligned_fill_kernel<Table, T>, 0, buffer, shape.stride, first_index, chosen.plan.tiles_across,
                   table);
    }
  } else if constexpr (Converter::shared_bytes != 0) {
    if (chosen.method == fill_method::staged) {
      const auto kernel = shape.point_major ? staged_fill_kernel<true, Converter, Table, T>
                                            : staged_fill_kernel<false, Converter, Table, T>;
      constexpr int shared_bytes = Converter::shared_bytes;
      if constexpr (shared_bytes > 48 * 1024) {
        check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
                   "reserve shared memory");
      }
      return start(kernel, shared_bytes, table, chosen.plan, Converter::device_view());
    }
  }
  start(shape.point_major ? fill_kernel<true, Converter, Table, T> : fill_kernel<false, Converter, Table, T>, 0, table,
        chosen.plan, Converter::device_view());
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
