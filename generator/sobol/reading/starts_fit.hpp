// How well some entries obey Sobol's method. A mutated table fails a few tests; a misread one fails most.
#pragma once

#include <cstddef>
#include <span>

#include "sobol/reading/starts_layout.hpp"

namespace warptab::sobol {

/// Enough to reach degree 9, so that a layout that is off by one row fails at several changes of degree.
inline constexpr std::size_t sampled_entries = 64;

struct StartsFit {
  std::size_t entries = 0;
  /// The polynomial is primitive, and no earlier entry has it.
  std::size_t primitive = 0;
  /// Each m_k up to the degree is odd and below 2^k.
  std::size_t valid = 0;
  /// The m values stop at the degree, or go on as the recurrence would.
  std::size_t delimited = 0;
  /// Every slot holds a number, so that the rows cannot show where they stop.
  bool filled = true;

  explicit StartsFit(std::span<const Entry> sample);

  bool mostly(std::size_t count) const { return entries > 0 && 2 * count >= entries; }
  bool nearly_all(std::size_t count) const { return entries > 0 && 10 * count >= 9 * entries; }
  /// Half of the small odd numbers are primitive by chance, so that test asks for more.
  bool holds() const {
    const bool polynomials = primitive > 0 && (3 * primitive >= 2 * entries || primitive + 1 == entries);
    return polynomials && mostly(valid) &&
           (mostly(delimited) || (filled && nearly_all(primitive) && nearly_all(valid)));
  }
  std::size_t passed() const { return primitive + valid + delimited; }
};

}  // namespace warptab::sobol
