// Inverts a grid along one axis: given an output and the other inputs, finds the input that gives that output.
//
// With the other inputs held, the grid is a monotone curve whose value at each knot is an ordinary lookup. A bucket
// index over the outputs, with lines for each cell of the other axes, guesses between which two knots the output lies.
// The curve's values at those knots confirm the guess, or show which way to go on. Within the cell, a line is solved
// directly, and any other piece by Newton's method. So what is inverted is the interpolant itself.
//
// For example, take the rows 1, 2, 4 and 3, 5, 9 on the knots 0, 1, 3. Halfway between the rows the curve has the
// values 2, 3.5 and 6.5. The output 5 lies halfway through its second cell, so the input is 2.
//
// `Steps` is described in lookup.hpp.
#pragma once

#include <warptab/detail/lut/locate.hpp>

namespace warptab::detail::lookup {

template <class V>
struct solution {
  V x;
  /// dx/dy, if it was asked for.
  V slope;
};

/// The curve along the solved axis, at given positions on the others.
template <class V, class Steps>
class solver {
  using Real = exact::element_of<V>;
  using Index = index_of<V>;

 public:
  /// `at` holds the other axes' positions, and is given the solved one's.
  WARPTAB_HOST_DEVICE solver(const Steps& steps, position<V>* at, Index member)
      : steps_(steps),
        records_(steps.records),
        along_(steps.records.axes[steps.solved_axis()]),
        at_(at),
        own_(at[steps.solved_axis()]),
        ends_(extent_of<V>(along_, steps.memory, member)),
        first_record_(member * records_.member_stride),
        list_(member) {
    WARPTAB_UNROLL
    for (int input = 0; input < steps.axes(); ++input) {
      if (input == steps.solved_axis()) continue;
      first_record_ = first_record_ + at[input].cell * records_.axes[input].stride;
      list_ = list_ * records_.axes[input].records + at[input].cell;
    }
  }

  WARPTAB_HOST_DEVICE solution<V> solve(V y, bool needs_slope) {
    using namespace exact;
    const bracket found = bracket_of(y);
    const V inside = held_below(held_above(y, found.lesser), found.greater);
    const Index cell = records_.falling ? ends_.last_knot - 1u - found.cell : found.cell;
    const knot_search<V, typename Steps::memory_type> knots{along_, steps_.memory, ends_.first, y};
    const V low = knots.knot_at(cell);
    const V high = knots.knot_at(cell + 1u);
    const V width = distance<V, logarithms>(low, high, along_.logarithmic);

    own_ = {ends_.first + cell, ends_.first + cell + 1u, chord_place(found, y), width, V(1), y, V(0)};
    if (records_.method != method::linear || records_.has_zeros) refine(inside, found);
    const V t = apply_outside_rule(y, inside, found);

    V x = fma(t, width, low);
    if constexpr (logarithms) {
      if (along_.logarithmic) x = mul(low, exp(mul(t, width)));
    }
    // Rounding must neither miss the upper knot nor pass it.
    const auto within = less_equal(t, V(1));
    x = select(within && (less_equal(V(1), t) || less(high, x)), high, x);
    if (!needs_slope) return {x, V(0)};
    return {x, div(along_.logarithmic ? mul(x, width) : width, curve(steps_.solved_axis()))};
  }

 private:
  static constexpr bool logarithms = features_of<typename Steps::memory_type>::value.logarithms;

  /// A cell, counted in the direction in which the curve rises, and the curve's values at its ends.
  struct bracket {
    Index cell;
    V lesser;
    V greater;
  };

  /// The curve's value at the position `own_`, or its slope in t.
  WARPTAB_HOST_DEVICE V curve(int by) const {
    return steps_.combine(at_, first_record_ + own_.cell * along_.stride, 0, by);
  }

  /// `knot` counts in the direction in which the curve rises.
  WARPTAB_HOST_DEVICE V value_at_knot(Index knot) {
    const Index record = ends_.first + (records_.falling ? ends_.last_knot - knot : knot);
    own_ = {record, record, V(0), V(1), V(1), V(0), V(0)};
    return curve(no_derivative);
  }

