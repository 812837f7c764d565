// One number of a file, exact and with its place.
#pragma once

#include <bit>
#include <cstdint>

#include "base/scalar.hpp"

namespace warptab::read {

/// Wide enough for every signed and unsigned 64-bit value.
__extension__ using Integer = __int128;

struct Number {
  enum class Kind : std::uint8_t {
    unset,    ///< Not in the file: zero fill in source code, an empty cell in text. Its value is 0.
    integer,  ///< Written or typed as an integer.
    real,
    text,  ///< A cell that holds no number.
  };

  /// An integer's magnitude, or the bits of a double.
  std::uint64_t bits = 0;
  /// Where it starts in its file.
  std::uint32_t offset = 0;
  Kind kind = Kind::unset;
  bool negative = false;
  /// Text files only: the power of ten of the last digit printed, so -3 for 0.125 and for 1.25e-1.
  std::int16_t last_digit = 0;

  static Number of_integer(Integer value, std::uint32_t offset) {
    return {static_cast<std::uint64_t>(value < 0 ? -value : value), offset, Kind::integer, value < 0};
  }
  static Number of_real(double value, std::uint32_t offset) {
    return {std::bit_cast<std::uint64_t>(value), offset, Kind::real};
  }

  bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
  /// Not for Kind::real.
  Integer integer() const { return negative ? -Integer{bits} : Integer{bits}; }
  /// "-0" gives -0.0.
  double real() const {
    if (kind == Kind::real) return std::bit_cast<double>(bits);
    return negative ? -static_cast<double>(bits) : static_cast<double>(bits);
  }
};

}  // namespace warptab::read
