// How the coefficients of one piece share a record. See warptab/detail/lut/polynomial.hpp for the reading side.
//
// In a small cell the higher powers add little to the result, so their coefficients need few digits. Each coefficient
// first gets its sign, its exponent and one bit of mantissa, and each spare bit then goes where it saves the most
// error. A quadratic in two floats, for example, has 64 - 3 * 10 = 34 spare bits. If its terms have the sizes 1, 2^-8
// and 2^-15, the three coefficients take 19, 11 and 4 of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lut/fit/target.hpp"

namespace warptab::lut {

struct Packing {
  Precision precision;
  /// In every variable.
  int degree = 0;
  /// A word is as wide as the precision.
  int words = 0;
  /// The bit at which each coefficient starts.
  std::vector<int> offsets;

  int bytes() const { return words * precision.bits() / 8; }
};

/// A whole word for each of the (degree + 1)^axes coefficients.
Packing whole_words(Precision precision, int degree, std::size_t axes);

/// See detail::packed_reach. Nesting takes fewer instructions to read, but no coefficient can lend bits across words.
enum class Order { consecutive, nested };

/// Shares out `words` so as to leave the least error. `sensitivity[k]` is the error, on any scale, if coefficient k had
/// no mantissa at all; each bit halves it.
Packing tight_packing(Precision precision, int words, Order order, const std::vector<double>& sensitivity);

/// The error that is left, summed over the coefficients that have less than a word.
double packing_error(const Packing& packing, std::span<const double> sensitivity);

/// Writes the number nearest `value` that the record can hold, and returns it. Higher coefficients must be stored
/// first, as their bits are part of it.
double store_coefficient(const Packing& packing, std::size_t index, double value, std::span<std::uint64_t> record);

}  // namespace warptab::lut
