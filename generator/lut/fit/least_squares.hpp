// A polynomial of one variable through more points than it has terms.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace warptab::lut {

/// A QR factorisation of the weighted powers of t, by modified Gram-Schmidt.
class LeastSquares {
 public:
  /// Gives the number that will stand for a power's coefficient.
  using Rounding = std::function<double(std::size_t power, double coefficient)>;

  /// Powers that the points cannot tell from lower ones get the coefficient 0.
  LeastSquares(std::span<const double> t, std::span<const double> weights, std::size_t terms);

  /// Coefficients from the constant up. They are rounded from the highest power down, and those not yet rounded
  /// make up for each error as far as they can (Babai's nearest plane), which saves two bits a degree.
  std::vector<double> solve(std::span<const double> values, const Rounding& round = {}) const;

  const std::vector<double>& weights() const { return weights_; }

 private:
  /// Takes the first `columns` of Q out of `vector`, and returns how much of each it held.
  std::vector<double> project(std::vector<double>& vector, std::size_t columns) const;

  std::size_t terms_;
  /// t is taken in units of 2^`exponent_`, so that its powers neither vanish nor overflow.
  int exponent_ = 0;
  std::vector<double> weights_;
  /// Both by columns.
  std::vector<std::vector<double>> q_;
  std::vector<std::vector<double>> r_;
};

}  // namespace warptab::lut
