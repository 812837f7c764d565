// Backwards: from a printed number to the words that give it, and from a word to its index.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "sobol/verify/stream.hpp"

namespace warptab::sobol {

/// Both ends are included.
struct WordRange {
  std::uint64_t low, high;

  bool holds(std::uint64_t word) const { return low <= word && word <= high; }
  /// The member that has the most trailing zeros.
  std::uint64_t roundest() const;
};

/// The words whose number, under a convention that never decreases, is printed as the stream has it. `allowance` is
/// a further relative error of the number.
std::optional<WordRange> words_behind(const Stream& stream, std::size_t point, std::size_t dimension,
                                      const convention& rules, double allowance = 0);

/// An index at which a dimension with these columns has this word.
std::optional<std::uint64_t> index_of(std::uint64_t word, std::span<const std::uint64_t> columns, order sequence);

}  // namespace warptab::sobol
