// Guesses the cell of an input among uneven knots, with one load and no search.
//
// The bits of a positive float, read as an integer, rise with its value. So the bits of 1 + |x - origin| scale, less
// those of 1, number the inputs in their order. We call that number an input's place. Its leading bits name a bucket,
// and each bucket stores a straight line from the place to the cell. The generator puts the line on or above every
// knot of the bucket, so a guess is never too low, and the knot of the guessed cell shows whether it is too high.
// Like the steps between floats, buckets double in width at each power of two. That suits knots that crowd towards
// the origin, and a small scale makes the buckets even.
//
// For example, take the knots 0, 1, 1.25, 1.5, 1.75, 2 and 3, with origin 0, scale 1 and split 1. The float 1 + x
// runs from 1 to 4, and with two buckets in each binade they start at x = 0, 0.5, 1, 2 and 3. The bucket from 1 to 2
// holds the cells 1 to 4, so its line is 1 + 4 (x - 1). At x = 1.6 that is 3.4, and the guess is cell 3, whose knot
// 1.5 confirms it.
//
// Several lists of knots, such as those of a family's members, may share the buckets. A bucket then has a line for
// each.
//
// A line is one word, with the height in its high bits and the slope in its low bits. The guess is the word plus the
// slope times the whole place, shifted down. Multiplying by the whole place spares masking off the bucket's number.
// That adds a constant for each bucket, which the generator has taken from the height beforehand, modulo 2^32.
#pragma once

#include <warptab/detail/lut/arithmetic.hpp>
#include <warptab/detail/lut/polynomial.hpp>
#include <warptab/detail/lut/shape.hpp>

namespace warptab::detail::lookup {

template <class V>
using index_of = exact::lanes_of<V, u32>;

/// A number of a shape, in every lane.
template <class V>
WARPTAB_HOST_DEVICE V constant(double value) {
  return V(static_cast<exact::element_of<V>>(value));
}

/// The place of an input that lies on the axis: its bucket, followed by `slope_bits` more bits. It never falls as the
/// input rises.
template <class V>
WARPTAB_HOST_DEVICE index_of<V> place_of(const bucket_index& index, V inside) {
  using namespace exact;
  using Real = element_of<V>;
  // A double counts by the bits that a float would have.
  constexpr int bits = detail::mantissa_bits<float>;
  constexpr int dropped = detail::mantissa_bits<Real> - bits;
  const auto one = static_cast<u32>(detail::bit_cast<detail::bits_of<Real>>(Real{1}) >> dropped);
  const bool both_sides = index.origin_place != 0;

  const V away = index.origin == 0 ? inside : sub(inside, constant<V>(index.origin));
  const V grown = fma(both_sides ? unsigned_size(away) : away, constant<V>(index.scale), V(1));
  const index_of<V> steps = convert<u32>(bits_as<detail::bits_of<Real>>(grown) >> dropped);
  index_of<V> place = steps + (index.origin_place - one);
  if (both_sides) place = select(less(away, V(0)), index_of<V>(index.origin_place + one - 1) - steps, place);
  return at_most(place, index.top_place) >> (bits - index.split - index.slope_bits);
}

/// The cell that a bucket's line gives at a place.
template <class Index>
WARPTAB_HOST_DEVICE Index cell_on_line(const bucket_index& index, Index line, Index place) {
  const Index slope = line & ((1u << index.slope_bits) - 1);
  return (line + slope * place) >> index.fraction_bits;
}

}  // namespace warptab::detail::lookup
