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
#pragma once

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

  template <class T>
  WARPTAB_HOST_DEVICE T read(u32 offset, u32 index) const {
    const T* number = reinterpret_cast<const T*>(data + offset) + index;
#ifdef __CUDA_ARCH__
    return __ldg(number);
#else
    return *number;
#endif
  }

  WARPTAB_HOST_DEVICE u32 guide(const shape& law, u32 bucket) const { return read<u32>(law.guide_offset, bucket); }
  WARPTAB_HOST_DEVICE u64 key(const shape& law, u32 entry) const { return read<u64>(law.keys_offset, entry); }

  template <class Real>
  WARPTAB_HOST_DEVICE Real outcome(u32 entry) const {
    return read<Real>(0, entry);
  }

  template <class Real>
  WARPTAB_HOST_DEVICE exact::record<Real, piece_terms<Real>> piece(u32 entry) const {
    using namespace exact;
#ifdef __CUDA_ARCH__
    constexpr int loads = piece_terms<Real> * sizeof(Real) / sizeof(uint4);
    record<uint4, loads> parts;
    WARPTAB_UNROLL
    for (int i = 0; i < loads; ++i) parts.at[i] = read<uint4>(0, entry * loads + i);
    return bit_cast<record<Real, piece_terms<Real>>>(parts);
#else
    return gather<piece_terms<Real>>(reinterpret_cast<const Real*>(data), u64{entry} * piece_terms<Real>);
#endif
  }
};

/// The last entry from `first` to `last` whose key is not above `key`.
template <class Arrays>
WARPTAB_HOST_DEVICE u32 entry_of_key(const shape& law, const Arrays& arrays, u32 first, u32 last, u64 key) {
  while (first < last) {
    const u32 middle = (first + last + 1) / 2;
    if (arrays.key(law, middle) <= key) {
      first = middle;
    } else {
      last = middle - 1;
    }
  }
  return first;
}

/// A place in the unit interval, by its distance from the nearer end.
template <class Real>
struct tail {
  /// From 2^-65 to 1/2.
  Real probability;
  bool upper;
};

/// The tail of (w + 1/2) / 2^bits, where w is the leading `bits` bits of `word`, and the rest are zero.
template <class Real, class Word>
WARPTAB_HOST_DEVICE tail<Real> tail_of_word(Word word, int bits) {
  using Signed = conditional<sizeof(Word) == 4, i32, i64>;
  constexpr int width = 8 * sizeof(Word);
  constexpr Real unit = width == 32 ? Real(0x1p-32) : Real(0x1p-64);
  const auto ones_if_upper = static_cast<Word>(static_cast<Signed>(word) >> (width - 1));
  const auto from_end = static_cast<Signed>(word ^ (ones_if_upper & (~Word{0} << (width - bits))));
  const Real half_cell = static_cast<Real>(Word{1} << (width - bits)) * (unit / 2);
  return {exact::fma(static_cast<Real>(from_end), unit, half_cell), word >> (width - 1) != 0};
}

template <class Real>
WARPTAB_HOST_DEVICE Real piece_at(const exact::record<Real, piece_terms<Real>>& piece, Real t) {
  Real sum = piece.at[piece_terms<Real> - 1];
  WARPTAB_UNROLL_EVERYWHERE
  for (int power = piece_terms<Real> - 2; power >= 0; --power) sum = exact::fma(sum, t, piece.at[power]);
  return sum;
}

/// Buckets count from the least probability, with the two sides taking turns. A piece's t counts from its first input.
template <class Real, class Arrays>
WARPTAB_HOST_DEVICE Real continuous_quantile(const shape& law, const Arrays& arrays, const tail<Real>& from_end) {
  using Bits = bits_of<Real>;
  constexpr u32 least_exponent = (sizeof(Real) == 4 ? 127 : 1023) + least_tail_exponent;
  const binade_place<Real> place = place_in_binade(from_end.probability, law.bucket_bits);
  const u32 bucket = 2 * (static_cast<u32>(place.piece) - (least_exponent << law.bucket_bits)) + from_end.upper;
  if (law.method == method::smooth) return piece_at(arrays.template piece<Real>(bucket), place.t);

  const u32 entry = entry_of_key(law, arrays, arrays.guide(law, bucket), arrays.guide(law, bucket + 1) - 1,
                                 bit_cast<Bits>(from_end.probability));
  const Real start = bit_cast<Real>(static_cast<Bits>(arrays.key(law, entry)));
  const Real t = exact::sub(place.t, place_in_binade(start, law.bucket_bits).t);
  return piece_at(arrays.template piece<Real>(entry), t);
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
  WARPTAB_HOST_DEVICE static constexpr u32 slot(u32 bucket) { return bucket ^ ((bucket >> 5 ^ bucket >> 10) & 31); }

  WARPTAB_HOST_DEVICE constexpr u32 place_mask() const { return (1u << place_bits) - 1; }
  WARPTAB_HOST_DEVICE constexpr u32 outcome(u32 entry) const { return (entry & ~crowded) >> place_bits; }
};

