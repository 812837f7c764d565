#include "sobol/load/cells.hpp"

#include <algorithm>
#include <cmath>

namespace warptab::sobol {

std::optional<Integer> whole_number(const read::Number& number) {
  if (number.kind == read::Number::Kind::text) return std::nullopt;
  if (number.kind != read::Number::Kind::real) return number.integer();
  // 2.14748E+09 has lost digits, and so may a double above 2^53 that is no power of two.
  const double value = number.real();
  int exponent = 0;
  const bool exact = std::abs(value) <= 0x1p53 || (std::frexp(value, &exponent) == 0.5 && exponent <= 64);
  if (!exact || number.last_digit > 0 || value != std::floor(value)) return std::nullopt;
  return static_cast<Integer>(value);
}

const read::Number* first_fraction(const read::Array& array) {
  const auto found = std::ranges::find_if(array.values, [](const read::Number& n) { return !whole_number(n); });
  return found == array.values.end() ? nullptr : &*found;
}

bool Slice::all_zero() const {
  for (std::size_t i = 0; i < size; ++i) {
    if ((*this)[i] != 0) return false;
  }
  return true;
}

bool Slice::counts_up() const {
  // Every cut of a flat array is asked, so the answer must not take a pass over all of it.
  const std::size_t count = std::min<std::size_t>(size, 256);
  std::size_t steps = 0;
  for (std::size_t i = 1; i < count; ++i) steps += (*this)[i] == (*this)[i - 1] + 1 ? 1 : 0;
  return count > 1 && 3 * steps >= 2 * (count - 1);
}

std::optional<Grid> Grid::of(const read::Array& array) {
  if (array.ragged()) {
    std::size_t longest = 0;
    for (std::size_t r = 0; r < array.rows(); ++r) longest = std::max(longest, array.row(r).size());
    if (longest == 0) return std::nullopt;
    return Grid{&array, array.rows(), longest, longest * array.rows() == array.values.size() ? longest : 0};
  }
  const auto last = std::find_if(array.shape.rbegin(), array.shape.rend(), [](std::size_t n) { return n > 1; });
  if (last == array.shape.rend() || *last >= array.values.size()) return std::nullopt;
  return cut(array, *last);
}

Grid Grid::cut(const read::Array& array, std::size_t columns, std::size_t offset) {
  return {&array, (array.values.size() - offset + columns - 1) / columns, columns, columns, 1, offset};
}

Slice Grid::row(std::size_t index) const {
  if (ragged()) {
    const std::span<const read::Number> cells = array->row(top + index);
    return Slice{array, static_cast<std::size_t>(cells.data() - array->values.data()), 1, cells.size()}.from(left);
  }
  const std::size_t total = array->values.size();
  const std::size_t first = std::min(total, offset + (top + index) * row_stride + left * column_stride);
  return {array, first, column_stride, std::min(columns, (total - first + column_stride - 1) / column_stride)};
}

Grid Grid::without(std::size_t top_rows, std::size_t left_columns) const {
  Grid rest = *this;
  rest.rows -= std::min(top_rows, rows);
  rest.columns -= std::min(left_columns, columns);
  rest.top += top_rows;
  rest.left += left_columns;
  return rest;
}

}  // namespace warptab::sobol
