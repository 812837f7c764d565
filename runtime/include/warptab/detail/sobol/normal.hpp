// From a word to a standard normal number, by the inverse of the distribution function.
#pragma once

#include <warptab/detail/sobol/mapping.hpp>
#include <warptab/detail/sobol/normal_table.hpp>
#include <warptab/exact_math.hpp>

namespace warptab::detail {

/// Acklam's and cuRAND's methods have a short formula for the middle and a long one for the tails. They ask a function
/// such as this whether to work out the tails for the lanes of `in_tail`. libwarptab passes one that notes those lanes
/// and says no, and later does them all together.
struct tails_at_once {
  template <class Mask>
  WARPTAB_HOST_DEVICE bool operator()(Mask in_tail) const {
    using namespace exact;
    return any(in_tail);
  }
};

/// A polynomial by Horner's rule, from the highest power down, rounding each product and each sum.
template <class V, class... Rest>
WARPTAB_HOST_DEVICE V unfused_polynomial(V x, double highest, Rest... lower) {
  using namespace exact;
  V sum(highest);
  ((sum = add(mul(sum, x), V(lower))), ...);
  return sum;
}

/// P. J. Acklam's approximation of the quantile of u in (0, 1), with no refinement step. Its relative error is
/// below 1.15e-9. Every operation rounds on its own, as in a C program built without fused multiply-adds.
template <class V, class Tails = tails_at_once>
WARPTAB_HOST_DEVICE V acklam_quantile(V u, Tails&& needs_tails = {}) {
  using namespace exact;
  constexpr double tail = 0.02425;
  const V q = sub(u, V(0.5));
  const V r = mul(q, q);
  const V central = div(mul(unfused_polynomial(r, -3.969683028665376e+01, 2.209460984245205e+02, -2.759285104469687e+02,
                                               1.383577518672690e+02, -3.066479806614716e+01, 2.506628277459239e+00),
                            q),
                        unfused_polynomial(r, -5.447609879822406e+01, 1.615858368580409e+02, -1.556989798598866e+02,
                                           6.680131188771972e+01, -1.328068155288572e+01, 1.0));
  const auto lower = less(u, V(tail));
  const auto upper = less(V(1 - tail), u);
  if (!needs_tails(lower || upper)) return central;

  const V t = sqrt(mul(V(-2.0), log(select(upper, sub(V(1.0), u), u))));
  const V outer = div(unfused_polynomial(t, -7.784894002430293e-03, -3.223964580411365e-01, -2.400758277161838e+00,
                                         -2.549732539343734e+00, 4.374664141464968e+00, 2.938163982698783e+00),
                      unfused_polynomial(t, 7.784695709041462e-03, 3.224671290700398e-01, 2.445134137142996e+00,
                                         3.754408661907416e+00, 1.0));
  return select(lower, outer, select(upper, -outer, central));
}

/// Acklam's formula has no value at 0 or 1, so those stand for the middle of the first and the last cell.
template <class V>
WARPTAB_HOST_DEVICE V acklam_normal(V u, int bits) {
  using namespace exact;
  const double half_cell = inverse_power_of_two(bits < 53 ? bits + 1 : 54);
  u = select(less(V(0.0), u), u, V(half_cell));
  u = select(less(u, V(1.0)), u, V(bits < 53 ? 1 - half_cell : 1 - 0x1p-53));
  return acklam_quantile(u);
}

/// The quantile of p in [2^-1022, 1/2] to a few ulp: Wichura, Applied Statistics 37 (1988), algorithm AS 241.
template <class V, class Tails = tails_at_once>
WARPTAB_HOST_DEVICE V lower_quantile(V p, Tails&& needs_tails = {}) {
  using namespace exact;
  const V q = sub(p, V(0.5));
  const V r = fma(-q, q, V(0.180625));
  const V central =
      div(mul(q, fused_polynomial(r, 2.5090809287301226727e+3, 3.3430575583588128105e+4, 6.7265770927008700853e+4,
                                  4.5921953931549871457e+4, 1.3731693765509461125e+4, 1.9715909503065514427e+3,
                                  1.3314166789178437745e+2, 3.3871328727963666080e+0)),
          fused_polynomial(r, 5.2264952788528545610e+3, 2.8729085735721942674e+4, 3.9307895800092710610e+4,
                           2.1213794301586595867e+4, 5.3941960214247511077e+3, 6.8718700749205790830e+2,
                           4.2313330701600911252e+1, 1.0));
  const auto outside = less(q, V(-0.425));
  if (!needs_tails(outside)) return central;

  const V t = sqrt(-log_of_normal(p));
  const V a = sub(t, V(1.6));
  V outer = div(fused_polynomial(a, 7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1,
                                 1.27045825245236838258e+0, 3.64784832476320460504e+0, 5.76949722146069140550e+0,
                                 4.63033784615654529590e+0, 1.42343711074968357734e+0),
                fused_polynomial(a, 1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2,
                                 1.48103976427480074590e-1, 6.89767334985100004550e-1, 1.67638483018380384940e+0,
                                 2.05319162663775882187e+0, 1.0));
  if (const auto remote = less(V(5.0), t); any(remote)) {
    const V b = sub(t, V(5.0));
    outer =
        select(remote,
               div(fused_polynomial(b, 2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3,
                                    2.65321895265761230930e-2, 2.96560571828504891230e-1, 1.78482653991729133580e+0,
                                    5.46378491116411436990e+0, 6.65790464350110377720e+0),
                   fused_polynomial(b, 2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5,
                                    7.86869131145613259100e-4, 1.48753612908506148525e-2, 1.36929880922735805310e-1,
                                    5.99832206555887937690e-1, 1.0)),
               outer);
  }
  return select(outside, -outer, central);
}

/// erfcinv(2 p). Like cuRAND, the device calls CUDA's function, and the host rounds a value computed in double.
template <class V, class Tails>
WARPTAB_HOST_DEVICE V erfcinv_of_twice(V p, [[maybe_unused]] Tails& needs_tails) {
  using namespace exact;
  constexpr bool narrow = is_same<element_of<V>, float>;
#ifdef __CUDA_ARCH__
  if constexpr (narrow) return ::erfcinvf(2 * p);
  return ::erfcinv(2 * p);
#else
  const lanes_of<V, double> factor(-0.70710678118654752);
  if constexpr (narrow) {
    return to_float(mul(lower_quantile(to_double(p), needs_tails), factor));
  } else {
    return mul(lower_quantile(p, needs_tails), factor);
  }
#endif
}

/// cuRAND's method: the middle of the cell, mirrored into the lower half. It reads a word's leading 32 bits, or 53
/// for a double from a wider word.
template <class Real, class W, class Tails = tails_at_once>
WARPTAB_HOST_DEVICE exact::lanes_of<W, Real> curand_normal(W word, int bits, Tails&& needs_tails = {}) {
  using namespace exact;
  using V = lanes_of<W, Real>;
  using Word = element_of<W>;
  constexpr bool narrow = is_same<Real, float>;
  const int kept = narrow || bits <= 32 ? 32 : 53;
  const W cell = bits < kept ? word << (kept - bits) : word >> (bits - kept);
  const Word half = Word{1} << (kept - 1);
  const auto upper = W(half) < cell;
  const V mirrored = convert<Real>(select(upper, W(half - 1 + half) - cell, cell));
  const Real step = static_cast<Real>(inverse_power_of_two(kept));
  const V root_two(narrow ? Real{1.4142135f} : static_cast<Real>(1.4142135623730951));
  return mul(select(upper, root_two, -root_two), erfcinv_of_twice(fma(mirrored, V(step), V(step / 2)), needs_tails));
}

/// to_normal by one method. The default method reads its table through `records`.
template <class Real, normal_method Method, class W, class Records = normal_records<Real>>
WARPTAB_HOST_DEVICE exact::lanes_of<W, Real> normal_by(W word, const convention& rules,
                                                       [[maybe_unused]] const Records& records = {}) {
  if constexpr (Method == normal_method::curand) {
    return curand_normal<Real>(word, rules.bits);
  } else if constexpr (Method == normal_method::acklam) {
    return exact::rounded_to<Real>(acklam_normal(to_uniform<double>(word, rules), rules.bits));
  } else {
    constexpr int width = 8 * sizeof(exact::element_of<W>);
    return table_normal<Real>(word << (width - rules.bits), rules.bits, records);
  }
}

/// The standard normal float or double that a word of `rules.bits` bits stands for. It is always finite.
/// `W` is u32, u64 or a vector of either. Only `acklam` follows the convention's mapping.
template <class Real, class W, class Records = normal_records<Real>>
WARPTAB_HOST_DEVICE exact::lanes_of<W, Real> to_normal(W word, const convention& rules, const Records& records = {}) {
  if (rules.normal == normal_method::curand) return normal_by<Real, normal_method::curand>(word, rules);
  if (rules.normal == normal_method::acklam) return normal_by<Real, normal_method::acklam>(word, rules);
  return normal_by<Real, normal_method::table>(word, rules, records);
}

}  // namespace warptab::detail
