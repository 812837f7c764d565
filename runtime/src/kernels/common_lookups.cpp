// Array lookups in the commonest tables. Each loop runs the core's interpolant on a copy of the table's shape in which
// what the loop assumes is a constant, so the compiler drops the other cases, as it does in a generated header.
#include "kernels/rows.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

template <class Real>
[[maybe_unused]] constexpr lookup::scalar scalar_of = sizeof(Real) == 4 ? lookup::scalar::f32 : lookup::scalar::f64;

/// The data for one lookup. If the table is `Cubic`, its four coefficients are loaded when the first is read.
template <class Real, bool Uniform, bool Cubic>
struct common_memory : lookup::plain_memory {
  const lookup::array* values;
  mutable bool loaded = false;
  mutable exact::record<lanes<Real>, 4> cubic;

  template <class T, int N>
  exact::record<lanes<T>, N> read(const lookup::array& from, lanes<u32> record, u32 first) const {
    if constexpr (Cubic && detail::is_same<T, Real> && N == 1) {
      if (&from == values) {
        if (!loaded) cubic = plain_memory::read<Real, 4>(from, record, 0);
        loaded = true;
        return {{cubic.at[first]}};
      }
    }
    return plain_memory::read<T, N>(from, record, first);
  }

  /// Records of one number are read as a pair, which starts one earlier for the last.
  template <class T>
  exact::record<lanes<T>, 2> read_ends(const lookup::array& from, lanes<u32> lower, lanes<u32> upper, u32 k) const {
    using namespace exact;
    if (from.width != 1) return plain_memory::read_ends<T>(from, lower, upper, k);
    const lanes<u32> first = at_most(lower, from.records - 2);
    const auto pair = plain_memory::read<T, 2>(from, first, 0);
    return {{select(lower == first, pair.at[0], pair.at[1]), select(upper == first, pair.at[0], pair.at[1])}};
  }
};

}  // namespace
}  // namespace warptab::cpu::WARPTAB_TARGET

template <class Real, bool Uniform, bool Cubic>
struct warptab::lookup::features_of<warptab::cpu::WARPTAB_TARGET::common_memory<Real, Uniform, Cubic>> {
  static constexpr features value{.types = 1U << static_cast<u32>(cpu::WARPTAB_TARGET::scalar_of<Real>),
                                  .spacings = Uniform ? 1U << static_cast<u32>(spacing::uniform) : ~0U,
                                  .logarithms = false,
                                  .wraps = false};
};

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

using lookup::method;

/// Clamped tables of one kind. `Outputs` is 0 for any number.
template <class Real, method Method, int Axes, int Outputs, bool Uniform>
struct common_table {
  static constexpr bool cubic = Method == method::polynomial;

  /// Calls visit(field, value) for each field of a grid whose value the loop assumes.
  template <class Grid, class Visit>
  static void for_each_assumption(Grid& records, Visit visit) {
    visit(records.method, Method);
    visit(records.inputs, Axes);
    visit(records.outside, lookup::outside::clamp);
    visit(records.values.type, scalar_of<Real>);
    visit(records.logarithmic, false);
    if (Outputs != 0) visit(records.outputs, Outputs);
    if (cubic) visit(records.axes[0].degree, 3);
    if (cubic) visit(records.values.width, 4U);
    visit(records.axes[Axes - 1].stride, 1U);
    for (int input = 0; input < Axes; ++input) {
      visit(records.axes[input].logarithmic, false);
      if (Uniform) visit(records.axes[input].spacing, lookup::spacing::uniform);
      if (Uniform) visit(records.axes[input].absolute, false);
    }
  }

  /// Makes the lookups if the table is of this kind.
  static bool tried(const lookup_run& run) {
    bool fits = !run.table.shape->shaped && run.table.shape->is_double == (sizeof(Real) == 8);
    for_each_assumption(run.table.shape->main, [&](auto field, auto assumed) { fits = fits && field == assumed; });
    if (fits) loop(run);
    return fits;
  }

  [[gnu::flatten, gnu::noinline]] static void loop(const lookup_run run) {
    lookup::grid records = run.table.shape->main;
    for_each_assumption(records, [](auto& field, auto assumed) { field = assumed; });
    for (u64 i = 0; i < run.count; i += width) {
      const common_memory<Real, Uniform, cubic> memory{{run.table.data}, &records.values};
      lanes<Real> x[Axes];
      lanes<Real> y[Outputs != 0 ? Outputs : max_outputs];
      load_rows(static_cast<const Real*>(run.inputs) + i * Axes, Axes, x);
      lookup::interpolate<Method, Axes>(records, memory, lanes<u32>(run.member), x, y, lookup::no_derivative);
      store_rows(y, records.outputs, static_cast<Real*>(run.outputs) + i * run.output_stride, run.output_stride);
    }
  }
};

template <class Real>
bool tried_common_tables(const lookup_run& run) {
  return common_table<Real, method::linear, 1, 1, true>::tried(run) ||
         common_table<Real, method::linear, 1, 0, false>::tried(run) ||
         common_table<Real, method::polynomial, 1, 1, false>::tried(run) ||
         common_table<Real, method::linear, 2, 0, true>::tried(run);
}

}  // namespace

void look_up(const lookup_run& run) {
#if WARPTAB_VECTORS
  if (tried_common_tables<float>(run) || tried_common_tables<double>(run) ||
      common_table<float, method::linear, 3, 0, true>::tried(run) ||
      common_table<float, method::simplex, 3, 0, true>::tried(run)) {
    return;
  }
#endif
  look_up_any(run);
}

}  // namespace warptab::cpu::WARPTAB_TARGET