/// The outcome whose run holds a 64-bit word.
template <class Real, class Arrays>
WARPTAB_HOST_DEVICE Real discrete_quantile(const shape& law, const Arrays& arrays, u64 key) {
  const discrete_guide layout{32 - law.bucket_bits};
  const auto upper = static_cast<u32>(key >> 32);
  const u32 bucket = upper >> layout.place_bits;
  const u32 guide = arrays.guide(law, discrete_guide::slot(bucket));
  const u32 sum = guide + (upper & layout.place_mask());
  u32 entry = sum >> layout.place_bits;
  if (sum >= discrete_guide::crowded || (~sum & layout.place_mask()) == 0) {
    const u32 next_guide = arrays.guide(law, discrete_guide::slot(bucket + 1));
    entry = entry_of_key(law, arrays, layout.outcome(guide), layout.outcome(next_guide), key);
  }
  return arrays.template outcome<Real>(entry);
}

/// The quantile of (word + 1/2) / 2^bits. `Word` is u32 or u64, and any bits of it above `bits` are ignored.
template <class Real, class Word, class Arrays>
WARPTAB_HOST_DEVICE Real of_word(const shape& law, const Arrays& arrays, Word word, int bits) {
  constexpr int width = 8 * sizeof(Word);
  const Word aligned = word << (width - bits);
  if (law.method != method::discrete) return continuous_quantile(law, arrays, tail_of_word<Real>(aligned, bits));
  // The last 64-bit word that is not above the middle of the word's cell.
  const u64 below_middle = ~u64{0} >> (bits - 1) >> 2;
  return discrete_quantile<Real>(law, arrays, u64{aligned} << (64 - width) | below_middle);
}

/// The quantile of u. A u beyond the middle of the first or last 64-bit word counts as that, and NaN gives NaN.
template <class Real, class Arrays>
WARPTAB_HOST_DEVICE Real of_uniform(const shape& law, const Arrays& arrays, double u) {
  using namespace exact;
  constexpr u64 infinity = u64{0x7ff} << 52;
  if (bit_cast<u64>(u) << 1 > infinity << 1) {
    return bit_cast<Real>(static_cast<bits_of<Real>>(sizeof(Real) == 4 ? 0x7fc00000 : infinity | u64{1} << 51));
  }
  if (law.method == method::discrete) {
    if (u <= 0 || u >= 1) return discrete_quantile<Real>(law, arrays, u <= 0 ? 0 : ~u64{0});
    const double place = mul(u, 0x1p64);
    const auto whole = static_cast<u64>(place);
    const bool on_border = static_cast<double>(whole) == place && whole != 0;
    return discrete_quantile<Real>(law, arrays, on_border ? whole - 1 : whole);
  }
  const bool upper = u > 0.5;
  const double distance = upper ? sub(1.0, u) : u;
  const double probability = distance < least_tail ? least_tail : distance;
  if constexpr (sizeof(Real) == 4) {
    return continuous_quantile(law, arrays, tail<float>{to_float(probability), upper});
  } else {
    return continuous_quantile(law, arrays, tail<double>{probability, upper});
  }
}

/// Generators of floats give exactly 0 or 1 about once in 2^24 draws. The quantile of 2^-65 would then ruin the moments
/// of a heavy tail, so each stands for the middle of a cell of that size.
template <class Real, class Arrays>
WARPTAB_HOST_DEVICE Real of_uniform(const shape& law, const Arrays& arrays, float u) {
  const double wide = exact::to_double(u);
  if (wide <= 0) return of_uniform<Real>(law, arrays, 0x1p-25);
  return of_uniform<Real>(law, arrays, exact::less_equal(1.0, wide) ? 1 - 0x1p-25 : wide);
}

}  // namespace warptab::detail::quantile
