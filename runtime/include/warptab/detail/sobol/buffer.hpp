// Where a fill puts each coordinate, and what every fill checks before it writes.
#pragma once

#include <warptab/detail/sobol/stream.hpp>

namespace warptab {

/// Made by dimension_major() or point_major().
struct buffer_layout {
  bool point_major = false;
  /// Elements from the start of one row to the next, where a row is a dimension or a point. 0 leaves no gap.
  u64 stride = 0;
  /// How many leading dimensions to write. 0 means all of the table's.
  u32 dimensions = 0;

  /// The same layout, for the first `count` dimensions alone.
  WARPTAB_HOST_DEVICE buffer_layout leading(u64 count) const {
    detail::require(count >= 1 && count <= ~0u, status::out_of_range, "cannot fill %llu dimensions", count);
    return {point_major, stride, static_cast<u32>(count)};
  }
};

/// Coordinate d of point i goes to buffer[d * stride + i], as in cuRAND. This is the default.
WARPTAB_HOST_DEVICE buffer_layout dimension_major(u64 stride = 0) { return {false, stride}; }
/// Coordinate d of point i goes to buffer[i * stride + d], as in SciPy and oneMKL.
WARPTAB_HOST_DEVICE buffer_layout point_major(u64 stride = 0) { return {true, stride}; }

namespace detail {

/// Whether a fill takes this table and a buffer of `T`. If not, this is the one compile error.
template <class Table, class T>
WARPTAB_HOST_DEVICE constexpr bool accepts_values() {
  constexpr bool is_word = is_same<T, u32> || is_same<T, unsigned long> || is_same<T, unsigned long long>;
  static_assert(is_word || is_real<T>, "warptab: a fill writes float, double, or unsigned words of 32 or 64 bits");
  static_cast<void>(expect_sobol<Table>{});
  return is_sobol<Table> && (is_word || is_real<T>);
}

/// The same for a fill of uniforms or normals.
template <class Table, class Real>
WARPTAB_HOST_DEVICE constexpr bool accepts_reals() {
  static_cast<void>(expect_sobol<Table>{});
  static_cast<void>(expect_real<Real>{});
  return is_sobol<Table> && is_real<Real>;
}

/// A fill's arguments, checked, with the defaults filled in.
struct fill_shape {
  u64 first_index;
  u64 count;
  u64 stride;
  /// From the first element that is written to the last.
  u64 extent;
  u32 dimensions;
  bool point_major;
};

/// Whether a fill of uniform doubles holds a point that `float_first_point` rounds.
WARPTAB_HOST_DEVICE bool has_float_point(const convention& rules, const fill_shape& shape) {
  return rules.float_first_point && shape.first_index == 0;
}

/// Rounds that point afterwards, so that the fill's own loops need not look for it.
WARPTAB_HOST_DEVICE void round_first_point(double* buffer, const fill_shape& shape) {
  for (u32 d = 0; d < shape.dimensions; ++d) {
    double& value = buffer[shape.point_major ? d : d * shape.stride];
    value = exact::to_double(exact::to_float(value));
  }
}

/// Throws unless the table has these points and a buffer of `element_bytes` elements could hold them.
WARPTAB_CALLS_USER_CODE
template <class Table>
WARPTAB_HOST_DEVICE fill_shape checked_shape(const Table& table, range points, buffer_layout layout,
                                             u64 element_bytes) {
  const u64 first_index = checked_index(table.rules(), points);
  const u32 dimensions = layout.dimensions != 0 ? layout.dimensions : table.dimensions();
  require(dimensions <= table.dimensions(), status::out_of_range, "cannot fill %llu dimensions: the table has %llu",
          dimensions, table.dimensions());

  const u64 rows = layout.point_major ? points.count : dimensions;
  const u64 length = layout.point_major ? dimensions : points.count;
  const u64 stride = layout.stride != 0 ? layout.stride : length;
  require(stride >= length, status::invalid_argument, "a stride of %llu is shorter than a row, of %llu elements",
          stride, length);
  if (rows == 0 || length == 0) return {first_index, 0, stride, 0, dimensions, layout.point_major};

  const u64 most = (~u64{0} >> 1) / element_bytes;
  require(length <= most && rows - 1 <= (most - length) / stride, status::invalid_argument,
          "the size of %llu rows with a stride of %llu elements overflows", rows, stride);
  return {first_index, points.count, stride, (rows - 1) * stride + length, dimensions, layout.point_major};
}

/// Throws if words of `element_bytes` would cut the table's.
WARPTAB_HOST_DEVICE void check_word_width(const convention& rules, u64 element_bytes) {
  require(static_cast<u64>(rules.bits) <= 8 * element_bytes, status::invalid_argument,
          "the table's words have %llu bits; pass a buffer of 64-bit words", rules.bits);
}

}  // namespace detail
}  // namespace warptab
