// How evenly a table's points fill space.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sobol/audit/structure.hpp"

namespace warptab::sobol {

/// The smallest m for which the first 2^m points miss some of 2^m equal intervals. They then fall in just half.
std::optional<int> first_unstratified(Columns columns, int bits);

/// Niederreiter's t of the first 2^m points in two dimensions: every dyadic box of area 2^(t-m) holds 2^t points.
class TValues {
 public:
  explicit TValues(const Matrices& matrices) : matrices_(&matrices), rows_(matrices.dimensions()) {}

  /// m is at most the number of columns and of bits.
  int operator()(std::size_t first, std::size_t second, int m);

 private:
  const std::vector<std::uint64_t>& rows(std::size_t dimension);

  const Matrices* matrices_;
  std::vector<std::vector<std::uint64_t>> rows_;
};

/// Sobol's Property A in d dimensions: each block of 2^d points has one point in each of the 2^d half-size cubes.
struct PropertyA {
  /// It holds for every d up to this.
  std::size_t holds_to = 0;
  /// It fails for the next d. Otherwise the table, or what it determines, ends there.
  bool fails_next = false;
};

/// The test needs d columns. Those past the table's own come from the polynomials, as far as they are known.
PropertyA property_a(const Matrices& matrices, std::span<const std::optional<Polynomial>> polynomials);

}  // namespace warptab::sobol
