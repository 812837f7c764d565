// Finds an input on its axis: its cell, and its place t within the cell.
//
// Here and in the files that build on it, V is a float, a double or a CPU vector of either, and a Memory gives a
// table's data:
//   read<T, N>(array, record, first)      N consecutive numbers of one record, from its number `first`
//   read_ends<T>(array, lower, upper, k)  number k of two records, which are neighbours or the same
#pragma once

#include <warptab/detail/lut/knot_search.hpp>
#include <warptab/detail/lut/log_cells.hpp>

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
  /// dt/dx, unless only the value was asked for.
  V rate;
  /// NaN if the input is, in doubles too.
  V witness;
  /// Under outside::tangent, how much further than t the input lies. Under outside::zero, 0 only within the ends.
  V beyond;
};

/// What an input is located for.
enum class purpose {
  value,
  /// The slope is right unless the position is the top knot's own record, which is flat.
  value_and_slope,
  /// The position is always in a whole cell.
  slope,
};

/// How one input is located, beside its axis.
struct locating {
  outside rule;
  detail::lookup::purpose purpose = purpose::value;
  /// False where the records have the cell's width worked into them.
  bool needs_width = false;

  WARPTAB_CONSTEXPR bool needs_rate() const { return purpose != purpose::value; }
  /// Whether the table goes on past its ends.
  WARPTAB_CONSTEXPR bool continues() const { return rule == outside::extrapolate || rule == outside::tangent; }
};

WARPTAB_CONSTEXPR bool needs_width(const grid& records) {
  return (records.method == method::linear && !records.slopes) || records.has_zeros;
}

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
WARPTAB_HOST_DEVICE V wrapped(const extent<V>& ends, V x) {
  using namespace exact;
  const V period = sub(ends.high, ends.low);
  constexpr int most_steps = 48;
  for (int step = 0; step < most_steps; ++step) {
    const auto beyond = (less(x, ends.low) || less_equal(ends.high, x)) && less(V(0), period);
    if (!any(beyond)) break;
    x = select(beyond, fma(-whole_below(div(sub(x, ends.low), period)), period, x), x);
  }
  return x;
}

/// The last record that a lookup may use. A slope, and a line that goes on past the top, need a whole cell.
template <class V>
WARPTAB_HOST_DEVICE index_of<V> usable_cell(const extent<V>& ends, index_of<V> cell, V x, locating how) {
  using namespace exact;
  if (how.purpose == purpose::slope) return smaller(cell, ends.last_cell);
  if (!how.continues()) return cell;
  return select(less(ends.high, x), smaller(cell, ends.last_cell), cell);
}

/// Takes a position at an end of the axis further, by `excess` times `rate`.
template <class V>
WARPTAB_HOST_DEVICE void go_past_end(position<V>& found, V excess, V rate, outside rule) {
  using namespace exact;
  if (rule == outside::extrapolate) found.t = fma(excess, rate, found.t);
  if (rule == outside::tangent) found.beyond = mul(excess, rate);
}

