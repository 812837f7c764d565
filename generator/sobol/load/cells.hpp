// Views of an array's numbers, in whichever order a table was stored.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "read/array.hpp"

namespace warptab::sobol {

using read::Integer;

/// Also takes a real number that is exactly whole, as MATLAB and spreadsheets store them.
std::optional<Integer> whole_number(const read::Number& number);

/// The first number that is not whole, or null.
const read::Number* first_fraction(const read::Array& array);

/// Evenly spaced numbers of an array that holds whole numbers only.
struct Slice {
  const read::Array* array = nullptr;
  std::size_t first = 0;
  std::size_t stride = 1;
  std::size_t size = 0;

  static Slice all(const read::Array& array) { return {&array, 0, 1, array.values.size()}; }

  /// 0 past the end.
  Integer operator[](std::size_t index) const { return index < size ? *whole_number(number(index)) : 0; }
  const read::Number& number(std::size_t index) const { return array->values[first + index * stride]; }
  /// Past the end, the last number.
  Location where(std::size_t index) const {
    return size == 0 ? array->declared : array->where(number(std::min(index, size - 1)));
  }
  Slice from(std::size_t index) const { return {array, first + index * stride, stride, size - std::min(index, size)}; }
  Slice front(std::size_t count) const { return {array, first, stride, std::min(count, size)}; }

  bool all_zero() const;
  /// Whether most of the leading numbers count up in steps of one, as row numbers do.
  bool counts_up() const;
};

/// An array's numbers as rows.
struct Grid {
  const read::Array* array = nullptr;
  std::size_t rows = 0;
  /// For ragged rows, the longest.
  std::size_t columns = 0;
  /// 0 for the rows of a ragged array.
  std::size_t row_stride = 0;
  std::size_t column_stride = 1;
  /// Numbers, rows and columns to leave out at the start.
  std::size_t offset = 0;
  std::size_t top = 0;
  std::size_t left = 0;

  /// Empty for a flat array. Extents of 1 do not count, and any before the last are taken as one.
  static std::optional<Grid> of(const read::Array& array);
  /// A flat array cut into rows. The last may be short.
  static Grid cut(const read::Array& array, std::size_t columns, std::size_t offset = 0);

  bool ragged() const { return row_stride == 0; }
  Slice row(std::size_t index) const;
  /// Neither is for ragged rows.
  Slice column(std::size_t index) const { return transposed().row(index); }
  Grid transposed() const { return {array, columns, rows, column_stride, row_stride, offset, left, top}; }
  Grid without(std::size_t top_rows, std::size_t left_columns) const;
};

}  // namespace warptab::sobol
