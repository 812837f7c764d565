// Numbers of about 106 bits, as sums of two doubles: Dekker, Numerische Mathematik 18 (1971).
// Only operations that IEEE 754 defines exactly are used, so every machine gets the same bits.
#pragma once

#include <cmath>
#include <limits>

namespace warptab::lut {

struct Wide {
  double high = 0;
  /// At most half a unit in the last place of `high`, and 0 when that is not finite.
  double low = 0;

  Wide() = default;
  constexpr Wide(double value) : high(value) {}
  constexpr Wide(double leading, double rest) : high(leading), low(rest) {}
};

inline Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, std::isfinite(sum) ? (a - (sum - from_b)) + (b - from_b) : 0};
}

inline Wide exact_product(double a, double b) {
  const double product = a * b;
  return {product, std::fma(a, b, -product)};
}

inline Wide operator-(Wide a) { return {-a.high, -a.low}; }

inline Wide operator+(Wide a, Wide b) {
  const Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

inline Wide operator-(Wide a, Wide b) { return a + -b; }

inline Wide operator*(Wide a, Wide b) {
  const Wide product = exact_product(a.high, b.high);
  if (!std::isfinite(product.high)) return product.high;
  return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

inline Wide operator/(Wide a, Wide b) {
  const double quotient = a.high / b.high;
  if (!std::isfinite(quotient) || !std::isfinite(b.high)) return quotient;
  return exact_sum(quotient, (a - b * quotient).high / b.high);
}

inline bool operator==(Wide a, Wide b) { return a.high == b.high && a.low == b.low; }
inline bool operator<(Wide a, Wide b) { return a.high < b.high || (a.high == b.high && a.low < b.low); }

inline Wide square_root(Wide a) {
  const double root = std::sqrt(a.high);
  if (root == 0 || !std::isfinite(root)) return root;
  return exact_sum(root, (a - Wide(root) * root).high / (2 * root));
}

inline Wide rounded_down(Wide a) {
  const double whole = std::floor(a.high);
  return whole == a.high ? exact_sum(whole, std::floor(a.low)) : Wide(whole);
}

inline Wide times_power_of_two(Wide a, int exponent) {
  const double high = std::ldexp(a.high, exponent);
  return {high, std::isfinite(high) ? std::ldexp(a.low, exponent) : 0};
}

inline constexpr Wide wide_pi(0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53);

/// cos(pi * numerator / denominator), for a fraction in [0, 2]. It places Chebyshev nodes.
inline Wide cos_pi(int numerator, int denominator) {
  const Wide angle = wide_pi * (numerator - denominator) / denominator;
  Wide sum = 1;
  for (int power = 48; power > 0; power -= 2) sum = 1 - angle * angle * sum / (power * (power - 1));
  return -sum;
}

/// A computed value, and a first-order bound on how far rounding has moved it. The bound matters only after
/// cancellation, as in (1 - cos(x)) / x^2 at x = 1e-30.
struct Estimate {
  Wide value;
  double uncertainty = 0;

  double size() const { return std::abs(value.high); }
  /// Whether rounding hides even the sign. An exact zero is certain.
  bool could_be_zero() const { return uncertainty > 0 && size() <= uncertainty && std::isfinite(size()); }
};

inline constexpr Estimate unknown_estimate{0.0, std::numeric_limits<double>::infinity()};
inline constexpr Estimate no_estimate{std::numeric_limits<double>::quiet_NaN()};

}  // namespace warptab::lut
