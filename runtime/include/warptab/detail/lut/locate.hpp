// Finds an input on its axis.
//
// Here and in interpolate.hpp, V is a float, a double or a CPU vector of either, and a Memory gives a table's data:
//   read<T, N>(array, record, first)      N consecutive numbers of one record, from its number `first`
//   read_ends<T>(array, lower, upper, k)  number k of two records, which are neighbours or the same
#pragma once

#include <warptab/detail/lut/bucket_index.hpp>
#include <warptab/detail/lut/features.hpp>
#include <warptab/exact_math.hpp>

namespace warptab::detail::lookup {

template <class V>
struct position {
  /// The record, and the one for the cell's other end. At the top knot they are the same.
  index_of<V> cell;
  index_of<V> next;
  /// In floats, NaN if the input is. That takes one instruction, and spares a test of the result.
  V t;
  /// The distance between the two records' knots, on an axis that has knots.
  V width;
  /// dt/dx, if a derivative was asked for.
  V rate;
  /// NaN if the input is, in doubles too.
  V witness;
};

template <class V, bool MayBeLogarithmic = true>
WARPTAB_HOST_DEVICE V distance(V from, V to, [[maybe_unused]] bool logarithmic) {
  using namespace exact;
  if constexpr (MayBeLogarithmic) {
    if (logarithmic) return log(div(to, from));
  }
  return sub(to, from);
}

/// x less a whole number of periods. A step is exact, but its quotient is not, so a far input takes several.
template <class V>
WARPTAB_HOST_DEVICE V wrapped(const axis& along, V x) {
  using namespace exact;
  const V low = constant<V>(along.low);
  const V high = constant<V>(along.high);
  const V period = sub(high, low);
  constexpr int most_steps = 48;
  for (int step = 0; step < most_steps; ++step) {
    const auto beyond = less(x, low) || less_equal(high, x);
    if (!any(beyond)) break;
    x = select(beyond, fma(-whole_below(div(sub(x, low), period)), period, x), x);
  }
  return x;
}

template <class V>
WARPTAB_HOST_DEVICE V clamped(const axis& along, V x) {
  using namespace exact;
  return held_below(held_above(x, constant<V>(along.low)), constant<V>(along.high));
}

/// How far along its axis x lies, from 0 to `top`. NaN gives a number in that range too.
template <class V>
WARPTAB_HOST_DEVICE V share_of_axis(const even_cells& even, V x) {
  using namespace exact;
  if (even.origin != 0) x = sub(x, constant<V>(even.origin));
  const V u = saturated_fma(x, constant<V>(even.scale), constant<V>(even.offset));
  return even.top != 1 ? held_below(u, constant<V>(even.top)) : u;
}

/// The place of x among equal cells. Any x, NaN too, gives a record of the axis.
template <class V>
WARPTAB_HOST_DEVICE exact::whole_and_part<V> uniform_place(const axis& along, V x) {
  using namespace exact;
  return split_product(share_of_axis(along.even, x), constant<V>(along.even.cells), along.records - 1);
}

template <class V>
WARPTAB_HOST_DEVICE V binade_distance(const binade_cells& binades, V inside) {
  using namespace exact;
  if (binades.sign == 1 && binades.offset == 0) return inside;
  return fma(inside, constant<V>(binades.sign), constant<V>(binades.offset));
}

/// The distance from just beyond the nearer end of a folded axis. One clamp of that serves both ends.
template <class V, class Mask>
WARPTAB_HOST_DEVICE V folded_distance(const axis& along, V x, Mask above_fold) {
  using namespace exact;
  const binade_cells& binades = along.binades;
  const V distance = select(above_fold, sub(constant<V>(binades.far_point), x), binade_distance(binades, x));
  const V least =
      select(above_fold, constant<V>(binades.far_point - along.high), constant<V>(along.low + binades.offset));
  return held_above(distance, least);
}

/// The piece of a binade that holds a distance, counted from the axis's first.
template <class V>
WARPTAB_HOST_DEVICE index_of<V> piece_of(const binade_cells& binades, V distance) {
  using namespace exact;
  return convert<u32>(detail::place_in_binade(distance, binades.split).piece) - binades.first_piece;
}

/// Searches the knots of one axis for the last that is not above an input.
template <class V, class Memory>
struct knot_search {
  using Index = index_of<V>;

