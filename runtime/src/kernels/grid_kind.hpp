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

}  // namespace warptab::cpu::WARPTAB_TARGET
