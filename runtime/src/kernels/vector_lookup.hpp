// Quicker forms, for vectors, of steps in warptab/lut/arithmetic.hpp. They give the same bits.
#pragma once

#include <warptab/lut/arithmetic.hpp>

#include "kernels/vector.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

template <class T>
HWY_INLINE lanes<T> minimum(lanes<T> a, lanes<T> b) {
  return each<lanes<T>>([](auto x, auto y) { return hn::Min(x, y); }, a, b);
}

HWY_INLINE lanes<u32> at_most(lanes<u32> index, u32 most) { return minimum(index, lanes<u32>(most)); }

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

/// The floor of the rounded product is nearly always that of the exact one.
template <class Real>
HWY_INLINE exact::whole_and_part<lanes<Real>> split_product(lanes<Real> a, lanes<Real> b, u32 most) {
  const auto whole = each<lanes<Real>>([](auto x) { return hn::Floor(x); }, a * b);
  const lanes<Real> part = fma(a, b, 0 - whole);
  if (HWY_UNLIKELY(any(part < 0))) return exact::split_product(a, b, most);
  // The low bits of the sum are the integer.
  constexpr Real shift = sizeof(Real) == 4 ? 0x1p23 : 0x1p52;
  const auto bits = convert<u32>(bits_as<typename lanes<Real>::bits>(whole + shift));
  return {sizeof(Real) == 4 ? bits - detail::bit_cast<u32>(0x1p23f) : bits, part};
}

}  // namespace warptab::cpu::WARPTAB_TARGET
