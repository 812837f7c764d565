// The quantile function of a distribution, from a generator's word or from a uniform number.
//
// A float near 1 cannot tell the last 128 words of 32 bits apart, so a continuous law is not a table in u. It is two
// tables in the probability of the nearer tail, p = min(u, 1 - u), which keeps every bit at both ends. The leading bits
// of the float p, its exponent and a few more, name a bucket, so buckets shrink towards each end as fast as the
// quantile bends. With two more bits, for example, [1/4, 1/2) has four buckets, [1/8, 1/4) has four, and so on down to
// 2^-65, the middle of the last cell of a 64-bit word. A smooth law has one polynomial for each bucket and side. A law
// with kinks or gaps has several in some buckets, and a guide array says which of them to search.
//
// A discrete law gives each outcome a run of 64-bit words, and finds the run that holds a word in integer arithmetic.
// The word's leading bits name a bucket. Most buckets hold the start of at most one run, and their guide entry is made
// so that one addition settles the outcome: see discrete_guide.
//
// A word, an index or a uniform number may be a CPU vector of them, as lanes.hpp describes.
#pragma once

#include <warptab/detail/lut/arithmetic.hpp>
#include <warptab/detail/lut/polynomial.hpp>

namespace warptab::detail::quantile {

enum class method {
  smooth,    ///< One piece for each bucket and side.
  searched,  ///< One or more.
  discrete,
};

/// The data is three arrays. `values` holds each entry's coefficients, lowest first, or its outcome. `guide` has a
/// number for each bucket, and one more. `keys` holds the first input of each entry: the bits of p, or a word.
struct shape {
  quantile::method method = method::smooth;
  bool is_double = false;
  /// A binade of p has 2^bucket_bits buckets. A discrete law has that many in all.
  int bucket_bits = 0;
  u32 entries = 0;
  /// In bytes, and multiples of 16. The values come first.
  u32 guide_offset = 0;
  u32 keys_offset = 0;
  /// The most that a block may keep in shared memory.
  u32 shared_limit = 48 << 10;
};

/// A law for code that is compiled without its header. Both pointers are to host memory.
struct view {
  const quantile::shape* shape;
  const void* data;
};

/// The coefficients of a piece, which fill one or four loads of 16 bytes.
template <class Real>
inline constexpr int piece_terms = sizeof(Real) == 4 ? 4 : 8;

inline constexpr int least_tail_exponent = -65;
inline constexpr double least_tail = 0x1p-65;

/// Reads the arrays where they lie: in the host's memory, or in global memory.
struct plain_arrays {
  const unsigned char* data;

  template <class T, class Index>
  WARPTAB_HOST_DEVICE exact::lanes_of<Index, T> read(u32 offset, Index index) const {
    using namespace exact;
    const T* numbers = reinterpret_cast<const T*>(data + offset);
#ifdef __CUDA_ARCH__
    return __ldg(numbers + index);
#else
    return gather<1>(numbers, index).at[0];
#endif
  }

  template <class Index>
  WARPTAB_HOST_DEVICE Index guide(const shape& law, Index bucket) const {
    return read<u32>(law.guide_offset, bucket);
  }

  template <class Index>
  WARPTAB_HOST_DEVICE exact::lanes_of<Index, u64> key(const shape& law, Index entry) const {
    return read<u64>(law.keys_offset, entry);
  }

  template <class Real, class Index>
  WARPTAB_HOST_DEVICE exact::lanes_of<Index, Real> outcome(Index entry) const {
    return read<Real>(0, entry);
  }