  /// The cell with lesser <= y < greater, or the end cell. From the guess it goes in doubling strides, but never past
  /// the middle of the cells that remain.
  WARPTAB_HOST_DEVICE bracket bracket_of(V y) {
    using namespace exact;
    Index first(0);
    Index last = ends_.last_knot - 1u;
    Index cell = smaller(indexed_guess(along_, steps_.memory, clamped(whole_extent<V>(along_), y), list_), last);
    for (u32 stride = 1;; stride += stride < 1u << 30 ? stride : 0) {
      const bracket tried{cell, value_at_knot(cell), value_at_knot(cell + 1u)};
      const auto down = less(y, tried.lesser) && first < cell;
      const auto up = less_equal(tried.greater, y) && !less(y, tried.lesser) && cell < last;
      if (!any(down || up)) return tried;
      last = select(down, cell - 1u, last);
      first = select(up, cell + 1u, first);
      const Index step = at_most((last - first + 2u) >> 1, stride);
      cell = select(down, cell - step, select(up, cell + step, cell));
    }
  }

  /// Where the chord of the cell meets y, within [0, 1]. In a flat cell that is the end towards greater outputs.
  WARPTAB_HOST_DEVICE V chord_place(const bracket& found, V y) const {
    using namespace exact;
    const bool logarithmic = records_.logarithmic && !records_.has_zeros;
    const V start = records_.falling ? found.greater : found.lesser;
    const V end = records_.falling ? found.lesser : found.greater;
    const V t = div(distance<V, logarithms>(start, y, logarithmic), distance<V, logarithms>(start, end, logarithmic));
    const V at_greater(records_.falling ? 0 : 1);
    const V at_lesser(records_.falling ? 1 : 0);
    return select(less_equal(found.greater, y), at_greater, select(less_equal(y, found.lesser), at_lesser, t));
  }

  /// Newton's method on own_.t. A step that would leave the part of the cell that holds the answer halves it instead.
  WARPTAB_HOST_DEVICE void refine(V y, const bracket& found) {
    using namespace exact;
    constexpr Real rounding = sizeof(Real) == 4 ? 0x1p-23 : 0x1p-52;
    constexpr int most_steps = 8 * sizeof(Real);
    V from(0);
    V to(1);
    auto active = less(found.lesser, y) && less(y, found.greater);
    for (int step = 0; step < most_steps && any(active); ++step) {
      const V t = own_.t;
      const V miss = sub(curve(no_derivative), y);
      const auto passed = records_.falling ? less(miss, V(0)) : less(V(0), miss);
      from = select(passed, from, t);
      to = select(passed, t, to);
      const V newton = sub(t, div(miss, curve(steps_.solved_axis())));
      const auto close = less_equal(unsigned_size(miss), mul(unsigned_size(y), V(rounding)));
      const V safe = select(close, t, mul(add(from, to), V(0.5f)));
      const V next = select(less_equal(from, newton) && less_equal(newton, to), newton, safe);
      own_.t = select(active, next, t);
      active = active && !close && less(V(2 * rounding), unsigned_size(sub(next, t)));
    }
  }

  /// Gives t, which may now lie outside the cell.
  WARPTAB_HOST_DEVICE V apply_outside_rule(V y, V inside, const bracket& found) {
    using namespace exact;
    // At a jump, or by rounding, y may miss an inner cell too.
    const auto beyond =
        (less(y, inside) && found.cell == 0u) || (less(inside, y) && found.cell + 1u == ends_.last_knot);
    if (along_.outside == outside::nan) own_.witness = select(beyond, V(canonical_nan<Real>()), y);
    if (along_.outside == outside::zero) own_.beyond = select(beyond, V(1), V(0));
    if (!locating{along_.outside}.continues() || !any(beyond)) return own_.t;

    const V slope = curve(steps_.solved_axis());
    V excess = sub(y, inside);
    if constexpr (logarithms) {
      const auto positive = less(V(0), found.lesser);
      if (records_.logarithmic) excess = select(positive, mul(distance(inside, y, true), inside), excess);
    }
    const V further = select(beyond && less(V(0), unsigned_size(slope)), div(excess, slope), V(0));
    go_past_end(own_, further, V(1), along_.outside);
    return add(own_.t, own_.beyond);
  }

  const Steps& steps_;
  const grid& records_;
  const axis& along_;
  const position<V>* at_;
  position<V>& own_;
  extent<V> ends_;
  /// The curve's first record, and the number of its lines in the index.
  Index first_record_;
  Index list_;
};

}  // namespace warptab::detail::lookup
