#include "lut/formula/chebyshev.hpp"

#include <utility>

namespace warptab::lut {

ChebyshevNodes::ChebyshevNodes(int count) : count_(count) {
  for (int i = 0; i < 4 * count; ++i) cosines_.push_back(cos_pi(i, 2 * count));
}

std::vector<Wide> ChebyshevNodes::series_through(std::span<const Wide> values) const {
  std::vector<Wide> series(count_);
  for (int degree = 0; degree < count_; ++degree) {
    Wide sum;
    for (int node = 0; node < count_; ++node) sum = sum + values[node] * polynomial_at(degree, node);
    series[degree] = sum / (degree == 0 ? count_ : count_ / 2.0);
  }
  return series;
}

double chebyshev_sum(std::span<const double> series, double u) {
  double next = 0;
  double after = 0;
  for (std::size_t k = series.size(); k-- > 1;) after = std::exchange(next, 2 * u * next - after + series[k]);
  return u * next - after + series[0];
}

}  // namespace warptab::lut
