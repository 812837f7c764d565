// Puts generated tables behind the C API. The file that `warptab generate --c-library` writes includes this.
#pragma once

#include <warptab/warptab.h>

#include <warptab/cpu.hpp>
#include <warptab/distribution.hpp>
#include <warptab/sobol/seeded_stream.hpp>

#ifdef __CUDACC__
#include <warptab/detail/device_of.cuh>
#include <warptab/detail/sobol/fill.cuh>
#include <warptab/lut/evaluate.cuh>
#endif

namespace warptab::detail {

/// A C caller's fill, checked.
struct fill_request {
  value_kind kind;
  void* buffer;
  range points;
  buffer_layout layout;
  randomisation chosen;
  /// The seeded_words that stand for the table, or null.
  const void* seeded = nullptr;
};

}  // namespace warptab::detail

/// A table has one of the four views. Its GPU functions are null in a build without CUDA.
struct warptab_table {
  const char* name;
  /// Its device array is the program's to fill, which a C caller cannot do.
  bool uploaded;
  const warptab::sobol_view<warptab::u32>& (*narrow_view)();
  const warptab::sobol_view<warptab::u64>& (*wide_view)();
  warptab::detail::lookup::view (*lookup_view)();
  warptab::detail::quantile::view (*law_view)();
  void (*draw_on_gpu)(const warptab::detail::fill_request& request, const warptab_table& law, void* stream);
  void (*fill_on_gpu)(const warptab::detail::fill_request& request, void* stream);
  void (*evaluate_on_gpu)(const warptab::detail::lookup::point_arrays& arrays, void* stream);
};

namespace warptab::detail {

/// `tables` ends with an entry that has no name.
WARPTAB_HIDDEN warptab_status find_table(const warptab_table* tables, const char* name, const warptab_table** found);

#ifdef __CUDACC__

template <class Table>
WARPTAB_HIDDEN void fill_as_requested(const Table& table, const fill_request& request, cudaStream_t stream) {
  const auto [kind, buffer, points, layout, chosen, seeded] = request;
  switch (kind) {
    case value_kind::word32:
      return fill(table, static_cast<u32*>(buffer), points, stream, layout);
    case value_kind::word64:
      return fill(table, static_cast<u64*>(buffer), points, stream, layout);
    case value_kind::uniform_float:
      return fill_uniform(table, static_cast<float*>(buffer), points, stream, layout);
    case value_kind::uniform_double:
      return fill_uniform(table, static_cast<double*>(buffer), points, stream, layout);
    case value_kind::normal_float:
      return fill_normal(table, static_cast<float*>(buffer), points, stream, layout);
    case value_kind::normal_double:
      return fill_normal(table, static_cast<double*>(buffer), points, stream, layout);
  }
}

/// Calls `use` with the table as the request scrambles it, on the device that holds the buffer.
template <class Table, class Use>
WARPTAB_HIDDEN void with_requested_table(const fill_request& request, const Use& use) {
  const device_of owner(request.buffer);
  // No other table can have been seeded, and these kernels take long to compile.
  if constexpr (is_like_scipy(Table::descriptor::convention)) {
    using seeded = seeded_words<typename Table::word_type>;
    if (request.seeded != nullptr) return use(seeded_table<Table>{*static_cast<const seeded*>(request.seeded)});
  }
  use(Table::scrambled(request.chosen.kind, request.chosen.seed));
}

template <class Table>
WARPTAB_HIDDEN void fill_from_c(const fill_request& request, void* stream) {
  with_requested_table<Table>(
      request, [&](const auto& table) { fill_as_requested(table, request, static_cast<cudaStream_t>(stream)); });
}

/// Returns false if `law` is another than `Law`.
template <class Table, class Law>
WARPTAB_HIDDEN bool draw_if_law(const fill_request& request, const warptab_table& law, void* stream) {
  if (law.law_view != Law::host_view) return false;
  with_requested_table<Table>(request, [&](const auto& table) {
    fill_draws(table, Law{}, static_cast<typename Law::value_type*>(request.buffer), request.points,
               static_cast<cudaStream_t>(stream), request.layout);
  });
  return true;
}

template <class Table, class... Law>
WARPTAB_HIDDEN void draw_from_c([[maybe_unused]] const fill_request& request, const warptab_table& law,
                                [[maybe_unused]] void* stream) {
  if ((draw_if_law<Table, Law>(request, law, stream) || ...)) return;
  throw error(status::invalid_argument, "%s is from another library than the Sobol table", law.name);
}

template <class Law>
WARPTAB_HIDDEN void quantiles_from_c(const lookup::point_arrays& arrays, void* stream) {
  using real = typename Law::value_type;
  const device_of owner(arrays.outputs);
  quantiles(Law{}, static_cast<const real*>(arrays.inputs), static_cast<real*>(arrays.outputs), arrays.count,
            static_cast<cudaStream_t>(stream));
}

template <class Table>
WARPTAB_HIDDEN void evaluate_from_c(const lookup::point_arrays& arrays, void* handle) {
  const device_of owner(arrays.outputs);
  const auto stream = static_cast<cudaStream_t>(handle);
  if constexpr (!detail::lookup::is_indexed<Table>) {
    if (arrays.gradients != nullptr) return evaluate_arrays<Table, false, true>(arrays, stream);
  }
  if constexpr (detail::lookup::is_family<Table>) {
    if (arrays.members != nullptr) return evaluate_arrays<Table, true, false>(arrays, stream);
  }
  evaluate_arrays<Table, false, false>(arrays, stream);
}

#endif

template <class Table>
const sobol_view<typename Table::word_type>& sobol_view_of() {
  static_assert(std::is_empty_v<Table>);
  return view_of(Table{});
}

/// `Law` is each distribution of the library.
template <class Table, bool Uploaded, class... Law>
constexpr warptab_table sobol_entry(const char* name) {
  warptab_table entry{};
  entry.name = name;
  entry.uploaded = Uploaded;
  if constexpr (sizeof(typename Table::word_type) == 4) {
    entry.narrow_view = sobol_view_of<Table>;
  } else {
    entry.wide_view = sobol_view_of<Table>;
  }
#ifdef __CUDACC__
  if constexpr (!Uploaded) {
    entry.fill_on_gpu = fill_from_c<Table>;
    entry.draw_on_gpu = draw_from_c<Table, Law...>;
  }
#endif
  return entry;
}

template <class Table>
detail::lookup::view lookup_view_of() {
  return Table::host_view();
}

template <class Table, bool Uploaded>
constexpr warptab_table lut_entry(const char* name) {
  warptab_table entry{};
  entry.name = name;
  entry.uploaded = Uploaded;
  entry.lookup_view = lookup_view_of<Table>;
#ifdef __CUDACC__
  if constexpr (!Uploaded) entry.evaluate_on_gpu = evaluate_from_c<Table>;
#endif
  return entry;
}

template <class Law>
constexpr warptab_table law_entry(const char* name) {
  warptab_table entry{};
  entry.name = name;
  entry.law_view = Law::host_view;
#ifdef __CUDACC__
  entry.evaluate_on_gpu = quantiles_from_c<Law>;
#endif
  return entry;
}

}  // namespace warptab::detail
