// Estimates with an exponent of their own, so that log(1 + exp(1000)) does not overflow on its way to 1000.
#pragma once

#include "lut/formula/wide.hpp"

namespace warptab::lut {

/// `digits` times 2^`exponent`. The exponent is 0 unless the number is far from 1.
struct Scaled {
  /// Beyond this a number counts as infinite, or cannot be told from 0.
  static constexpr int most_exponent = 1 << 28;

  Estimate digits;
  int exponent = 0;

  Scaled() = default;
  Scaled(Estimate number, int power_of_two = 0) : digits(number), exponent(power_of_two) {
    if (exponent != 0 || !(number.size() > 0x1p-400 && number.size() < 0x1p400)) rescale();
  }

  /// In the range of a double, where it may overflow or underflow.
  Estimate plain() const { return exponent == 0 ? digits : in_units_of(0); }
  /// The digits that go with another exponent.
  Estimate in_units_of(int other_exponent) const;

 private:
  void rescale();
};

Scaled operator-(Scaled a);
Scaled operator+(const Scaled& a, const Scaled& b);
Scaled operator*(const Scaled& a, const Scaled& b);
Scaled operator/(const Scaled& a, const Scaled& b);
inline bool operator<(const Scaled& a, const Scaled& b) { return (a + -b).digits.value.high < 0; }

Scaled square_root(const Scaled& a);
Scaled whole_power(const Scaled& base, int exponent);

}  // namespace warptab::lut
