// Array lookups in the commonest tables. Each loop runs the core's interpolant on a copy of the table's shape in which
// what the loop assumes is a constant, so the compiler drops the other cases, as it does in a generated header.
#include "kernels/rows.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// Data whose values are stored in the type that the table computes in.
struct real_memory : lookup::plain_memory {};

/// The same, for one lookup of a cubic. Its four coefficients are loaded together when the first is read.
template <class Real>
struct cubic_memory : real_memory {
  const lookup::array* values;
  mutable bool loaded = false;
  mutable exact::record<lanes<Real>, 4> cubic;

  template <class T, int N>
  exact::record<lanes<T>, N> read(const lookup::array& from, lanes<u32> record, u32 first) const {
    if constexpr (detail::is_same<T, Real> && N == 1) {
      if (&from == values) {
        if (!loaded) cubic = real_memory::read<Real, 4>(from, record, 0);
        loaded = true;
        return {{cubic.at[first]}};
      }
    }
    return real_memory::read<T, N>(from, record, first);
  }
};

}  // namespace warptab::cpu::WARPTAB_TARGET

template <>
inline constexpr bool warptab::lookup::reads_reals<warptab::cpu::WARPTAB_TARGET::real_memory> = true;

namespace warptab::cpu::WARPTAB_TARGET {

/// Fields of a grid with the values that a loop assumes. `Outputs` is 0 for any number.
template <class Real, lookup::method Method, int Axes, int Outputs, bool Uniform>
struct common_table {
  static constexpr bool cubic = Method == lookup::method::polynomial;

  /// Calls visit(field, assumed value) for each.
  template <class Grid, class Visit>
  static void for_each_assumption(Grid& records, Visit visit) {
    visit(records.method, Method);
    visit(records.inputs, Axes);
    visit(records.outside, lookup::outside::clamp);
    visit(records.values.type, sizeof(Real) == 4 ? lookup::scalar::f32 : lookup::scalar::f64);
    visit(records.logarithmic, false);
    if (Outputs != 0) visit(records.outputs, Outputs);
    if (cubic) visit(records.axes[0].degree, 3);
    if (cubic) visit(records.values.width, 4u);
    if (Axes == 1) visit(records.axes[0].stride, 1u);
    if (Axes == 1 && !cubic) visit(records.gathered, 1);
    if (Axes == 1 && !cubic) visit(records.slopes, true);
    if (Axes == 1 && !cubic && Outputs == 1) visit(records.values.width, 2u);
    for (int input = 0; input < Axes; ++input) {
      visit(records.axes[input].logarithmic, false);
      if (Uniform) visit(records.axes[input].spacing, lookup::spacing::uniform);
      if (Uniform) visit(records.axes[input].absolute, false);
    }
  }

  static bool tried(const lookup_run& run) {
    bool fits = !run.table.shape->shaped && run.table.shape->is_double == (sizeof(Real) == 8);
    for_each_assumption(run.table.shape->main, [&](auto field, auto assumed) { fits = fits && field == assumed; });
    if (fits) look_up(run);
    return fits;
  }

  [[gnu::flatten, gnu::noinline]] static void look_up(const lookup_run run) {
    lookup::grid records = run.table.shape->main;
    for_each_assumption(records, [](auto& field, auto assumed) { field = assumed; });
    for (u64 i = 0; i < run.count; i += width) {
      lanes<Real> x[Axes];
      lanes<Real> y[Outputs != 0 ? Outputs : max_outputs];
      load_rows(static_cast<const Real*>(run.inputs) + i * Axes, Axes, x);
      lookup::interpolate<Method, Axes>(records, memory(run, records), lanes<u32>(run.member), x, y,
                                        lookup::no_derivative);
      store_rows(y, records.outputs, static_cast<Real*>(run.outputs) + i * run.output_stride, run.output_stride);
    }
  }

  static auto memory(const lookup_run& run, [[maybe_unused]] const lookup::grid& records) {
    if constexpr (cubic) {
      return cubic_memory<Real>{{{run.table.data}}, &records.values};
    } else {
      return real_memory{{run.table.data}};
    }
  }
};

template <class Real>
bool tried_common_tables(const lookup_run& run) {
  using lookup::method;
  return common_table<Real, method::linear, 1, 1, true>::tried(run) ||
         common_table<Real, method::linear, 1, 0, false>::tried(run) ||
         common_table<Real, method::polynomial, 1, 1, false>::tried(run) ||
         common_table<Real, method::linear, 2, 0, true>::tried(run);
}

void look_up(const lookup_run& run) {
#if WARPTAB_VECTORS
  if (tried_common_tables<float>(run) || tried_common_tables<double>(run) ||
      common_table<float, lookup::method::linear, 3, 0, true>::tried(run) ||
      common_table<float, lookup::method::simplex, 3, 0, true>::tried(run)) {
    return;
  }
#endif
  look_up_any(run);
}

}  // namespace warptab::cpu::WARPTAB_TARGET
