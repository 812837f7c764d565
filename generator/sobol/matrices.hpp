// The generating matrices of a digital net in base 2.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace warptab::sobol {

/// Dimensions and columns count from 0 in code, and from 1 in everything that a user reads.
struct Matrices {
  /// Bit `bits - 1` of a word has weight 1/2.
  int bits = 32;
  int columns = 32;
  /// The direction numbers, dimension by dimension.
  std::vector<std::uint64_t> words;

  std::size_t dimensions() const { return words.size() / columns; }
  std::span<const std::uint64_t> operator[](std::size_t dimension) const {
    return std::span(words).subspan(dimension * columns, columns);
  }
  std::span<std::uint64_t> operator[](std::size_t dimension) {
    return std::span(words).subspan(dimension * columns, columns);
  }
  bool operator==(const Matrices&) const = default;
};

}  // namespace warptab::sobol
