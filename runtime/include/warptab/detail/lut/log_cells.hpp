// Finds an input among knots that are even in the logarithm, by arithmetic alone.
//
// The input's place u = log(x / low) / log(ratio of neighbouring knots) has the cell as its whole part, and t as the
// rest. Computed like that, t would lose the digits that the whole part takes. So we write x as 2^e m, with m near 1,
// and u as e c + (log m - log m_low) d, where c counts the cells in a binade and d those in a unit of the logarithm.
// One fused operation takes the cell away from e c before anything is rounded, and the other term is small.
//
// For example, with the knots 1, 10, 100 and 1000, x = 300 is 2^8 * 1.1719. Then c = 0.30103 and d = 0.43429, so
// u = 2.40824 + 0.06888. The cell is 2, and t = 0.40824 + 0.06888.
#pragma once

#include <warptab/detail/lut/bucket_index.hpp>
#include <warptab/exact_math.hpp>

namespace warptab::detail::lookup {

/// log(1 + f), for 1 + f from sqrt(1/2) to sqrt(2). It errs by less than rounding moves a number near 1, which is all
/// that finding a cell needs. The coefficients are minimax fits.
template <class V>
WARPTAB_HOST_DEVICE V log_near_one(V f) {
  using namespace exact;
  if constexpr (sizeof(element_of<V>) == 4) {
    const V series = detail::fused_polynomial(f, -0x1.9b039p-4f, 0x1.4e8dbcp-3f, -0x1.62d63cp-3f, 0x1.974fdcp-3f,
                                              -0x1.ff35f6p-3f, 0x1.555a64p-2f, -0x1.0000c4p-1f);
    return fma(mul(f, series), f, f);
  } else {
    // log(1 + f) = 2 atanh(s).
    const V s = div(f, add(f, V(2.0)));
    return mul(s, detail::fused_polynomial(mul(s, s), 0x1.5a0ac1f424feep-3, 0x1.73072662a2fc9p-3, 0x1.c723c070ad2bap-3,
                                           0x1.24923ed26ed74p-2, 0x1.999999a786badp-2, 0x1.5555555551f9p-1, 2.0));
  }
}

/// e, counted from log_cells::first_binade, and log m.
template <class V>
struct split_logarithm {
  V binades;
  V rest;
};

template <class V>
WARPTAB_HOST_DEVICE split_logarithm<V> split_log(const log_cells& cells, V inside) {
  using namespace exact;
  using Real = element_of<V>;
  using format = detail::real_format<Real>;
  using Word = typename format::word;
  const Word first = static_cast<Word>(cells.first_binade) << format::fraction_bits;
  const auto binades = (bits_as<Word>(inside) - (format::sqrt_half + first)) >> format::fraction_bits;
  const lanes_of<V, Word> one_over_first((format::bias << format::fraction_bits) - first);
  const V one_over_power = bits_as<Real>(one_over_first - (binades << format::fraction_bits));
  // The product is exact, and keeps a NaN.
  return {convert<Real>(convert<i32>(convert<u32>(binades))), log_near_one(fma(inside, one_over_power, V(-1)))};
}

/// The cell, which is at most `most`, and t. Beside a knot, t may lie outside [0, 1] by a rounding.
template <class V>
WARPTAB_HOST_DEVICE exact::whole_and_part<V> log_place(const log_cells& cells, V inside, u32 most) {
  using namespace exact;
  const split_logarithm<V> logarithm = split_log(cells, inside);
  const V small = fma(sub(logarithm.rest, constant<V>(cells.first_rest)), constant<V>(cells.in_unit),
                      mul(logarithm.binades, constant<V>(cells.in_binade_error)));
  const V in_binade = constant<V>(cells.in_binade);
  const index_of<V> cell = truncated(fma(logarithm.binades, in_binade, small), most);
  return {cell, add(fma(logarithm.binades, in_binade, -convert<element_of<V>>(convert<i32>(cell))), small)};
}

}  // namespace warptab::detail::lookup
