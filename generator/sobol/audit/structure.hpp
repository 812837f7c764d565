// What one dimension's columns reveal about how they were made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sobol/gf2.hpp"
#include "sobol/matrices.hpp"

namespace warptab::sobol {

using Columns = std::span<const std::uint64_t>;

/// With fewer columns, unrelated dimensions resemble each other by chance.
inline constexpr int telling_columns = 12;

/// The first column in which the two differ, or their length.
int first_difference(Columns a, Columns b);

/// The number that was added to each of `sound`'s words, modulo 2^bits.
std::optional<std::uint64_t> added_constant(Columns columns, Columns sound, int bits);

/// The polynomial that the columns bear out beyond chance, even if a few of them are damaged.
std::optional<Polynomial> evident_polynomial(Columns columns);

/// The number without which every word would end on the diagonal, as Sobol's do.
std::optional<std::uint64_t> evident_constant(Columns columns, int bits);

/// The columns with a starting value put right, if that one change mends several breaks and leaves none.
std::vector<std::uint64_t> mended(Polynomial polynomial, Columns columns);

/// A column that is not what the table would have there.
struct Departure {
  int column;
  std::uint64_t expected;
  /// The recurrence went on from the changed column, rather than from the expected one.
  bool carried;
};

/// Follows the recurrence from `starts` through the columns. Empty if the two have too little in common.
std::optional<std::vector<Departure>> departures(Columns columns, Polynomial polynomial, Columns starts);

/// Finds dimensions by their columns. The matrices must outlive it.
class DimensionIndex {
 public:
  explicit DimensionIndex(const Matrices& matrices);
  /// The first dimension with these columns.
  std::optional<std::size_t> find(Columns columns) const;

 private:
  std::unordered_map<std::string_view, std::size_t> dimensions_;
};

}  // namespace warptab::sobol
