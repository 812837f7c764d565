// The pieces of a fitted table: how coefficients are packed, and how a float's own bits find its piece.
#pragma once

#include <warptab/detail/lanes.hpp>

namespace warptab::detail {

/// The unsigned integer as wide as `Real`.
template <class Real>
using bits_of = conditional<sizeof(Real) == 4, u32, u64>;

template <class Real>
inline constexpr int mantissa_bits = sizeof(Real) == 4 ? 23 : 52;

/// The float or double that starts `offset` bits into a record of words as wide as itself, counting from the top of
/// the first word. The record is `word[0]` to `word[words - 1]`, and zeros follow it.
///
/// Higher coefficients need fewer digits, so a record lets them overlap: the leading bits of one are also the last
/// bits of the one before, which the fitter allows for. With a constant offset this is one funnel shift, or nothing.
template <class Real, class Words>
WARPTAB_HOST_DEVICE auto packed_coefficient(const Words& word, int words, int offset) {
#ifdef __CUDA_ARCH__
  // nvcc finds no funnel shift in the portable form, and spends three instructions on each.
  constexpr int halves = sizeof(Real) / 4;
  const auto part = [&](int i) {
    return i < halves * words ? static_cast<u32>(word[i / halves] >> (halves - 1 - i % halves) * 32) : 0;
  };
  const auto shifted = [&](int i) {
    return offset % 32 == 0 ? part(i) : __funnelshift_l(part(i + 1), part(i), offset);
  };
  if constexpr (halves == 1) {
    return __uint_as_float(shifted(offset / 32));
  } else {
    return __hiloint2double(shifted(offset / 32), shifted(offset / 32 + 1));
  }
#else
  using namespace exact;
  constexpr int width = 8 * sizeof(Real);
  const int first = offset / width;
  const int skipped = offset % width;
  auto bits = word[first] << skipped;
  if (skipped != 0 && first + 1 < words) bits = bits | word[first + 1] >> (width - skipped);
  return bits_as<Real>(bits);
#endif
}

/// How many words of a record can hold part of the coefficient at `offset`, given where the last two start.
///
/// Coefficients either follow one another, or are nested: each word starts with one of the lower powers, which costs
/// nothing to read, and the higher powers fill the ends of the words, from the last word back.
template <class Real>
WARPTAB_HOST_DEVICE int packed_reach(int words, int offset, int last_but_one, int last) {
  return last < last_but_one ? offset / static_cast<int>(8 * sizeof(Real)) + 1 : words;
}

/// (bits & kept) | added. Given two constants, nvcc would spend two instructions on it.
template <class W, class Word>
WARPTAB_HOST_DEVICE W and_or(W bits, Word kept, Word added) {
#ifdef __CUDA_ARCH__
  constexpr int below = 8 * sizeof(Word) - 32;
  constexpr Word rest = (Word{1} << below) - 1;
  u32 top = bits >> below;
  asm("lop3.b32 %0, %0, %1, %2, 0xea;" : "+r"(top) : "r"(u32(kept >> below)), "r"(u32(added >> below)));
  return W{top} << below | (((bits & kept) | added) & rest);
#else
  return (bits & kept) | added;
#endif
}

/// Where a positive number lies when each binade is cut into 2^`split` equal pieces.
template <class V>
struct binade_place {
  /// Counted from the piece that holds 0.
  exact::lanes_of<V, bits_of<exact::element_of<V>>> piece;
  /// The distance from the start of the piece, over the start of the binade: exact, and in [0, 2^-split).
  V t;
};

template <class V>
WARPTAB_HOST_DEVICE binade_place<V> place_in_binade(V positive, int split) {
  using namespace exact;
  using Real = element_of<V>;
  using Bits = bits_of<Real>;
  const int shift = mantissa_bits<Real> - split;
  const auto bits = bits_as<Bits>(positive);
  const V one_plus_t = bits_as<Real>(and_or(bits, (Bits{1} << shift) - 1, bit_cast<Bits>(Real{1})));
  return {bits >> shift, sub(one_plus_t, V(Real{1}))};
}

}  // namespace warptab::detail
