// Chebyshev series on [-1, 1], made from a function's values at the zeros of a Chebyshev polynomial.
#pragma once

#include <span>
#include <vector>

#include "lut/formula/wide.hpp"

namespace warptab::lut {

class ChebyshevNodes {
 public:
  explicit ChebyshevNodes(int count);

  int count() const { return count_; }
  /// They fall from nearly 1 to nearly -1.
  Wide operator[](int node) const { return polynomial_at(1, node); }
  /// The coefficients of T_0, T_1 and so on, of the polynomial that takes these values at the nodes.
  std::vector<Wide> series_through(std::span<const Wide> values) const;

 private:
  Wide polynomial_at(int degree, int node) const { return cosines_[degree * (2 * node + 1) % (4 * count_)]; }

  int count_;
  std::vector<Wide> cosines_;
};

/// The value of a series at u, by Clenshaw's recurrence.
double chebyshev_sum(std::span<const double> series, double u);

}  // namespace warptab::lut
