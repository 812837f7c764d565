// Quantile formulas whose tails are rare and slow.
//
// One number in twenty is in the tails of Acklam's formula, but every other vector of sixteen holds such a number. So a
// first pass gives every lane the formula for the middle, and lists the places that needed a tail. A second pass fills
// whole vectors with those alone.
#pragma once

#include <cstring>

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// The most numbers that one call takes.
inline constexpr u32 tail_batch = 512;

/// Stands for detail::tails_at_once in the first pass, and notes a bit for each lane. Each call is for the next vector.
struct noted_tails {
  u8* bits;
  u32 noted = 0;

  template <class Mask>
  [[gnu::always_inline]] bool operator()(Mask in_tail) {
#if WARPTAB_VECTORS
    u64 mask = 0;
    hn::StoreMaskBits(tag<u32>{}, resized<u32>(in_tail).part[0], reinterpret_cast<u8*>(&mask));
#else
    const u64 mask = in_tail;
#endif
    if constexpr (width % 8 == 0) {
      std::memcpy(bits + noted / 8, &mask, width / 8);
    } else {
      bits[noted / 8] |= mask << noted % 8;
    }
    noted += width;
    return false;
  }
};

/// Writes `count` values, a multiple of the width. middle(inputs, tails) is right unless it tells `tails` otherwise,
/// and whole(inputs) is always right.
template <class Real, class Input, class Middle, class Whole>
[[gnu::flatten, gnu::noinline]] void map_tails_apart(const Input* inputs, u32 count, Real* values, const Middle middle,
                                                     const Whole whole) {
  u64 in_tail[tail_batch / 64] = {};
  noted_tails noted{reinterpret_cast<u8*>(in_tail)};
  for (u32 i = 0; i < count; i += width) store(middle(load(inputs + i), noted), values + i);

  u32 tails = 0;
  u16 places[tail_batch];
  alignas(64) Input tail_inputs[tail_batch + width];
  for (u32 first = 0; first < count; first += 64) {
    for (u64 rest = in_tail[first / 64]; rest != 0; rest &= rest - 1, ++tails) {
      places[tails] = first + detail::lowest_bit(rest);
      tail_inputs[tails] = inputs[places[tails]];
    }
  }
  store(lanes<Input>(inputs[0]), tail_inputs + tails);

  alignas(64) Real tail_values[tail_batch];
  for (u32 i = 0; i < tails; i += width) store(whole(load(tail_inputs + i)), tail_values + i);
  for (u32 i = 0; i < tails; ++i) values[places[i]] = tail_values[i];
}

}  // namespace warptab::cpu::WARPTAB_TARGET
