#include "lut/fit/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warptab::lut {
namespace {

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

LeastSquares::LeastSquares(std::span<const double> t, std::span<const double> weights, std::size_t terms)
    : terms_(terms), weights_(weights.begin(), weights.end()) {
  std::frexp(std::max(std::abs(t.front()), std::abs(t.back())), &exponent_);
  std::vector<double> scaled;
  std::size_t distinct = 0;
  for (std::size_t i = 0; i < t.size(); ++i) {
    scaled.push_back(std::ldexp(t[i], -exponent_));
    distinct += i == 0 || t[i] != t[i - 1] ? 1 : 0;
  }

  std::vector<double> power = weights_;
  while (q_.size() < std::min(terms, distinct)) {
    std::vector<double> column = power;
    std::vector<double> shares = project(column, q_.size());
    const double length = std::sqrt(dot(column, column));
    if (!(length > 0)) break;
    for (double& entry : column) entry /= length;
    shares.push_back(length);
    q_.push_back(std::move(column));
    r_.push_back(std::move(shares));
    for (std::size_t i = 0; i < power.size(); ++i) power[i] *= scaled[i];
  }
}

std::vector<double> LeastSquares::project(std::vector<double>& vector, std::size_t columns) const {
  std::vector<double> shares(columns);
  for (std::size_t k = 0; k < columns; ++k) {
    shares[k] = dot(q_[k], vector);
    for (std::size_t i = 0; i < vector.size(); ++i) vector[i] -= shares[k] * q_[k][i];
  }
  return shares;
}

std::vector<double> LeastSquares::solve(std::span<const double> values, const Rounding& round) const {
  std::vector<double> weighted = weights_;
  for (std::size_t i = 0; i < weighted.size(); ++i) weighted[i] *= values[i];
  std::vector<double> rest = project(weighted, q_.size());

  std::vector<double> coefficients(terms_);
  for (std::size_t k = terms_; k-- > 0;) {
    const int shift = exponent_ * static_cast<int>(k);
    if (k < q_.size()) coefficients[k] = std::ldexp(rest[k] / r_[k][k], -shift);
    if (round) coefficients[k] = round(k, coefficients[k]);
    if (k >= q_.size()) continue;
    const double scaled = std::ldexp(coefficients[k], shift);
    for (std::size_t row = 0; row < k; ++row) rest[row] -= r_[k][row] * scaled;
  }
  return coefficients;
}

}  // namespace warptab::lut
