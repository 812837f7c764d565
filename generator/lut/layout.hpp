// Lays a form out as the block of data that the runtime reads. No layout changes a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "lut/table.hpp"

namespace warptab::lut {

struct Layout {
  /// A linear table's record holds its cell's corners along this many of the last axes.
  int gathered = 0;
  /// Whether records are padded, so that wider loads can read them.
  bool padded = false;
  /// The most bytes of index for each knot of an uneven axis, counted up to a power of two, or 0 for bisection.
  double index_bytes = 0;

  bool operator==(const Layout&) const = default;
};

/// Takes little time, whatever the number of values.
lookup::shape describe(const Form& form, const Layout& layout);

enum class Role { values, knots, buckets, extents };

struct NamedArray {
  /// An identifier, such as "values" or "knots_0".
  std::string name;
  Role role;
  lookup::array array;
};

/// The arrays that are not empty, in the order in which they lie in the data.
std::vector<NamedArray> arrays_of(const lookup::shape& shape);

std::uint64_t data_bytes(const lookup::shape& shape);

/// The data of a form, for a shape that describe() gave for it.
std::vector<std::byte> lay_out(const Form& form, const lookup::shape& shape);

}  // namespace warptab::lut
