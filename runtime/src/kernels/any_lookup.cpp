// Array lookups in a table of any shape.
//
// Locating an input and reading a record are calls here, so that all the interpolants together stay small.
#include "kernels/rows.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

struct called_memory {
  lookup::plain_memory plain;

  template <class T, int N>
  [[gnu::noinline]] exact::record<lanes<T>, N> read(const lookup::array& from, lanes<u32> record, u32 first) const {
    if constexpr (detail::is_same<T, float>) {
      if (from.type != lookup::scalar::f32) {
        exact::record<lanes<float>, N> reals;
        for (int k = 0; k < N; ++k) reals.at[k] = read_as_float(from, record, first + k);
        return reals;
      }
    }
    return plain.read<T, N>(from, record, first);
  }

  template <class T>
  exact::record<lanes<T>, 2> read_ends(const lookup::array& from, lanes<u32> lower, lanes<u32> upper, u32 k) const {
    return {{read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }

  [[gnu::noinline, gnu::flatten]] lanes<float> read_as_float(const lookup::array& from, lanes<u32> record,
                                                             u32 k) const {
    const auto read_twice = [&](auto stored) {
      return plain.read_ends<typename decltype(stored)::type>(from, record, record, k);
    };
    return lookup::as_reals<lanes<float>, lookup::plain_memory>(from.type, read_twice).at[0];
  }
};

/// The interpolants find this through their Memory, in place of the core's own.
template <class V>
[[gnu::noinline, gnu::flatten]] lookup::position<V> locate_on(const lookup::axis& along, const called_memory& memory,
                                                              V x, lookup::outside rule, bool /*derivative*/,
                                                              bool needs_width) {
  return lookup::locate_on(along, memory.plain, x, rule, false, needs_width);
}

}  // namespace
}  // namespace warptab::cpu::WARPTAB_TARGET

template <>
inline constexpr bool warptab::lookup::reads_reals<warptab::cpu::WARPTAB_TARGET::called_memory> = true;

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

template <class V>
using interpolant = void (*)(const lookup::grid& records, const called_memory& memory, u32 member, const V* x, V* y);

template <class Kind, class V>
[[gnu::flatten]] void interpolate(const lookup::grid& records, const called_memory& memory, u32 member, const V* x,
                                  V* y) {
  lookup::interpolate<Kind::method, Kind::axes>(records, memory, lanes<u32>(member), x, y, lookup::no_derivative);
}

template <class Real>
[[gnu::flatten]] void look_up_in(const lookup_run& run) {
  using V = lanes<Real>;
  const lookup::shape& shape = *run.table.shape;
  const called_memory memory{{run.table.data}};
  interpolant<V> chosen = nullptr;
  lookup::with_kind(shape.main, [&](auto kind) { chosen = interpolate<decltype(kind), V>; });
  const auto main = [&](const V* x, V* y) { chosen(shape.main, memory, run.member, x, y); };

  for (u64 i = 0; i < run.count; i += width) {
    V x[lookup::max_axes];
    V y[max_outputs];
    load_rows(static_cast<const Real*>(run.inputs) + i * shape.inputs, shape.inputs, x);
    if (shape.shaped) {
      lookup::through_shapers(shape, memory, x, y, lookup::no_derivative, main);
    } else {
      main(x, y);
    }
    store_rows(y, shape.outputs, static_cast<Real*>(run.outputs) + i * run.output_stride, run.output_stride);
  }
}

}  // namespace

void look_up_any(const lookup_run& run) {
  run.table.shape->is_double ? look_up_in<double>(run) : look_up_in<float>(run);
}

}  // namespace warptab::cpu::WARPTAB_TARGET
