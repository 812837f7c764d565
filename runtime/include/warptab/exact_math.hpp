// Logarithm and exponential with the same bits on CPU and GPU, in float or double, for one number or a vector.
//
// Errors are below 1 ulp. The double logarithm is within 0.54 ulp, so it nearly always equals a good libm's.
// Zeros, subnormals, infinities and NaN give what the C functions give.
#pragma once

#include <warptab/detail/lanes.hpp>

namespace warptab::detail {

template <class Real>
struct real_format;

/// ln 2 is split so that the product of its high part with any exponent is exact.
template <>
struct real_format<float> {
  using word = u32;
  static constexpr int fraction_bits = 23;
  static constexpr word bias = 127, sqrt_half = 0x3f3504f3u;
  static constexpr float least_normal = 0x1p-126f, largest = 0x1.fffffep127f;
  static constexpr float ln2_high = 0x1.62e4p-1f, ln2_low = 0x1.7f7d1cp-20f;
  static constexpr float exp_underflow = -104, exp_overflow = 89;
};

template <>
struct real_format<double> {
  using word = u64;
  static constexpr int fraction_bits = 52;
  static constexpr word bias = 1023, sqrt_half = 0x3fe6a09e667f3bcdu;
  static constexpr double least_normal = 0x1p-1022, largest = 0x1.fffffffffffffp1023;
  static constexpr double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
  static constexpr double exp_underflow = -746, exp_overflow = 710;
};

/// 2^fraction_bits. From here to its double, consecutive bit patterns are consecutive integers.
template <class Real>
inline constexpr Real integer_binade = static_cast<Real>(u64{1} << real_format<Real>::fraction_bits);

/// A polynomial by Horner's rule, from the highest power down, with one rounding a term.
template <class V, class First, class... Rest>
WARPTAB_HOST_DEVICE V fused_polynomial(V x, First highest, Rest... lower) {
  using namespace exact;
  using Real = element_of<V>;
  V sum(static_cast<Real>(highest));
  ((sum = fma(sum, x, V(static_cast<Real>(lower)))), ...);
  return sum;
}

/// exponent ln 2 + log(1 + f), for 1 + f from sqrt(1/2) to sqrt(2).
template <class V>
WARPTAB_HOST_DEVICE V reduced_log(V f, V exponent) {
  using namespace exact;
  using format = real_format<element_of<V>>;
  if constexpr (is_same<element_of<V>, float>) {
    // A Chebyshev fit of (log(1 + f) - f) / f^2.
    const V series =
        fused_polynomial(f, 0x1.1d8ea6p-4f, -0x1.d635bcp-4f, 0x1.dea282p-4f, -0x1.fcf4c6p-4f, 0x1.23d21ap-3f,
                         -0x1.555b4ap-3f, 0x1.999d5ap-3f, -0x1.fffffcp-3f, 0x1.555554p-2f, -0.5f);
    const V small = fma(mul(f, series), f, mul(exponent, V(format::ln2_low)));
    return fma(exponent, V(format::ln2_high), add(f, small));
  } else {
    // log(1 + f) = 2 atanh(s) with s = f / (2 + f). Both s and the leading sum keep their rounding errors.
    const V reciprocal = div(V(1.0), add(f, V(2.0)));
    const V s = mul(f, reciprocal);
    const V s_error = mul(fma(-s, f, fma(s, V(-2.0), f)), reciprocal);
    const V square = mul(s, s);
    const V series = fused_polynomial(square, 2.0 / 23, 2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11,
                                      2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3);
    const V whole = mul(exponent, V(format::ln2_high));
    const V sum = fma(s, V(2.0), whole);
    const V sum_error = fma(s, V(2.0), sub(whole, sum));
    const V errors = fma(s_error, fma(square, V(2.0), V(2.0)), fma(exponent, V(format::ln2_low), sum_error));
    return add(sum, fma(mul(s, square), series, errors));
  }
}

/// log(x / 2^scale), for a positive normal x.
template <class V>
WARPTAB_HOST_DEVICE V scaled_log(V x, V scale) {
  using namespace exact;
  using Real = element_of<V>;
  using format = real_format<Real>;
  using Word = typename format::word;
  constexpr Word one = format::bias << format::fraction_bits;
  constexpr Word binade = (format::bias + format::fraction_bits) << format::fraction_bits;
  // The offset makes the exponent field step at sqrt(2) instead of 2.
  const auto moved = bits_as<Word>(x) + (one - format::sqrt_half);
  const V mantissa = bits_as<Real>((moved & ((Word{1} << format::fraction_bits) - 1)) + format::sqrt_half);
  const V field = bits_as<Real>((moved >> format::fraction_bits) | binade);
  return reduced_log(sub(mantissa, V(Real{1})), sub(field, add(scale, V(integer_binade<Real> + format::bias))));
}

/// The integer nearest to x * factor, which must be small.
template <class V>
WARPTAB_HOST_DEVICE V nearest_multiple(V x, exact::element_of<V> factor) {
  using namespace exact;
  const V rounder(integer_binade<element_of<V>> * 3 / 2);
  return sub(fma(x, V(factor), rounder), rounder);
}

/// 2^n, for an integer n in the normal range.
template <class V>
WARPTAB_HOST_DEVICE V power_of_two(V n) {
  using namespace exact;
  using Real = element_of<V>;
  using format = real_format<Real>;
  const V field = add(n, V(integer_binade<Real> + format::bias));
  return bits_as<Real>(bits_as<typename format::word>(field) << format::fraction_bits);
}

template <class Real>
inline constexpr Real log2_of_e = static_cast<Real>(1.4426950408889634);

/// exp(x) / 2^n, where n is the integer nearest to x / ln 2.
template <class V>
WARPTAB_HOST_DEVICE V reduced_exp(V x, V n) {
  using namespace exact;
  using Real = element_of<V>;
  using format = real_format<Real>;
  const V r_high = fma(n, V(-format::ln2_high), x);
  const V r_low = mul(n, V(-format::ln2_low));
  const V r = add(r_high, r_low);
  // Taylor's series for (exp(r) - 1 - r) / r^2, with |r| at most ln(2) / 2.
  V series = r;
  if constexpr (is_same<Real, float>) {
    series = fused_polynomial(r, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5);
  } else {
    series = fused_polynomial(r, 1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880,
                              1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5);
  }
  return add(V(Real{1}), add(r_high, fma(mul(r, r), series, r_low)));
}

}  // namespace warptab::detail

