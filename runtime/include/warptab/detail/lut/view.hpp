// A table whose shape is known only at run time, as the command line and libwarptab see every table.
#pragma once

#include <warptab/detail/lut/interpolate.hpp>

namespace warptab::detail::lookup {

/// Data that ordinary loads can reach. It serves CPU vectors too.
struct plain_memory {
  const void* data;

  template <class T, int N, class Index>
  WARPTAB_HOST_DEVICE auto read(const array& from, Index record, u32 first) const {
    using namespace exact;
    const T* numbers = reinterpret_cast<const T*>(static_cast<const char*>(data) + from.offset);
    return gather<N>(numbers + first, record * from.width);
  }

  template <class T, class Index>
  WARPTAB_HOST_DEVICE auto read_ends(const array& from, Index lower, Index upper, u32 k) const {
    return exact::record<exact::lanes_of<Index, T>, 2>{
        {read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }
};

/// Both pointers are to host memory.
struct view {
  const detail::lookup::shape* shape;
  const void* data;
};

template <method Method, int Axes>
struct kind {
  static constexpr detail::lookup::method method = Method;
  static constexpr int axes = Axes;
};

template <method Method, int Axes = max_axes, class Run>
WARPTAB_HOST_DEVICE void with_axes(int axes, [[maybe_unused]] Run& run) {
  if constexpr (Axes == 0) {
    // The generator and every header refuse such a grid, so this shape is damaged.
#ifdef __CUDA_ARCH__
    __trap();
#else
    __builtin_trap();
#endif
  } else {
    if constexpr (is_supported(Method, Axes)) {
      if (axes == Axes) return run(kind<Method, Axes>{});
    }
    with_axes<Method, Axes - 1>(axes, run);
  }
}

// A method that this switch lacks stops the build.
#ifndef __CUDACC_RTC__
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
#endif

/// Calls `run(kind<Method, Axes>{})` for a grid that is interpolated, so that a loop can be compiled for each kind.
template <class Run>
WARPTAB_HOST_DEVICE void with_kind(const grid& records, Run run) {
  switch (records.method) {
    case method::index:
      return with_axes<method::index, 0>(records.inputs, run);
    case method::nearest:
      return with_axes<method::nearest>(records.inputs, run);
    case method::linear:
      return with_axes<method::linear>(records.inputs, run);
    case method::simplex:
      return with_axes<method::simplex>(records.inputs, run);
    case method::hermite:
      return with_axes<method::hermite>(records.inputs, run);
    case method::polynomial:
      return with_axes<method::polynomial>(records.inputs, run);
  }
}

#ifndef __CUDACC_RTC__
#pragma GCC diagnostic pop
#endif

/// One lookup in a table that is interpolated. V's lanes are doubles just if the shape says so.
template <class V>
WARPTAB_HOST_DEVICE void evaluate(view table, index_of<V> member, const V* inputs, V* outputs, int by = no_derivative) {
  const plain_memory memory{table.data};
  const grid& records = table.shape->main;
  const auto main = [&](const V* x, V* y) {
    with_kind(records, [&](auto which) {
      interpolate<decltype(which)::method, decltype(which)::axes>(records, memory, member, x, y, by);
    });
  };
  if (table.shape->shaped) {
    through_shapers(*table.shape, memory, inputs, outputs, by, main);
  } else {
    main(inputs, outputs);
  }
}

}  // namespace warptab::detail::lookup
