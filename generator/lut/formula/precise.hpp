// Functions in 113-bit arithmetic, from Boost.Math on Boost.Multiprecision. A call takes tens of microseconds.
#pragma once

#include <array>
#include <string>

#include "lut/formula/wide.hpp"

namespace warptab::lut {

/// What a special function takes beside its argument: a Bessel function's order, the a of an incomplete gamma function,
/// or the a and b of an incomplete beta function.
using Parameters = std::array<Wide, 2>;

}  // namespace warptab::lut

namespace warptab::lut::precise {

enum class Function {
  exp,
  expm1,
  log,
  log1p,
  sin,
  cos,
  atan,
  tanh,
  erf,
  erfc,
  erfcx,
  erfinv,
  erfcinv,
  erfcinv_of_exp,
  tgamma,
  lgamma,
  digamma,
  bessel_j,
  bessel_y,
  bessel_i,
  bessel_k,
  gamma_p,
  gamma_q,
  ibeta,
};

/// Gives NaN outside the function's domain, and NaN or infinity at a pole.
Wide evaluate(Function function, Wide x, const Parameters& parameters = {});

/// NaN unless the text is a decimal number.
Wide decimal(const std::string& text);

}  // namespace warptab::lut::precise