  template <class Real, class Index>
  WARPTAB_HOST_DEVICE exact::record<exact::lanes_of<Index, Real>, piece_terms<Real>> piece(Index entry) const {
    using namespace exact;
#ifdef __CUDA_ARCH__
    constexpr int loads = piece_terms<Real> * sizeof(Real) / sizeof(uint4);
    record<uint4, loads> parts;
    WARPTAB_UNROLL
    for (int i = 0; i < loads; ++i) parts.at[i] = read<uint4>(0, entry * loads + i);
    return bit_cast<record<Real, piece_terms<Real>>>(parts);
#else
    return gather<piece_terms<Real>>(reinterpret_cast<const Real*>(data), entry * u32{piece_terms<Real>});
#endif
  }
};

/// The last of `count` entries from `first` whose key is not above `key`.
template <class Arrays, class Index, class Key>
WARPTAB_HOST_DEVICE Index entry_of_key(const shape& law, const Arrays& arrays, Index first, Index count, Key key) {
  using namespace exact;
  while (any(Index(1) < count)) {
    const Index half = count >> 1;
    first = select(key < arrays.key(law, first + half), first, first + half);
    count = count - half;
  }
  return first;
}

/// A place in the unit interval, by its distance from the nearer end.
template <class V>
struct tail {
  /// From 2^-65 to 1/2.
  V probability;
  /// 1 for the upper end, and 0 for the lower.
  exact::lanes_of<V, u32> side;
};

/// The tail of (w + 1/2) / 2^bits, where w is the leading `bits` bits of `word`, and the rest are zero.
template <class Real, class W>
WARPTAB_HOST_DEVICE tail<exact::lanes_of<W, Real>> tail_of_word(W word, int bits) {
  using namespace exact;
  using V = lanes_of<W, Real>;
  using Word = element_of<W>;
  using Signed = conditional<sizeof(Word) == 4, i32, i64>;
  constexpr int width = 8 * sizeof(Word);
  constexpr Real unit = width == 32 ? Real(0x1p-32) : Real(0x1p-64);
  const W ones_if_upper = convert<Word>(convert<Signed>(word) >> (width - 1));
  const auto from_end = convert<Signed>(word ^ (ones_if_upper & (~Word{0} << (width - bits))));
  const Real half_cell = static_cast<Real>(Word{1} << (width - bits)) * (unit / 2);
  return {fma(convert<Real>(from_end), V(unit), V(half_cell)), convert<u32>(word >> (width - 1))};
}

/// The tail of a double u.
template <class Real, class Wide>
WARPTAB_HOST_DEVICE tail<exact::lanes_of<Wide, Real>> tail_of_uniform(Wide u) {
  using namespace exact;
  using Index = lanes_of<Wide, u32>;
  const Wide probability = held_above(held_below(u, sub(Wide(1), u)), Wide(least_tail));
  return {rounded_to<Real>(probability), select(less(Wide(0.5), u), Index(1), Index(0))};
}

template <class V, int Terms>
WARPTAB_HOST_DEVICE V piece_at(const exact::record<V, Terms>& piece, V t) {
  using namespace exact;
  V sum = piece.at[Terms - 1];
  WARPTAB_UNROLL_EVERYWHERE
  for (int power = Terms - 2; power >= 0; --power) sum = fma(sum, t, piece.at[power]);
  return sum;
}

/// Buckets count from the least probability, with the two sides taking turns. A piece's t counts from its first input.
template <class V, class Arrays>
WARPTAB_HOST_DEVICE V continuous_quantile(const shape& law, const Arrays& arrays, const tail<V>& from_end) {
  using namespace exact;
  using Real = element_of<V>;
  using Bits = bits_of<Real>;
  constexpr u32 least_exponent = (sizeof(Real) == 4 ? 127 : 1023) + least_tail_exponent;
  const binade_place<V> place = place_in_binade(from_end.probability, law.bucket_bits);
  const auto bucket = ((convert<u32>(place.piece) - (least_exponent << law.bucket_bits)) << 1) + from_end.side;
  if (law.method == method::smooth) return piece_at(arrays.template piece<Real>(bucket), place.t);

  const auto first = arrays.guide(law, bucket);
  const auto entry = entry_of_key(law, arrays, first, arrays.guide(law, bucket + 1u) - first,
                                  convert<u64>(bits_as<Bits>(from_end.probability)));
  const V start = bits_as<Real>(convert<Bits>(arrays.key(law, entry)));
  return piece_at(arrays.template piece<Real>(entry), sub(place.t, place_in_binade(start, law.bucket_bits).t));
}

/// The layout of a discrete law's guide entry, from the top: a flag for a bucket in which several runs start, the
/// outcome at the start of the bucket, and the complement of the place at which the next run starts.
///
/// Places are the bits of a key's upper half that follow those of the bucket. Adding a key's place to the entry carries
/// into the outcome just if the key lies past that start. With places of 4 bits, outcome 6 and a next run from place
/// 1001, the entry is 6:0110; the place 0011 gives 6:1001, and the place 1100 gives 7:0010. The place 1001 itself gives
/// 6:1111, which means that the key's lower half must decide.
struct discrete_guide {
  static constexpr u32 crowded = 1u << 31;
  int place_bits;

  /// Where a bucket's entry stands. The Sobol words of a warp differ only in their leading bits, so in plain order all
  /// their entries would lie in one bank of shared memory. Each run of 32 is therefore shuffled by the bits above it.
  template <class Index>
  WARPTAB_HOST_DEVICE static constexpr Index slot(Index bucket) {
    return bucket ^ ((bucket >> 5 ^ bucket >> 10) & 31u);
  }

