// Randomisations of a digital net, as pure functions of a seed and a dimension.
//
// Each keeps the net's stratification and makes every point uniform. A word's leading bits are scrambled in the same
// way at every width, so a 30, a 32 and a 64-bit table agree as far as each goes.
#pragma once

#include <warptab/detail/lanes.hpp>

namespace warptab {

enum class scramble : u8 { none, shift, lms, owen };

namespace exact {

template <class Word>
WARPTAB_HOST_DEVICE Word reverse_bits(Word word) {
  static_assert(detail::is_same<Word, u32> || detail::is_same<Word, u64>);
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) == 4) return __brev(word);
  return static_cast<Word>(__brevll(word));
#else
  constexpr Word ones = ~Word{0};
  word = (word >> 1 & ones / 3) | (word & ones / 3) << 1;
  word = (word >> 2 & ones / 5) | (word & ones / 5) << 2;
  word = (word >> 4 & ones / 17) | (word & ones / 17) << 4;
  if constexpr (sizeof(Word) == 4) return __builtin_bswap32(word);
  return static_cast<Word>(__builtin_bswap64(word));
#endif
}

}  // namespace exact

namespace detail {

/// All that an Owen scramble takes from its seed and dimension. A vector may hold other keys in each lane.
template <class Key>
struct owen_keys {
  Key first_addend;
  Key multiplier;
  Key second_addend;
};

/// The first step of an Owen scramble. It is linear, so a loop over points can apply it to the direction numbers.
template <class W>
WARPTAB_HOST_DEVICE W reversed_word(W word, int bits) {
  using namespace exact;
  return reverse_bits(word << (8 * static_cast<int>(sizeof(element_of<W>)) - bits));
}

/// Owen's nested scramble: each bit is flipped by a hash of the bits before it. With the bits reversed, that is a hash
/// in which carries run only upward (Laine and Karras, 2011; Burley, JCGT 9(4), 2020). The multipliers' low halves are
/// Nathan Vegdahl's. `x` is reversed_word(word, bits).
template <class W, class Key>
WARPTAB_HOST_DEVICE W owen_scrambled(W x, const owen_keys<Key>& keys, int bits) {
  using namespace exact;
  using Word = element_of<W>;
  const int spare_bits = 8 * static_cast<int>(sizeof(Word)) - bits;
  x = x ^ (x * W(static_cast<Word>(0x9e3779b93d20adeau)));
  x = (x + W(keys.first_addend)) * W(keys.multiplier);
  x = x ^ (x * W(static_cast<Word>(0xbf58476d05526c56u)));
  x = x + W(keys.second_addend);
  x = x ^ (x * W(static_cast<Word>(0x94d049bb53a22864u)));
  return reverse_bits(x) >> spare_bits;
}

/// The randomisations of one dimension under one seed. Words have `bits` bits, in a u32, a u64 or a vector of either.
class scrambler {
 public:
  /// `dimension` counts from 0 in the table's source: add the convention's first_dimension.
  WARPTAB_HOST_DEVICE scrambler(u64 seed, u32 dimension) {
    // SplitMix64's output function, which a loop over dimensions computes once.
    seed += 0x9e3779b97f4a7c15u;
    seed = (seed ^ seed >> 30) * 0xbf58476d1ce4e5b9u;
    seed = (seed ^ seed >> 27) * 0x94d049bb133111ebu;
    seed ^= seed >> 31;
    start_ = hash(static_cast<u32>(seed) + dimension * 0x9e3779b9u);
    stride_ = hash(static_cast<u32>(seed >> 32) + start_);
  }

  /// The word that a digital shift XORs into every coordinate.
  template <class Word>
  WARPTAB_HOST_DEVICE Word shift(int bits) const {
    return leading<Word>(0) >> spare_bits<Word>(bits);
  }

  /// The product with a random unit lower-triangular matrix (Matousek, J. Complexity 14, 1998). It takes a step for
  /// each bit, but it is linear: apply it to the direction numbers once, and not to every point.
  template <class W>
  WARPTAB_HOST_DEVICE W linear(W word, int bits) const {
    using Word = exact::element_of<W>;
    W product = word;
    for (int diagonal = 1; diagonal < bits; ++diagonal) {
      product = product ^ ((word >> diagonal) & W(leading<Word>(diagonal) >> spare_bits<Word>(bits)));
    }
    return product;
  }

  template <class Word>
  WARPTAB_HOST_DEVICE owen_keys<Word> keys() const {
    return {trailing<Word>(start_, 1), trailing<Word>(stride_, 2) | 1,
            trailing<Word>(stride_ >> 16 | stride_ << 16, 3)};
  }

  template <class W>
  WARPTAB_HOST_DEVICE W owen(W word, int bits) const {
    return owen_scrambled(reversed_word(word, bits), keys<exact::element_of<W>>(), bits);
  }

  /// `lms` is the linear scramble followed by the shift.
  template <class W>
  WARPTAB_HOST_DEVICE W apply(scramble kind, W word, int bits) const {
    if (kind == scramble::none) return word;
    if (kind == scramble::owen) return owen(word, bits);
    return (kind == scramble::lms ? linear(word, bits) : word) ^ W(shift<exact::element_of<W>>(bits));
  }

 private:
  /// A bijection with full avalanche; the constants are Chris Wellons's "lowbias32".
  WARPTAB_HOST_DEVICE static u32 hash(u32 x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
  }

  template <class Word>
  WARPTAB_HOST_DEVICE static int spare_bits(int bits) {
    return 8 * static_cast<int>(sizeof(Word)) - bits;
  }

  WARPTAB_HOST_DEVICE u32 draw(u32 number) const { return hash(start_ + number * (stride_ | 1)); }

  /// Random word `number`, from 0 to 63. The wide one starts with the narrow one.
  template <class Word>
  WARPTAB_HOST_DEVICE Word leading(u32 number) const {
    return static_cast<Word>((u64{draw(number)} << 32 | draw(64 + number)) >> (64 - 8 * sizeof(Word)));
  }

  /// `low`, under a random upper half if the word is wide.
  template <class Word>
  WARPTAB_HOST_DEVICE Word trailing(u32 low, u32 number) const {
    return static_cast<Word>(u64{draw(128 + number)} << 32 | low);
  }

  u32 start_;
  u32 stride_;
};

}  // namespace detail
}  // namespace warptab
