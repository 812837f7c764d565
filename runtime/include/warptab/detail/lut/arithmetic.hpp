// The small steps of a lookup. Each has a form for any number or vector, and some a quicker one on the device that
// gives the same bits.
#pragma once

#include <warptab/detail/lanes.hpp>

namespace warptab::exact {

/// The one NaN that a lookup gives. It is the one that a GPU's float arithmetic makes.
template <class Real>
WARPTAB_HOST_DEVICE Real canonical_nan() {
  if constexpr (sizeof(Real) == 4) {
    return detail::bit_cast<float>(0x7fffffffu);
  } else {
    return detail::bit_cast<double>(0x7fffffffffffffffull);
  }
}

template <class V>
WARPTAB_HOST_DEVICE auto is_number(V x) {
  return less_equal(x, x);
}

/// The smaller of two indexes.
template <class Index>
WARPTAB_HOST_DEVICE Index at_most(Index index, u32 most) {
  return select(index < Index(most), index, Index(most));
}

template <class Index>
WARPTAB_HOST_DEVICE Index smaller(Index a, Index b) {
  return select(a < b, a, b);
}

/// The whole part of x, which is above -1, but no more than `most`. NaN gives some number in that range.
template <class V>
WARPTAB_HOST_DEVICE lanes_of<V, u32> truncated(V x, u32 most) {
  return at_most(convert<u32>(convert<i32>(select(less(V(0), x), x, V(0)))), most);
}

/// min(x, high), and NaN if x is.
template <class V>
WARPTAB_HOST_DEVICE V held_below(V x, V high) {
  return select(less(high, x), high, x);
}

/// max(x, low), and NaN if x is. `low` is not -0.
template <class V>
WARPTAB_HOST_DEVICE V held_above(V x, V low) {
  return select(less_equal(x, low), low, x);
}

/// |x|, but of either sign for a zero or a NaN.
template <class V>
WARPTAB_HOST_DEVICE V unsigned_size(V x) {
  return select(less(x, V(0)), -x, x);
}

/// The index before one that is not 0. Under -ffast-math a NaN can get here with 0, which stays.
template <class Index>
WARPTAB_HOST_DEVICE Index previous(Index index) {
  return select(index == 0u, index, index - 1u);
}

/// a b + c held within [0, 1], and 0 for NaN.
template <class V>
WARPTAB_HOST_DEVICE V saturated_fma(V a, V b, V c) {
  const V sum = fma(a, b, c);
  return held_below(select(less(V(0), sum), sum, V(0)), V(1));
}

/// `t`, which is not negative, or NaN if x is.
template <class V>
WARPTAB_HOST_DEVICE V with_nan_of(V t, V x) {
  return select(is_number(x), t, x);
}

template <class V>
struct whole_and_part {
  lanes_of<V, u32> whole;
  V part;
};

/// The floor of the exact product, which lies in [0, most], and the rest of it.
template <class V>
WARPTAB_HOST_DEVICE whole_and_part<V> split_product(V a, V b, u32 most) {
  using Real = element_of<V>;
  const V rounded_down = convert<Real>(convert<i32>(mul(a, b)));
  const V whole = select(less(fma(a, b, sub(V(0), rounded_down)), V(0)), sub(rounded_down, V(1)), rounded_down);
  // Under -ffast-math a NaN can get this far.
  return {at_most(convert<u32>(convert<i32>(whole)), most), fma(a, b, sub(V(0), whole))};
}

/// The greatest integer that is not above x.
template <class V>
WARPTAB_HOST_DEVICE V whole_below(V x) {
  using Real = element_of<V>;
  const V limit(sizeof(Real) == 4 ? Real(0x1p23) : Real(0x1p52));
  const auto negative = less(x, V(0));
  const V shift = select(negative, -limit, limit);
  const V nearest = sub(add(x, shift), shift);
  const V below = select(less(x, nearest), sub(nearest, V(1)), nearest);
  return select(less(select(negative, -x, x), limit), below, x);
}

/// The float that the bits of a half stand for.
template <class Bits>
WARPTAB_HOST_DEVICE lanes_of<Bits, float> from_half(Bits half) {
  using V = lanes_of<Bits, float>;
  const auto bits = convert<u32>(half);
  const auto magnitude = bits & 0x7fffu;
  const V small = mul(convert<float>(convert<i32>(magnitude)), V(0x1p-24f));
  const V normal = bits_as<float>((magnitude << 13) +
                                  select(magnitude < 0x7c00u, decltype(bits)(112u << 23), decltype(bits)(224u << 23)));
  const V value = bits_as<float>(bits_as<u32>(select(magnitude < 0x400u, small, normal)) | ((bits & 0x8000u) << 16));
  return select(magnitude < 0x7c01u, value, V(canonical_nan<float>()));
}

#ifdef __CUDA_ARCH__

/// The bits of the float 2^23.
inline constexpr u32 floor_bias = 0x4b000000u;

// Adding 2^23 or 2^52 while rounding down leaves the floor in the low bits, and spares the slow conversion unit.
WARPTAB_HOST_DEVICE whole_and_part<float> split_product(float a, float b, u32) {
  float shifted;
  asm("fma.rm.f32 %0, %1, %2, 0f4b000000;" : "=f"(shifted) : "f"(a), "f"(b));
  return {__float_as_uint(shifted) - floor_bias, fma(a, b, sub(0x1p23f, shifted))};
}

WARPTAB_HOST_DEVICE whole_and_part<double> split_product(double a, double b, u32) {
  const double shifted = __fma_rd(a, b, 0x1p52);
  return {static_cast<u32>(__double2loint(shifted)), fma(a, b, sub(0x1p52, shifted))};
}

/// Doubles have no saturating form, but their high words compare as integers. A NaN gives 0 or 1.
WARPTAB_HOST_DEVICE double saturated_fma(double a, double b, double c) {
  constexpr int one = 0x3ff00000;
  const double sum = fma(a, b, c);
  const int high = __double2hiint(sum);
  return __hiloint2double(::min(::max(high, 0), one), static_cast<u32>(high) < one ? __double2loint(sum) : 0);
}

// clang-format off
WARPTAB_HOST_DEVICE float saturated_fma(float a, float b, float c) { asm("fma.rn.sat.f32 %0, %0, %1, %2;" : "+f"(a) : "f"(b), "f"(c)); return a; }
WARPTAB_HOST_DEVICE float unsigned_size(float x) { asm("abs.f32 %0, %0;" : "+f"(x)); return x; }
WARPTAB_HOST_DEVICE u32 truncated(float x, u32) { return __float2uint_rz(x); }
WARPTAB_HOST_DEVICE u32 truncated(double x, u32 most) { return ::min(__double2uint_rz(x), most); }
WARPTAB_HOST_DEVICE u32 previous(u32 index) { return index - 1; }
WARPTAB_HOST_DEVICE float from_half(u16 half) { float r; asm("cvt.f32.f16 %0, %1;" : "=f"(r) : "h"(half)); return r; }
#if __CUDA_ARCH__ >= 800
WARPTAB_HOST_DEVICE float held_below(float x, float high) { asm("min.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(high)); return x; }
WARPTAB_HOST_DEVICE float held_above(float x, float low) { asm("max.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(low)); return x; }
// max(t, -|x|) is one instruction.
WARPTAB_HOST_DEVICE float with_nan_of(float t, float x) { asm("{ .reg .f32 m; abs.f32 m, %1; neg.f32 m, m; max.NaN.f32 %0, %0, m; }" : "+f"(t) : "f"(x)); return t; }
#endif
// clang-format on

#endif

}  // namespace warptab::exact
