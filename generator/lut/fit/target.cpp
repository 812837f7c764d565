#include "lut/fit/target.hpp"

#include <fmt/format.h>

#include <numeric>

namespace warptab::lut {

std::int64_t Precision::rank(double x) const {
  const std::int64_t size =
      single ? std::bit_cast<std::int32_t>(static_cast<float>(std::abs(x))) : std::bit_cast<std::int64_t>(std::abs(x));
  return x < 0 ? -size : size;
}

double Precision::of_rank(std::int64_t rank) const {
  if (rank < 0) return -of_rank(-rank);
  return single ? std::bit_cast<float>(static_cast<std::int32_t>(rank)) : std::bit_cast<double>(rank);
}

std::string Precision::text(double x) const {
  return single ? fmt::to_string(static_cast<float>(x)) : fmt::to_string(x);
}

double Precision::first_where(double low, double high, const std::function<bool(double)>& holds) const {
  std::int64_t before = rank(low);
  std::int64_t first = rank(high);
  while (before + 1 < first) {
    const std::int64_t middle = std::midpoint(before, first);
    (holds(of_rank(middle)) ? first : before) = middle;
  }
  return of_rank(first);
}

Point Target::along(std::size_t axis, double x) const {
  Point point{};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const double share = 0.618034 - 0.141421 * static_cast<double>(i);
    point[i] = i == axis ? x : precision.nearest(axes[i].low + (axes[i].high - axes[i].low) * share);
  }
  return point;
}

std::string Target::place(const Point& point) const {
  std::vector<std::string> inputs;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    inputs.push_back(axes[axis].name + " = " + precision.text(point[axis]));
  }
  return fmt::to_string(fmt::join(inputs, ", "));
}

void refuse_cancellation(const Target& target, const Point& point) {
  fail(target.where,
       "near {} the formula subtracts numbers that agree in nearly all of its 27 digits\n"
       "note: rewrite it, as with erfc, expm1 or log1p, or give an absolute 'tolerance'",
       target.place(point));
}

}  // namespace warptab::lut