  const axis& along;
  const Memory& memory;
  V inside;

  /// A knot's number, which is never too low and seldom too high.
  WARPTAB_HOST_DEVICE Index guess() const {
    constexpr features may = features_of<Memory>::value;
    if constexpr (may.has(spacing::indexed)) {
      if (along.spacing == spacing::indexed) {
        const Index place = place_of(along.index, inside);
        const Index line = memory.template read<u32, 1>(along.buckets, place >> along.index.slope_bits, 0).at[0];
        return cell_on_line(along.index, line, place);
      }
    }
    if constexpr (may.has(spacing::guessed)) {
      if (along.spacing == spacing::guessed) return uniform_place(along, inside).whole;
    }
    Index found(0);
    if constexpr (may.has(spacing::searched)) {
      WARPTAB_UNROLL
      for (u32 left = along.knots.records - 1; left != 0; left >>= 1) found = advanced(found, Index((left + 1) >> 1));
    }
    return found;
  }

  /// Lowers a guess until it is right, and gives its knot.
  WARPTAB_HOST_DEVICE V settle(Index& cell) const {
    using namespace exact;
    V knot = knot_at(cell);
    const auto too_high = less(inside, knot);
    if (along.spacing == spacing::searched || !any(too_high)) return knot;
    cell = select(too_high, previous(cell), cell);
    knot = knot_at(cell);
    if (along.index.one_step || !any(less(inside, knot))) return knot;
    cell = galloped(cell);
    return knot_at(cell);
  }

  /// Goes down in doubling strides, and back up in halving ones.
  WARPTAB_HOST_DEVICE Index galloped(Index cell) const {
    using namespace exact;
    Index stride(1);
    for (;;) {
      const auto too_high = less(inside, knot_at(cell)) && cell != 0u;
      if (!any(too_high)) break;
      cell = select(too_high, select(stride < cell, cell - stride, Index(0)), cell);
      stride = select(too_high, stride + stride, stride);
    }
    for (stride = stride >> 2; any(stride != 0u); stride = stride >> 1) cell = advanced(cell, stride);
    return cell;
  }

  WARPTAB_HOST_DEVICE V knot_at(Index cell) const {
    return memory.template read<exact::element_of<V>, 1>(along.knots, cell, 0).at[0];
  }

