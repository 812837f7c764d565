// Finds the last knot that is not above an input.
#pragma once

#include <warptab/detail/lut/bucket_index.hpp>
#include <warptab/detail/lut/features.hpp>

namespace warptab::detail::lookup {

/// The part of an axis that one member of a family has. Where members share their knots, that is all of it.
template <class V>
struct extent {
  V low;
  V high;
  /// The member's first knot. The others count from it.
  index_of<V> first;
  index_of<V> last_knot;
  index_of<V> last_cell;
};

template <class V>
WARPTAB_HOST_DEVICE extent<V> whole_extent(const axis& along) {
  using Index = index_of<V>;
  return {constant<V>(along.low), constant<V>(along.high), Index(0), Index(along.knots.records - 1),
          Index(along.last_cell)};
}

template <class V, class Memory>
WARPTAB_HOST_DEVICE extent<V> extent_of(const axis& along, [[maybe_unused]] const Memory& memory,
                                        [[maybe_unused]] index_of<V> member) {
  using namespace exact;
  using Real = element_of<V>;
  if constexpr (features_of<Memory>::value.own_knots) {
    if (along.extents.records != 0) {
      const auto ends = memory.template read<detail::bits_of<Real>, 2>(along.extents, member, 0);
      const auto knots = memory.template read<detail::bits_of<Real>, 2>(along.extents, member, 2);
      const auto last_cell = memory.template read<detail::bits_of<Real>, 1>(along.extents, member, 4);
      return {bits_as<Real>(ends.at[0]), bits_as<Real>(ends.at[1]), convert<u32>(knots.at[0]),
              convert<u32>(knots.at[1]), convert<u32>(last_cell.at[0])};
    }
  }
  return whole_extent<V>(along);
}

template <class V>
WARPTAB_HOST_DEVICE V clamped(const extent<V>& ends, V x) {
  using namespace exact;
  return held_below(held_above(x, ends.low), ends.high);
}

/// The guess of a bucket index, by the lines of one of its lists of knots. `inside` lies on the whole axis.
template <class V, class Memory>
WARPTAB_HOST_DEVICE index_of<V> indexed_guess(const axis& along, const Memory& memory, V inside, index_of<V> list) {
  const index_of<V> place = place_of(along.index, inside);
  index_of<V> line = place >> along.index.slope_bits;
  if (along.index.lists != 1) line = line * along.index.lists + list;
  return cell_on_line(along.index, memory.template read<u32, 1>(along.buckets, line, 0).at[0], place);
}

/// Searches one member's knots, counted from its first.
template <class V, class Memory>
struct knot_search {
  using Index = index_of<V>;

  const axis& along;
  const Memory& memory;
  Index first;
  V inside;

  WARPTAB_HOST_DEVICE V knot_at(Index cell) const {
    return memory.template read<exact::element_of<V>, 1>(along.knots, first + cell, along.knot_column).at[0];
  }

  WARPTAB_HOST_DEVICE Index bisected() const {
    Index found(0);
    WARPTAB_UNROLL
    for (u32 left = along.knots.records - 1; left != 0; left >>= 1) found = advanced(found, Index((left + 1) >> 1));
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

  WARPTAB_HOST_DEVICE Index advanced(Index from, Index steps) const {
    using namespace exact;
    return select(less_equal(knot_at(from + steps), inside), from + steps, from);
  }
};

}  // namespace warptab::detail::lookup