namespace warptab::exact {

/// log(x) for a finite x that is at least the least normal number. Other inputs give a meaningless number.
template <class V>
WARPTAB_HOST_DEVICE V log_of_normal(V x) {
  return detail::scaled_log(x, V(element_of<V>{0}));
}

template <class V>
WARPTAB_HOST_DEVICE V log(V x) {
  using Real = element_of<V>;
  using format = detail::real_format<Real>;
  const auto normal = less_equal(V(format::least_normal), x) && less_equal(x, V(format::largest));
  if (!any(!normal)) return log_of_normal(x);

  constexpr typename format::word infinite = (2 * format::bias + 1) << format::fraction_bits;
  const V zero(Real{0});
  const V infinity(detail::bit_cast<Real>(infinite));
  const V nan(detail::bit_cast<Real>(infinite | infinite >> 1));
  const V finite = detail::scaled_log(select(normal, x, mul(x, V(Real{0x1p64}))), select(normal, zero, V(Real{64})));
  const V positive = select(less(x, infinity), finite, infinity);
  return select(less(zero, x), positive, select(less_equal(zero, x), -infinity, nan));
}

template <class V>
WARPTAB_HOST_DEVICE V exp(V x) {
  using Real = element_of<V>;
  using format = detail::real_format<Real>;
  x = select(less(x, V(format::exp_underflow)), V(format::exp_underflow), x);
  x = select(less(V(format::exp_overflow), x), V(format::exp_overflow), x);
  const V n = detail::nearest_multiple(x, detail::log2_of_e<Real>);
  // 2^n may lie outside the normal range, but its two halves do not.
  const V half = detail::nearest_multiple(n, Real{0.5});
  return mul(mul(detail::reduced_exp(x, n), detail::power_of_two(half)), detail::power_of_two(sub(n, half)));
}

/// The bits of exp(x) in fewer steps, for NaN or an x whose exponential is a normal number below half of the largest.
template <class V>
WARPTAB_HOST_DEVICE V exp_of_moderate(V x) {
  using Real = element_of<V>;
  using format = detail::real_format<Real>;
  const V rounder(detail::integer_binade<Real> * 3 / 2);
  // The low bits of the sum hold n, and the shift drops the others.
  const V shifted = fma(x, V(detail::log2_of_e<Real>), rounder);
  const auto power =
      (bits_as<typename format::word>(shifted) << format::fraction_bits) + (format::bias << format::fraction_bits);
  return mul(detail::reduced_exp(x, sub(shifted, rounder)), bits_as<Real>(power));
}

}  // namespace warptab::exact
