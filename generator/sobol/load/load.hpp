// From a file, or the name of a built-in table, to generating matrices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "sobol/load/keys.hpp"
#include "sobol/matrices.hpp"
#include "sobol/recurrence.hpp"

namespace warptab::sobol {

/// One way to read a table, faults included.
struct Reading {
  Matrices matrices;
  /// A word for each dimension, if the source has a digital shift of its own.
  std::vector<std::uint64_t> shift;
  /// The key that chooses this reading over the others, such as `values = "mirrored"`.
  std::string choice;
  /// What was inferred, for the user.
  std::vector<std::string> notes;
  /// Why the table alone does not settle the reading, if it does not.
  std::string ambiguity;
  /// Set if its polynomials end before its starting values do. It cannot be used then, but as a rival it still shows
  /// that the old program's output does not settle the reading.
  std::optional<Error> incomplete;

  /// The dimensions of the source that `first_dimension` left out.
  std::size_t skipped = 0;
  bool in_source_code = false;
  /// Where the table starts.
  Location declared;
  /// One for each dimension, if the source holds starting values.
  std::vector<Recipe> recipes;
  /// One for each word, if the source holds whole matrices.
  std::vector<Location> words_at;

  /// Records one of the keys that choose this reading, and why a key is needed.
  void add_choice(std::string_view key, std::string_view reason);

  /// Where a word stands, or else the starting value or the polynomial that gives it.
  Location where(std::size_t dimension, int column) const;
};

/// Every reading that the table alone leaves open, the soundest first; usually one. Follows `source`, `symbol`,
/// `values`, `identity`, `recurrence`, `bits`, `columns`, `first_dimension` and `dimensions`.
std::vector<Reading> read_matrices(const SobolOptions& options, Inputs& inputs);

/// The error for several readings that nothing settles. It shows each one's key and first points.
[[noreturn]] void refuse_readings(std::span<const Reading> readings);

}  // namespace warptab::sobol
