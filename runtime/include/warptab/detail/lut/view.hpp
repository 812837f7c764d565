// A table whose shape is known only at run time, as the command line and libwarptab see every table.
#pragma once

#include <warptab/detail/lut/lookup.hpp>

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

// The rest is host code.
#ifndef __CUDACC_RTC__

template <method Method, int Axes>
struct kind {
  static constexpr detail::lookup::method method = Method;
  static constexpr int axes = Axes;
};

template <method Method, int Axes = max_axes, class Run>
void with_axes(int axes, [[maybe_unused]] Run& run) {
  if constexpr (Axes == 0) {
    // The generator and every header refuse such a grid, so this shape is damaged.
    __builtin_trap();
  } else {
    if constexpr (is_supported(Method, Axes)) {
      if (axes == Axes) return run(kind<Method, Axes>{});
    }
    with_axes<Method, Axes - 1>(axes, run);
  }
}

// A method that this switch lacks stops the build.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"

/// Calls `run(kind<Method, Axes>{})` for a grid that is interpolated, so that a loop can be compiled for each kind.
template <class Run>
void with_kind(const grid& records, Run run) {
  switch (records.method) {
    case method::index:
      return with_axes<method::index, 0>(records.inputs, run);
    case method::nearest:
      return with_axes<method::nearest>(records.inputs, run);
    case method::previous:
      return with_axes<method::previous>(records.inputs, run);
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

#pragma GCC diagnostic pop

/// One output of a grid of some kind, or its derivative. See interpolator::combine.
template <class V, class Memory>
using combiner_of = V (*)(const grid& records, const Memory& memory, const position<V>* at, index_of<V> record,
                          u32 first, int by);

/// The steps for a grid that is data. They are calls, so that each is compiled once.
template <class V, class Memory, class ValueMemory = Memory>
struct called_steps {
  using memory_type = Memory;
  static constexpr int most_axes = max_axes;
  static constexpr bool has_one_pass = false;

  // NOLINTNEXTLINE(clang-diagnostic-missing-braces): the pointer may be in a base of the memory.
  called_steps(const grid& of, const void* data) : records(of), memory{data}, values{data} {
    with_kind(records, [&](auto which) { combiner = combine_as<decltype(which)>; });
  }

  int axes() const { return records.inputs; }
  int solved_axis() const { return records.solved_axis; }

  [[gnu::noinline, gnu::flatten]] position<V> locate(int input, index_of<V> member, V x, purpose wanted) const {
    const axis& along = records.axes[input];
    return locate_on(along, memory, x, {along.outside, wanted, needs_width(records)}, member);
  }

  V combine(const position<V>* at, index_of<V> record, u32 first, int by) const {
    return combiner(records, values, at, record, first, by);
  }

  template <class Kind>
  [[gnu::flatten]] static V combine_as(const grid& records, const ValueMemory& values, const position<V>* at,
                                       index_of<V> record, u32 first, int by) {
    return interpolator<V, Kind::axes, ValueMemory>{records, values, at}.template combine<Kind::method>(record, first,
                                                                                                        by);
  }

  const grid& records;
  /// The knots and indexes are read through the first, and the records through the second.
  Memory memory;
  ValueMemory values;
  combiner_of<V, ValueMemory> combiner = nullptr;
};

/// `interpolate`, for a grid that is data.
template <class V, class Steps>
[[gnu::noinline, gnu::flatten]] void evaluate_grid(const grid& records, const void* data, index_of<V> member,
                                                   const V* inputs, V* outputs, int by) {
  const Steps steps(records, data);
  grid_lookup<V, Steps>(steps, member, inputs).write(outputs, by);
}

/// One lookup in a table that is interpolated. V's lanes are doubles just if the shape says so.
template <class V, class Steps = called_steps<V, plain_memory>>
void evaluate(view table, index_of<V> member, const V* inputs, V* outputs, int by = no_derivative) {
  const auto on_grid = [&](const grid& records, const V* x, V* y, int wanted) {
    evaluate_grid<V, Steps>(records, table.data, member, x, y, wanted);
  };
  if (!table.shape->shaped) return on_grid(table.shape->main, inputs, outputs, by);
  through_shapers(*table.shape, inputs, outputs, by, on_grid, on_grid);
}

#endif

}  // namespace warptab::detail::lookup
