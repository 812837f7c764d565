// One dimension of a digital sequence, from what is known of its words.
//
// In either order a word is an affine function of its index's bits, so nothing here depends on the order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sobol/verify/words.hpp"

namespace warptab::sobol {

struct Observation {
  std::uint64_t position;
  WordRange words;
};

/// The first `near` points are at the positions 0, 1, 2 and so on.
struct Observations {
  std::vector<Observation> points;
  std::size_t near = 0;
  int bits = 32;
};

/// How a dimension was found, from the weakest way to the strongest.
enum class Derivation {
  /// The digits hide low bits. It is one of several that give the points, and predicts no other.
  searched,
  /// The digits give the words.
  exact,
  /// It has no shift and an upper-triangular matrix, so the bits that the digits hide are taken as 0.
  triangular,
};

struct Dimension {
  Derivation derivation = Derivation::searched;
  /// The word at index 0.
  std::uint64_t shift = 0;
  /// The columns in natural order. Past `seen`, they only serve to give the points.
  std::array<std::uint64_t, 64> columns{};
  /// The points determine the shift and this many leading columns.
  int seen = 0;
  /// The points that need a later column, which any continuation must give too.
  std::vector<Observation> later;

  std::uint64_t word_at(std::uint64_t index) const;
};

/// Finds the dimension in the strongest way that works, and no weaker than `weakest`.
std::optional<Dimension> fit_dimension(const Observations& observed, std::uint64_t first_index, Derivation weakest);

}  // namespace warptab::sobol
