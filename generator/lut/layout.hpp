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
};

/// What a block keeps in shared memory, and how lanes keep out of each other's way.
struct Staging {
  /// Copies of the values, the knots and the buckets. With 0 the main values stay in global memory.
  std::uint32_t copies = 1;
  std::uint32_t knot_copies = 1;
  std::uint32_t bucket_copies = 1;
  /// For the main values: see lookup::array.
  std::uint32_t turns = 1;
  bool mirrored = false;
  /// If that needs more bytes than these, the last of the main values stay in global memory.
  std::uint64_t most_bytes = UINT64_MAX;
};

/// Takes little time, whatever the number of values.
lookup::shape describe(const Form& form, const Layout& layout);

/// The same shape, with its arrays placed in shared memory.
lookup::shape staged(lookup::shape shape, const Staging& staging);

struct NamedArray {
  /// An identifier, such as "values" or "knots_0".
  std::string name;
  lookup::array array;
};

/// The arrays that are not empty, in the order in which they lie in the data.
std::vector<NamedArray> arrays_of(const lookup::shape& shape);

std::uint64_t data_bytes(const lookup::shape& shape);

/// The data of a form, for a shape that describe() gave for it.
std::vector<std::byte> lay_out(const Form& form, const lookup::shape& shape);

}  // namespace warptab::lut
