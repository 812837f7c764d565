// Quicker forms, for vectors, of steps in the core's lookups. They give the same bits.
#pragma once

#include <warptab/detail/lut/arithmetic.hpp>
#include <warptab/exact_math.hpp>

#include "kernels/vector.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

template <class T>
HWY_INLINE lanes<T> minimum(lanes<T> a, lanes<T> b) {
  return each<lanes<T>>([](auto x, auto y) { return hn::Min(x, y); }, a, b);
}

HWY_INLINE lanes<u32> at_most(lanes<u32> index, u32 most) { return minimum(index, lanes<u32>(most)); }
HWY_INLINE lanes<u32> smaller(lanes<u32> a, lanes<u32> b) { return minimum(a, b); }

template <class Word>
HWY_INLINE lanes<Word> and_or(lanes<Word> bits, Word kept, Word added) {
  const auto one_step = [](auto x, auto mask, auto ones) { return hn::OrAnd(ones, x, mask); };
  return each<lanes<Word>>(one_step, bits, lanes<Word>(kept), lanes<Word>(added));
}

#if HWY_ARCH_X86
// An x86 minimum or maximum gives its second operand if either is NaN, or if they are equal.

template <class Real>
HWY_INLINE lanes<Real> held_below(lanes<Real> x, lanes<Real> high) {
  return minimum(high, x);
}

template <class Real>
HWY_INLINE lanes<Real> saturated_fma(lanes<Real> a, lanes<Real> b, lanes<Real> c) {
  const auto positive = each<lanes<Real>>([](auto x) { return hn::Max(x, hn::Zero(tag<Real>{})); }, fma(a, b, c));
  return held_below(positive, lanes<Real>(1));
}
#endif

/// From 2^23 or 2^52 up, the low bits of a real count whole numbers.
template <class Real>
HWY_INLINE lanes<u32> whole_in(lanes<Real> shifted) {
  const auto bits = convert<u32>(bits_as<typename lanes<Real>::bits>(shifted));
  return sizeof(Real) == 4 ? bits - detail::bit_cast<u32>(0x1p23f) : bits;
}

#if WARPTAB_AVX512
/// As on the device, the sum is rounded down.
template <class Real>
HWY_INLINE exact::whole_and_part<lanes<Real>> split_product(lanes<Real> a, lanes<Real> b, u32 /*most*/) {
  const lanes<Real> shift = detail::integer_binade<Real>;
  const auto rounded_down = [](auto x, auto y, auto z) {
    constexpr int down = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;
    if constexpr (sizeof(Real) == 4) x.raw = _mm512_fmadd_round_ps(x.raw, y.raw, z.raw, down);
    if constexpr (sizeof(Real) == 8) x.raw = _mm512_fmadd_round_pd(x.raw, y.raw, z.raw, down);
    return x;
  };
  const auto shifted = each<lanes<Real>>(rounded_down, a, b, shift);
  return {whole_in(shifted), fma(a, b, shift - shifted)};
}
#else
/// The floor of the rounded product is nearly always that of the exact one.
template <class Real>
HWY_INLINE exact::whole_and_part<lanes<Real>> split_product(lanes<Real> a, lanes<Real> b, u32 most) {
  const auto whole = each<lanes<Real>>([](auto x) { return hn::Floor(x); }, a * b);
  const lanes<Real> part = fma(a, b, 0 - whole);
  if (HWY_UNLIKELY(any(part < 0))) return exact::split_product(a, b, most);
  return {whole_in(whole + detail::integer_binade<Real>), part};
}
#endif

}  // namespace warptab::cpu::WARPTAB_TARGET