/// The position in a cell of an axis that has no knots. The top knot's record may give way to the cell before.
template <class V>
WARPTAB_HOST_DEVICE position<V> position_in(const axis& along, exact::whole_and_part<V> place, V x, locating how) {
  using namespace exact;
  // With one record the compiler can take the loads out of the caller's loop.
  const index_of<V> cell =
      along.records == 1 ? index_of<V>(0) : usable_cell(whole_extent<V>(along), place.whole, x, how);
  V t = place.part;
  if (how.purpose == purpose::slope || how.continues()) t = select(cell == place.whole, t, add(t, V(1)));
  return {cell, at_most(cell + 1u, along.records - 1), t, V(1), V(1), x, V(0)};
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

#ifndef __CUDA_ARCH__
/// A short cut for one float on a CPU, where branches are cheap and clamps and conversions are not. It guesses the cell
/// by rounding, and holds only if the rest then lies in [0, 1) and the cell inside the axis. The guess is then the
/// exact floor, so `place` is what uniform_place gives.
WARPTAB_HOST_DEVICE bool placed_inside(const axis& along, float x, exact::whole_and_part<float>& place) {
  using namespace exact;
  // Adding this leaves an integer below 2^22 in the low bits.
  constexpr float shift = 0x1.8p23F;
  const even_cells& even = along.even;
  const auto cells = static_cast<float>(even.cells);
  const float moved = even.origin != 0 ? sub(x, static_cast<float>(even.origin)) : x;
  const float u = fma(moved, static_cast<float>(even.scale), static_cast<float>(even.offset));
  const float shifted = rounded(add(fma(u, cells, -0.5F), shift));
  place = {bit_cast<u32>(shifted) - bit_cast<u32>(shift), fma(u, cells, sub(shift, shifted))};
  const u32 inner_cells = at_most(at_most(static_cast<u32>(even.cells * even.top), along.records - 1), 1U << 22);
  return __builtin_expect(place.whole < inner_cells && bit_cast<u32>(place.part) < bit_cast<u32>(1.0F), 1);
}
#endif

template <class V>
WARPTAB_HOST_DEVICE position<V> locate_uniform(const axis& along, V x, locating how) {
  using namespace exact;
#ifndef __CUDA_ARCH__
  if constexpr (is_same<V, float>) {
    whole_and_part<float> inside{};
    if (!how.needs_rate() && !how.continues() && !along.absolute && placed_inside(along, x, inside)) {
      return {inside.whole, inside.whole + 1, inside.part, 1, constant<float>(along.density), x, 0};
    }
  }
#endif
  whole_and_part<V> place = uniform_place(along, x);
  if (along.absolute) place.part = share_of_axis(along.even, x);
  if constexpr (sizeof(element_of<V>) == 4) place.part = with_nan_of(place.part, x);
  position<V> found = position_in(along, place, x, how);
  found.rate = constant<V>(along.absolute ? along.even.scale : along.density);
  if (how.continues()) go_past_end(found, sub(x, clamped(whole_extent<V>(along), x)), found.rate, how.rule);
  return found;
}

template <class V>
WARPTAB_HOST_DEVICE position<V> locate_geometric(const axis& along, V x, locating how) {
  using namespace exact;
  const V inside = clamped(whole_extent<V>(along), x);
  const V in_unit = constant<V>(along.geometric.in_unit);
  position<V> found = position_in(along, log_place(along.geometric, inside, along.records - 1), x, how);
  if (how.needs_rate()) found.rate = div(in_unit, how.continues() ? x : inside);
  if (how.continues() && any(less(x, inside) || less(inside, x))) {
    go_past_end(found, distance(inside, x, true), in_unit, how.rule);
    found.witness = add(found.t, found.beyond);
  }
  return found;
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

template <class V>
WARPTAB_HOST_DEVICE position<V> locate_in_binades(const axis& along, V x, locating how) {
  using namespace exact;
  using Real = element_of<V>;
  const binade_cells& binades = along.binades;
  const V inside = clamped(whole_extent<V>(along), x);
  const auto above_fold = less(constant<V>(binades.fold), x);
  const V positive = binades.folded ? folded_distance(along, x, above_fold) : binade_distance(binades, inside);
  index_of<V> cell = piece_of(binades, positive);
  if (binades.folded) cell = select(above_fold, cell + binades.far_cells, cell);
  cell = at_most(cell, along.records - 1);

  position<V> found{cell, cell, positive, V(1), constant<V>(binades.sign), x, V(0)};
  if (!along.absolute) {
    found.t = detail::place_in_binade(positive, binades.split).t;
    if constexpr (sizeof(Real) == 4) found.t = with_nan_of(found.t, x);
    if (how.needs_rate() || how.continues()) {
      const V binade = bits_as<Real>(detail::place_in_binade(positive, 0).piece << detail::mantissa_bits<Real>);
      found.rate = div(found.rate, binade);
    }
  }
  if (binades.folded) found.rate = select(above_fold, -found.rate, found.rate);
  if (how.continues()) go_past_end(found, sub(x, inside), found.rate, how.rule);
  return found;
}

/// A knot's number, which is never too low and seldom too high.
template <class V, class Memory>
WARPTAB_HOST_DEVICE index_of<V> guessed_cell(const knot_search<V, Memory>& search, [[maybe_unused]] V x,
                                             [[maybe_unused]] index_of<V> member) {
  constexpr features may = features_of<Memory>::value;
  const axis& along = search.along;
  if constexpr (may.has(spacing::indexed)) {
    // The bucket does not depend on the member, so a loop over members at one input finds it once.
    if (along.spacing == spacing::indexed) {
      return indexed_guess(along, search.memory, clamped(whole_extent<V>(along), x), member);
    }
  }
  if constexpr (may.has(spacing::guessed)) {
    if (along.spacing == spacing::guessed) return uniform_place(along, search.inside).whole;
  }
  if constexpr (may.has(spacing::searched)) {
    return search.bisected();
  } else {
    return index_of<V>(0);
  }
}

template <class V, class Memory>
WARPTAB_HOST_DEVICE position<V> locate_among_knots(const axis& along, const Memory& memory, const extent<V>& ends,
                                                   index_of<V> member, V x, locating how) {
  using namespace exact;
  constexpr bool logarithms = features_of<Memory>::value.logarithms;
  const V inside = clamped(ends, x);
  const knot_search<V, Memory> search{along, memory, ends.first, inside};
  index_of<V> cell = guessed_cell(search, x, member);
  if (along.records < along.knots.records) cell = at_most(cell, along.records - 1);
  cell = usable_cell(ends, cell, x, how);
  V knot = search.settle(cell);
  const index_of<V> next = smaller(cell + 1u, ends.last_knot);

  position<V> found{ends.first + cell, ends.first + next, x, V(1), V(1), x, V(0)};
  if (!along.absolute || how.needs_width) {
    found.width = select(next == cell, V(1), distance<V, logarithms>(knot, search.knot_at(next), along.logarithmic));
  } else if (along.inward_cells != 0) {
    knot = search.knot_at(select(cell < along.inward_cells, next, cell));
  }
  found.t = distance<V, logarithms>(knot, how.rule == outside::extrapolate ? x : inside, along.logarithmic);
  if (!along.absolute) found.t = div(found.t, found.width);
  found.witness = found.t;
  if ((how.needs_rate() || how.rule == outside::tangent) && !along.absolute) found.rate = div(found.rate, found.width);
  if (how.rule == outside::tangent) {
    go_past_end(found, distance<V, logarithms>(inside, x, along.logarithmic), found.rate, how.rule);
  }
  if (how.needs_rate() && along.logarithmic) found.rate = div(found.rate, how.continues() ? x : inside);
  return found;
}

template <class V, class Memory>
WARPTAB_HOST_DEVICE position<V> locate_by_spacing(const axis& along, [[maybe_unused]] const Memory& memory,
                                                  [[maybe_unused]] const extent<V>& ends,
                                                  [[maybe_unused]] index_of<V> member, V x, locating how) {
  constexpr features may = features_of<Memory>::value;
  if constexpr (may.has(spacing::binades)) {
    if (along.spacing == spacing::binades) return locate_in_binades(along, x, how);
  }
  if constexpr (may.logarithms && may.has(spacing::geometric)) {
    if (along.spacing == spacing::geometric) return locate_geometric(along, x, how);
  }
  if constexpr (may.has(spacing::guessed) || may.has(spacing::indexed) || may.has(spacing::searched)) {
    if (along.spacing != spacing::uniform) return locate_among_knots(along, memory, ends, member, x, how);
  }
  return locate_uniform(along, x, how);
}

/// `member` counts from 0 and is in range.
template <class V, class Memory>
WARPTAB_HOST_DEVICE position<V> locate_on(const axis& along, const Memory& memory, V x, locating how,
                                          index_of<V> member = index_of<V>(0)) {
  using namespace exact;
  const extent<V> ends = extent_of<V>(along, memory, member);
  if constexpr (features_of<Memory>::value.wraps) {
    if (how.rule == outside::wrap) x = wrapped(ends, x);
  }
  if (how.rule == outside::nan) {
    x = select(less(x, ends.low) || less(ends.high, x), V(canonical_nan<element_of<V>>()), x);
  }
  position<V> found = locate_by_spacing(along, memory, ends, member, x, how);
  if (how.rule == outside::zero) found.beyond = sub(x, clamped(ends, x));
  return found;
}

}  // namespace warptab::detail::lookup
