// Functions in 113-bit arithmetic, from Boost.Math on Boost.Multiprecision. A call takes tens of microseconds.
#pragma once

#include <array>
#include <string>

namespace warptab::lut::precise {

/// A number as the sum of two doubles, the larger first.
using Parts = std::array<double, 2>;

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
};

/// Only the Bessel functions have an `order`. Gives NaN outside the function's domain, and NaN or infinity at a pole.
Parts evaluate(Function function, Parts x, Parts order = {});

/// NaN unless the text is a decimal number.
Parts decimal(const std::string& text);

}  // namespace warptab::lut::precise
