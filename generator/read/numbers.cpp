#include "read/numbers.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "base/limits.hpp"

namespace warptab::read {

Numbers::Numbers(std::size_t size, std::function<Number(std::size_t)> number_at)
    : size_(size), number_at_(std::make_shared<const std::function<Number(std::size_t)>>(std::move(number_at))) {}

Numbers::Numbers(std::vector<Number> numbers) {
  const std::size_t size = numbers.size();
  *this = {size, [stored = std::move(numbers)](std::size_t index) { return stored[index]; }};
}

Numbers Numbers::slice(std::size_t first, std::size_t size) const {
  return gather(size, [first](std::size_t index) { return first + index; });
}

std::vector<Number> Numbers::to_vector() const {
  std::vector<Number> numbers;
  numbers.reserve(size_);
  for (const Number& number : *this) numbers.push_back(number);
  return numbers;
}

Numbers concatenate(std::vector<Numbers> parts) {
  if (parts.size() == 1) return parts.front();
  std::vector<std::size_t> starts = {0};
  for (const Numbers& part : parts) starts.push_back(starts.back() + part.size());
  return {starts.back(), [parts = std::move(parts), starts](std::size_t index) {
            const std::size_t part = std::ranges::upper_bound(starts, index) - starts.begin() - 1;
            return parts[part][index - starts[part]];
          }};
}

Numbers colon_range(double base, double step, double limit, Location where) {
  // Like Octave, this lets rounding carry the last element just past the limit, and then gives the limit instead.
  const double steps = std::floor((limit - base) / step * (1 + 3 * DBL_EPSILON));
  if (!(steps >= 0 && steps < limits::entries)) fail(where, "this range is empty or too long");
  return {static_cast<std::size_t>(steps) + 1, [=](std::size_t index) {
            const double value = base + index * step;
            return Number::of_real(step > 0 ? std::min(value, limit) : std::max(value, limit), where.offset);
          }};
}

std::size_t count_entries(const Shape& shape) {
  // A product that overflows must not pass for a small one.
  std::size_t entries = 1;
  for (const std::size_t extent : shape) {
    if (__builtin_mul_overflow(entries, extent, &entries)) return SIZE_MAX;
  }
  return entries;
}

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

Numbers permute(const Numbers& numbers, const Shape& shape, const std::vector<std::size_t>& order) {
  if (std::ranges::is_sorted(order)) return numbers;
  struct Subscript {
    std::size_t extent, stride;
  };
  std::vector<Subscript> fastest_first;
  for (std::size_t place = shape.size(); place-- > 0;) {
    const std::size_t source = place < order.size() ? order[place] : place;
    const Shape later(shape.begin() + static_cast<std::ptrdiff_t>(source) + 1, shape.end());
    fastest_first.push_back({shape[source], count_entries(later)});
  }
  return numbers.gather(numbers.size(), [fastest_first](std::size_t index) {
    std::size_t source = 0;
    for (const Subscript& subscript : fastest_first) {
      source += index % subscript.extent * subscript.stride;
      index /= subscript.extent;
    }
    return source;
  });
}

std::vector<std::size_t> reversed_order(std::size_t count) {
  std::vector<std::size_t> order(count);
  std::iota(order.rbegin(), order.rend(), 0);
  return order;
}

Numbers from_column_major(const Numbers& numbers, const Shape& shape) {
  return permute(numbers, Shape(shape.rbegin(), shape.rend()), reversed_order(shape.size()));
}

}  // namespace warptab::read
