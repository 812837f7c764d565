#include "lut/formula/scaled.hpp"

#include <algorithm>

namespace warptab::lut {
namespace {

/// The relative error of a product or a quotient of Wides.
constexpr double roundoff = 0x1p-103;

bool is_exact_zero(const Estimate& number) { return number.size() == 0 && number.uncertainty == 0; }

/// An infinity may stand for a number just past the range, which another near the range's end could undo.
bool may_undo(const Scaled& other, const Scaled& overflow) {
  return std::isinf(overflow.digits.size()) && std::abs(other.exponent) > Scaled::most_exponent / 2;
}

}  // namespace

Estimate Scaled::in_units_of(int other_exponent) const {
  if (other_exponent == exponent || is_exact_zero(digits)) return digits;
  const int shift = exponent - other_exponent;
  Estimate moved{times_power_of_two(digits.value, shift), std::ldexp(digits.uncertainty, shift)};
  if (shift < 0 && moved.size() < 0x1p-900) moved.uncertainty += std::numeric_limits<double>::denorm_min();
  return moved;
}

void Scaled::rescale() {
  const double reach = std::max(digits.size(), digits.uncertainty);
  const int size = reach > 0 && std::isfinite(reach) ? exponent + std::ilogb(reach) : 0;
  const int wanted = std::abs(size) < 400 ? 0 : std::clamp(size, -most_exponent, most_exponent);
  digits = in_units_of(wanted);
  exponent = wanted;
  if (size > most_exponent) *this = Estimate{digits.value.high * HUGE_VAL};
  if (size < -most_exponent) digits = {0.0, 1};
}

Scaled operator-(Scaled a) {
  a.digits.value = -a.digits.value;
  return a;
}

Scaled operator+(const Scaled& a, const Scaled& b) {
  const int exponent = is_exact_zero(a.digits)   ? b.exponent
                       : is_exact_zero(b.digits) ? a.exponent
                                                 : std::max(a.exponent, b.exponent);
  const Estimate x = a.in_units_of(exponent);
  const Estimate y = b.in_units_of(exponent);
  return {
      {x.value + y.value, x.uncertainty + y.uncertainty + (std::abs(x.value.low) + std::abs(y.value.low)) * 0x1p-51},
      exponent};
}

Scaled operator*(const Scaled& a, const Scaled& b) {
  if (may_undo(a, b) || may_undo(b, a)) return no_estimate;
  const Estimate& x = a.digits;
  const Estimate& y = b.digits;
  return {{x.value * y.value,
           x.uncertainty * (y.size() + y.uncertainty) + y.uncertainty * x.size() + x.size() * y.size() * roundoff},
          a.exponent + b.exponent};
}

Scaled operator/(const Scaled& a, const Scaled& b) {
  if (may_undo(a, b) || may_undo(b, a)) return no_estimate;
  const Estimate& x = a.digits;
  const Estimate& y = b.digits;
  if (y.could_be_zero()) return unknown_estimate;
  Estimate result{x.value / y.value};
  if (std::isfinite(y.size()))
    result.uncertainty = (x.uncertainty + result.size() * y.uncertainty) / y.size() + result.size() * roundoff;
  return {result, a.exponent - b.exponent};
}

Scaled square_root(const Scaled& a) {
  const int half = a.exponent / 2;
  const Estimate x = a.in_units_of(2 * half);
  // Rounding alone can take 1 - sin(x)^2 below zero.
  if (x.size() == 0 || x.could_be_zero()) return {{0.0, std::sqrt(2 * x.uncertainty)}, half};
  Estimate result{square_root(x.value)};
  result.uncertainty = x.uncertainty / result.size() + result.size() * roundoff;
  return {result, half};
}

Scaled whole_power(const Scaled& base, int exponent) {
  const Scaled one = Estimate{1.0};
  if (exponent < 0) return one / whole_power(base, -exponent);
  if (exponent < 2) return exponent == 0 ? one : base;
  const Scaled half = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? half * half : half * half * base;
}

}  // namespace warptab::lut