  WARPTAB_HOST_DEVICE constexpr u32 place_mask() const { return (1u << place_bits) - 1; }

  template <class Index>
  WARPTAB_HOST_DEVICE constexpr Index outcome(Index entry) const {
    return (entry & ~crowded) >> place_bits;
  }
};

/// The outcome whose run holds a 64-bit word.
template <class Real, class Arrays, class Key>
WARPTAB_HOST_DEVICE exact::lanes_of<Key, Real> discrete_quantile(const shape& law, const Arrays& arrays, Key key) {
  using namespace exact;
  using Index = lanes_of<Key, u32>;
  const discrete_guide layout{32 - law.bucket_bits};
  const Index upper = convert<u32>(key >> 32);
  const Index bucket = upper >> layout.place_bits;
  const Index guide = arrays.guide(law, discrete_guide::slot(bucket));
  const Index sum = guide + (upper & layout.place_mask());
  Index entry = sum >> layout.place_bits;
  if (any(sum >= discrete_guide::crowded || (~sum & layout.place_mask()) == 0u)) {
    const Index first = layout.outcome(guide);
    const Index last = layout.outcome(arrays.guide(law, discrete_guide::slot(bucket + 1u)));
    entry = entry_of_key(law, arrays, first, last - first + 1u, key);
  }
  return arrays.template outcome<Real>(entry);
}

/// The quantile of (word + 1/2) / 2^bits. A word is a u32 or a u64, and any bits of it above `bits` are ignored.
template <class Real, class W, class Arrays>
WARPTAB_HOST_DEVICE exact::lanes_of<W, Real> of_word(const shape& law, const Arrays& arrays, W word, int bits) {
  using namespace exact;
  constexpr int width = 8 * sizeof(element_of<W>);
  const W aligned = word << (width - bits);
  if (law.method != method::discrete) return continuous_quantile(law, arrays, tail_of_word<Real>(aligned, bits));
  // The last 64-bit word that is not above the middle of the word's cell.
  const u64 below_middle = ~u64{0} >> (bits - 1) >> 2;
  return discrete_quantile<Real>(law, arrays, convert<u64>(aligned) << (64 - width) | below_middle);
}

/// The last 64-bit word that lies below u. A u outside the unit interval counts as its nearer end.
template <class Wide>
WARPTAB_HOST_DEVICE exact::lanes_of<Wide, u64> word_below(Wide u) {
  using namespace exact;
  // The double before u, with ones in the bits that it lacks, shifted from its binade to its place.
  const auto before = bits_as<u64>(held_below(u, Wide(1))) - u64{1};
  const auto digits = before << 11 | (u64{1} << 63 | 0x7ff);
  const auto word = digits >> ((u64{1022} - (before >> 52)) & u64{63});
  return select(less(Wide(0x1p-64), u), word, lanes_of<Wide, u64>(0));
}

/// A uniform number as a double. Generators of floats give exactly 0 or 1 about once in 2^24 draws. The quantile of
/// 2^-65 would then ruin the moments of a heavy tail, so each stands for the middle of a cell of that size.
template <class V>
WARPTAB_HOST_DEVICE exact::lanes_of<V, double> widened(V u) {
  using namespace exact;
  if constexpr (sizeof(element_of<V>) == 8) {
    return u;
  } else {
    using Wide = lanes_of<V, double>;
    const Wide wide = to_double(u);
    return select(less_equal(wide, Wide(0)), Wide(0x1p-25), select(less_equal(Wide(1), wide), Wide(1 - 0x1p-25), wide));
  }
}

/// The quantile of a float or double u. One beyond the middle of the first or last 64-bit word counts as that, and NaN
/// gives NaN.
template <class Real, class Arrays, class V>
WARPTAB_HOST_DEVICE exact::lanes_of<V, Real> of_uniform(const shape& law, const Arrays& arrays, V u) {
  using namespace exact;
  constexpr u64 infinity = u64{0x7ff} << 52;
  constexpr bits_of<Real> nan = sizeof(Real) == 4 ? 0x7fc00000 : infinity | u64{1} << 51;
  const auto given = widened(u);
  // A test of the bits holds under -ffast-math too.
  const auto is_nan = bits_as<u64>(given) << 1 > infinity << 1;
  const auto wide = select(is_nan, lanes_of<V, double>(0.5), given);
  const auto draw = law.method == method::discrete ? discrete_quantile<Real>(law, arrays, word_below(wide))
                                                   : continuous_quantile(law, arrays, tail_of_uniform<Real>(wide));
  return select(is_nan, lanes_of<V, Real>(bit_cast<Real>(nan)), draw);
}

}  // namespace warptab::detail::quantile
