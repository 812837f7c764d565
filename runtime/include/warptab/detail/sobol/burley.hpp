// The shuffle and scramble of QuantLib's Burley2020SobolRsg (Burley, JCGT 9(4), 2020).
//
// One hash does both. In a mirrored word, sums and products carry only upward, so the hash flips each bit of the word
// by a function of the bits before it, which is Owen's scramble. Applied to the index, it shuffles the points and keeps
// every aligned run of 2^k together. The word is then no linear function of the position, so each one is computed
// afresh.
#pragma once

#include <warptab/detail/sobol/scramble.hpp>

namespace warptab::detail {

WARPTAB_HOST_DEVICE u32 burley_scrambled(u32 word, u32 seed) {
  u32 x = reversed_word(word, 32) + seed;
  x ^= x * 0x6c50b47cu;
  x ^= x * 0xb82f1e52u;
  x ^= x * 0xc7afe638u;
  x ^= x * 0x8d22f6e6u;
  return reversed_word(x, 32);
}

/// The index in natural order at which the table is read. QuantLib's generators skip index 0, and so add 1.
WARPTAB_HOST_DEVICE u32 shuffled_index(u32 index, u32 seed) { return burley_scrambled(index, seed) + 1; }

}  // namespace warptab::detail
