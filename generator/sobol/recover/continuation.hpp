// Columns past those that a stream shows, where a known table or Sobol's recurrence bears them out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sobol/recover/dimension.hpp"
#include "sobol/recurrence.hpp"

namespace warptab::sobol {

struct Continuation {
  /// Either order can give any stream, but as a rule only one has columns that can be continued.
  warptab::order order = order::gray;
  /// One for each dimension, where it has one.
  std::vector<std::optional<Recipe>> recipes;
  /// The built-in table that all the dimensions match, if there is one, and where in it they start, from 0.
  std::string_view table;
  std::size_t offset = 0;

  std::size_t count() const;
};

/// Turns columns for natural order into those that give the same words in `sequence`.
void reorder(std::span<std::uint64_t> columns, order sequence);

class Continuer {
 public:
  explicit Continuer(Inputs& inputs);

  /// A recipe gives every point of its dimension, and is borne out by at least 16 bits that it was not fitted to.
  Continuation extend(std::span<const Dimension> dimensions, int bits, std::uint64_t first_index, order sequence) const;

 private:
  struct Known {
    std::string_view name;
    std::vector<Recipe> recipes;
    /// In words of 64 bits.
    Matrices leading;
  };
  struct Case;

  bool match_table(const Case& seen, Continuation& result) const;
  bool may_be_one_changed_word(const Recipe& recipe, std::size_t columns) const;
  std::optional<Recipe> recurrence(const Case& seen, std::size_t dimension) const;

  std::vector<Known> tables_;
};

}  // namespace warptab::sobol
