// Kinds of grid that have loops of their own. Each loop works on a copy of the grid in which what it assumes is a
// constant, so the compiler drops the other cases, as it does in a generated header.
#pragma once

#include "kernels/memories.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// `Layout` is grid::gathered for a linear grid, and for a polynomial its degree, or 0 for any.
template <class R, detail::lookup::method Method, int Axes, int Layout = 0, bool Logarithmic = false>
struct grid_kind {
  using Real = R;
  static constexpr detail::lookup::method method = Method;
  static constexpr int axes = Axes;
  static constexpr bool linear = Method == detail::lookup::method::linear;
  static constexpr bool logarithmic = Logarithmic;
  /// Whether one record holds all of a cell's numbers, and they are more than one gather reads.
  static constexpr bool has_whole_records = Method == detail::lookup::method::polynomial || Layout > 1;
  static constexpr bool may_be_packed = Method == detail::lookup::method::polynomial && Layout == 0;
  static constexpr detail::lookup::features may{
      .types = only(scalar_of<Real>) | (may_be_packed ? only(detail::lookup::scalar::u32) : 0),
      .spacings = ~only(detail::lookup::spacing::solved),
      .logarithms = Logarithmic,
      .gathered = Layout != 0,
      .separate_ends = Layout == 0,
      .special_cases = false,
      .own_knots = false,
      .degree = linear ? 0 : Layout};

  /// Calls visit(field, value) for each field of a grid whose value a loop assumes.
  template <class Grid, class Visit>
  static void for_each_assumption(Grid& records, Visit visit) {
    visit(records.method, Method);
    visit(records.inputs, Axes);
    visit(records.has_holes, false);
    visit(records.logarithmic, Logarithmic);
    visit(records.axes[Axes - 1].stride, 1U);
    if (!may_be_packed) visit(records.values.type, scalar_of<Real>);
    if (linear) visit(records.gathered, Layout);
    if (linear) visit(records.slopes, Layout != 0);
    if (linear) visit(records.terms, 1U << Layout);
    if (may.degree != 0) visit(records.axes[0].degree, Layout);
    if (may.degree != 0) visit(records.terms, Layout + 1U);
  }
};

template <class Kind>
[[gnu::always_inline]] inline bool is_of(const detail::lookup::grid& records) {
  bool fits = true;
  Kind::for_each_assumption(records, [&](auto field, auto value) { fits = fits && field == value; });
  return fits;
}

template <class Kind>
[[gnu::always_inline]] inline void assume(detail::lookup::grid& records) {
  Kind::for_each_assumption(records, [](auto& field, auto value) { field = value; });
}

template <class Real, int Axes, int Gathered, bool Logarithmic = false>
using linear_kind = grid_kind<Real, detail::lookup::method::linear, Axes, Gathered, Logarithmic>;

/// The most numbers that a polynomial of these kinds has for each output.
inline constexpr u32 most_terms = 64;

/// What choose(kind) gives for a grid's kind, or null if it is of none.
template <class Real, class Choose>
auto choose_by_kind(const detail::lookup::grid& records, Choose choose) {
  using detail::lookup::method;
  decltype(choose(linear_kind<Real, 1, 0>{})) chosen = nullptr;
  const auto try_kinds = [&](auto... kinds) { ((is_of<decltype(kinds)>(records) && (chosen = choose(kinds))) || ...); };
  if (has_special_cases(records) || records.terms > most_terms) return chosen;
  try_kinds(linear_kind<Real, 1, 0>{}, linear_kind<Real, 1, 1>{},                             //
            linear_kind<Real, 2, 0>{}, linear_kind<Real, 2, 1>{}, linear_kind<Real, 2, 2>{},  //
            linear_kind<Real, 3, 0>{}, linear_kind<Real, 3, 1>{}, linear_kind<Real, 3, 3>{},  //
            linear_kind<Real, 4, 0>{}, linear_kind<Real, 4, 1>{}, linear_kind<Real, 4, 4>{},  //
            linear_kind<Real, 1, 0, true>{}, linear_kind<Real, 1, 1, true>{},                 //
            linear_kind<Real, 2, 0, true>{}, linear_kind<Real, 2, 1, true>{}, linear_kind<Real, 2, 2, true>{},
            grid_kind<Real, method::polynomial, 1, 3>{}, grid_kind<Real, method::polynomial, 1>{},
            grid_kind<Real, method::polynomial, 2>{}, grid_kind<Real, method::simplex, 3>{});
  return chosen;
}

/// Loads the numbers of one output of a record together, and then serves them as a Memory whose records start at 0.
template <class Kind, class Real = typename Kind::Real>
struct loaded_record : featuring<Kind::may> {
  loaded_record(const detail::lookup::grid& records, const void* data, lanes<u32> record, u32 first) {
    read_numbers<Real>(records.values, data, record, first, records.terms, numbers);
  }

  template <class T, int N>
  exact::record<lanes<T>, N> read(const detail::lookup::array& /*from*/, lanes<u32> /*record*/, u32 k) const {
    exact::record<lanes<T>, N> found;
    static_for<N>([&](auto i) { found.at[i] = bits_as<T>(numbers[k + i]); });
    return found;
  }

  lanes<Real> numbers[Kind::may_be_packed ? most_terms : 16];
};

}  // namespace warptab::cpu::WARPTAB_TARGET
