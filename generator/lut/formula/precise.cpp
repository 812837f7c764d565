#include "lut/formula/precise.hpp"

#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <limits>

namespace warptab::lut::precise {
namespace {

namespace math = boost::math;
// Integer arithmetic throughout, and no built-in type for Boost to promote it to.
using Real = boost::multiprecision::cpp_bin_float_quad;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

Real joined(Wide number) { return Real(number.high) + number.low; }

Wide split(const Real& value) {
  if ((math::isnan)(value)) return {not_a_number, 0};
  if (abs(value) > std::numeric_limits<double>::max()) return {value < 0 ? -infinity : infinity, 0};
  if (abs(value) < std::numeric_limits<double>::denorm_min()) return {0, 0};
  const auto high = value.convert_to<double>();
  const Real rest = value - high;
  return {high, abs(rest) < std::numeric_limits<double>::denorm_min() ? 0 : rest.convert_to<double>()};
}

/// Boost's own starts from the host's atan. This one halves the angle until the Taylor series is short.
Real arctangent(Real x) {
  int halvings = 0;
  for (; abs(x) > 0.0625; ++halvings) x /= 1 + sqrt(1 + x * x);
  Real sum = 0;
  for (int odd = 29; odd > 0; odd -= 2) sum = Real(1) / odd - x * x * sum;
  return ldexp(x * sum, halvings);
}

/// Laplace's continued fraction takes over where erfc would leave even this type's range.
Real scaled_erfc(const Real& x) {
  if (x < 20) return exp(x * x) * math::erfc(x);
  Real fraction = x;
  for (int term = 40; term > 0; --term) fraction = x + Real(term) / 2 / fraction;
  return 1 / (fraction * math::constants::root_pi<Real>());
}

/// Boost's inverses of erf start from constants that it reads as long double, and so their last bits vary with the
/// host. Keeping 44 bits of the answer forgets that, and one step of Halley's method restores the rest.
template <class Residual>
Real settled_inverse(const Real& estimate, Residual erf_minus_wanted) {
  int exponent = 0;
  const Real fraction = frexp(estimate, &exponent);
  const Real x = ldexp(round(ldexp(fraction, 44)), exponent - 44);
  const Real step = erf_minus_wanted(x) * exp(x * x) * math::constants::root_pi<Real>() / 2;
  return x - step / (1 + x * step);
}

Real inverse_erfc(const Real& y) {
  if (y > 1) return -inverse_erfc(2 - y);
  if (y > 0.5) return settled_inverse(math::erfc_inv(y), [&](const Real& x) { return math::erf(x) - (1 - y); });
  return settled_inverse(math::erfc_inv(y), [&](const Real& x) { return y - math::erfc(x); });
}

Real inverse_erf(const Real& y) {
  if (y < 0) return -inverse_erf(-y);
  if (y > 0.5) return inverse_erfc(1 - y);
  return settled_inverse(math::erf_inv(y), [&](const Real& x) { return math::erf(x) - y; });
}

Real apply(Function function, const Real& x, const Real& a, const Real& b) {
  switch (function) {
    case Function::exp:
      return exp(x);
    case Function::expm1:
      return math::expm1(x);
    case Function::log:
      return log(x);
    case Function::log1p:
      return math::log1p(x);
    case Function::sin:
      return sin(x);
    case Function::cos:
      return cos(x);
    case Function::atan:
      return arctangent(x);
    case Function::tanh:
      return abs(x) > 50 ? Real(x.sign()) : math::expm1(2 * x) / (exp(2 * x) + 1);
    case Function::erf:
      return math::erf(x);
    case Function::erfc:
      return math::erfc(x);
    case Function::erfcx:
      return scaled_erfc(x);
    case Function::erfinv:
      return inverse_erf(x);
    case Function::erfcinv:
      return inverse_erfc(x);
    case Function::erfcinv_of_exp:
      return inverse_erfc(exp(x));
    case Function::tgamma:
      return math::tgamma(x);
    case Function::lgamma:
      return math::lgamma(x);
    case Function::digamma:
      return math::digamma(x);
    case Function::bessel_j:
      return math::cyl_bessel_j(a, x);
    case Function::bessel_y:
      return math::cyl_neumann(a, x);
    case Function::bessel_i:
      return math::cyl_bessel_i(a, x);
    case Function::bessel_k:
      return math::cyl_bessel_k(a, x);
    case Function::gamma_p:
      return math::gamma_p(a, x);
    case Function::gamma_q:
      return math::gamma_q(a, x);
    case Function::ibeta:
      return math::ibeta(a, b, x);
  }
  return not_a_number;
}

}  // namespace

Wide evaluate(Function function, Wide x, const Parameters& parameters) {
  if (!std::isfinite(x.high) || !std::isfinite(parameters[0].high) || !std::isfinite(parameters[1].high))
    return {not_a_number, 0};
  try {
    return split(apply(function, joined(x), joined(parameters[0]), joined(parameters[1])));
  } catch (const std::overflow_error&) {
    return {infinity, 0};
  } catch (const std::exception&) {
    return {not_a_number, 0};
  }
}

Wide decimal(const std::string& text) {
  try {
    return split(Real(text));
  } catch (const std::exception&) {
    return {not_a_number, 0};
  }
}

}  // namespace warptab::lut::precise