  WARPTAB_HOST_DEVICE Index advanced(Index from, Index steps) const {
    using namespace exact;
    return select(less_equal(knot_at(from + steps), inside), from + steps, from);
  }
};

/// The last record that a lookup may use. A slope, and a line that goes on past the top, need a whole cell.
template <class V>
WARPTAB_HOST_DEVICE index_of<V> usable_cell(const axis& along, index_of<V> cell, V x, outside rule, bool derivative) {
  using namespace exact;
  if (derivative) return at_most(cell, along.last_cell);
  if (rule != outside::extrapolate) return cell;
  return select(less(constant<V>(along.high), x), at_most(cell, along.last_cell), cell);
}

template <class V>
WARPTAB_HOST_DEVICE position<V> locate_uniform(const axis& along, V x, outside rule, bool derivative) {
  using namespace exact;
  const auto place = uniform_place(along, x);
  // With one record the compiler can take the loads out of the caller's loop.
  const index_of<V> cell = along.records == 1 ? index_of<V>(0) : usable_cell(along, place.whole, x, rule, derivative);
  const V rate = constant<V>(along.absolute ? along.even.scale : along.density);
  V t = along.absolute ? share_of_axis(along.even, x) : place.part;
  if constexpr (sizeof(element_of<V>) == 4) t = with_nan_of(t, x);
  if (derivative || rule == outside::extrapolate) t = select(cell == place.whole, t, add(t, V(1)));
  if (rule == outside::extrapolate) t = fma(sub(x, clamped(along, x)), rate, t);
  return {cell, at_most(cell + 1u, along.records - 1), t, V(1), rate, x};
}

template <class V>
WARPTAB_HOST_DEVICE position<V> locate_in_binades(const axis& along, V x, outside rule, bool derivative) {
  using namespace exact;
  using Real = element_of<V>;
  const binade_cells& binades = along.binades;
  const auto above_fold = less(constant<V>(binades.fold), x);
  const V positive =
      binades.folded ? folded_distance(along, x, above_fold) : binade_distance(binades, clamped(along, x));
  index_of<V> cell = piece_of(binades, positive);
  if (binades.folded) cell = select(above_fold, cell + binades.far_cells, cell);
  cell = at_most(cell, along.records - 1);
  V t = positive;
  V rate = constant<V>(binades.sign);
  if (!along.absolute) {
    t = detail::place_in_binade(positive, binades.split).t;
    if constexpr (sizeof(Real) == 4) t = with_nan_of(t, x);
    if (derivative || rule == outside::extrapolate) {
      rate = div(rate, bits_as<Real>(detail::place_in_binade(positive, 0).piece << detail::mantissa_bits<Real>));
    }
  }
  if (binades.folded) rate = select(above_fold, -rate, rate);
  if (rule == outside::extrapolate) t = fma(sub(x, clamped(along, x)), rate, t);
  return {cell, cell, t, V(1), rate, x};
}

template <class V, class Memory>
WARPTAB_HOST_DEVICE position<V> locate_among_knots(const axis& along, const Memory& memory, V x, outside rule,
                                                   bool derivative, bool needs_width) {
  using namespace exact;
  constexpr bool logarithms = features_of<Memory>::value.logarithms;
  const V inside = clamped(along, x);
  const knot_search<V, Memory> search{along, memory, inside};
  index_of<V> cell = search.guess();
  if (along.records < along.knots.records) cell = at_most(cell, along.records - 1);
  cell = usable_cell(along, cell, x, rule, derivative);
  V knot = search.settle(cell);
  if (rule != outside::extrapolate) x = inside;

  position<V> found{cell, at_most(cell + 1u, along.knots.records - 1), x, V(1), V(1), x};
  if (!along.absolute || needs_width) {
    const V width = distance<V, logarithms>(knot, search.knot_at(found.next), along.logarithmic);
    found.width = select(found.next == cell, V(1), width);
  } else if (along.inward_cells != 0) {
    knot = search.knot_at(select(cell < along.inward_cells, found.next, cell));
  }
  found.t = distance<V, logarithms>(knot, x, along.logarithmic);
  if (!along.absolute) found.t = div(found.t, found.width);
  if (derivative && !along.absolute) found.rate = div(found.rate, found.width);
  if (derivative && along.logarithmic) found.rate = div(found.rate, x);
  found.witness = found.t;
  return found;
}

/// `needs_width` is false where the records have the cell's width worked into them.
template <class V, class Memory>
WARPTAB_HOST_DEVICE position<V> locate_on(const axis& along, const Memory& memory, V x, outside rule, bool derivative,
                                          bool needs_width) {
  using namespace exact;
  constexpr features may = features_of<Memory>::value;
  if constexpr (may.wraps) {
    if (rule == outside::wrap) x = wrapped(along, x);
  }
  if (rule == outside::nan) {
    const auto beyond = less(x, constant<V>(along.low)) || less(constant<V>(along.high), x);
    x = select(beyond, V(canonical_nan<element_of<V>>()), x);
  }
  if constexpr (may.has(spacing::binades)) {
    if (along.spacing == spacing::binades) return locate_in_binades(along, x, rule, derivative);
  }
  if constexpr (may.has(spacing::guessed) || may.has(spacing::indexed) || may.has(spacing::searched)) {
    if (along.spacing != spacing::uniform) return locate_among_knots(along, memory, x, rule, derivative, needs_width);
  }
  return locate_uniform(along, x, rule, derivative);
}

/// The record of an integer on an axis of a table that is only indexed.
template <class Integer>
WARPTAB_HOST_DEVICE u32 locate_index(u32 records, outside rule, Integer index) {
  static_assert(Integer(1) / 2 == 0, "an index or a member is an integer");
  using Unsigned = detail::conditional<sizeof(Integer) <= 4, u32, u64>;
  const auto magnitude = static_cast<Unsigned>(index);  // NOLINT(bugprone-signed-char-misuse): the sign must extend.
  const bool negative = Integer(-1) < Integer(1) && static_cast<i64>(index) < 0;
  if (rule == outside::wrap) return negative ? records - 1 - ~magnitude % records : magnitude % records;
  if (negative) return 0;
  return magnitude < records ? static_cast<u32>(magnitude) : records - 1;
}

}  // namespace warptab::detail::lookup
