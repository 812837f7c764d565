// Finds the tables that the arrays of a file may hold. The names of the arrays play no part.
#pragma once

#include <span>
#include <vector>

#include <algorithm>
#include "sobol/load/starts_layout.hpp"

namespace warptab::sobol {

using Arrays = std::vector<const read::Array*>;

struct Candidate {
  Arrays arrays;
  /// The layouts of starting values that contend, the best first. Empty for whole matrices.
  std::vector<StartsLayout> starts;
  /// It has more structure than unrelated arrays have by chance.
  bool convincing = false;

  bool uses(const read::Array* array) const { return std::ranges::count(arrays, array) != 0; }
};

/// The arrays of whole numbers, less those that are only rows of another.
Arrays usable_arrays(std::span<const read::Array> arrays);

/// The tables of starting values that use all the `required` arrays. If any is convincing, only such ones.
std::vector<Candidate> starts_candidates(const Arrays& arrays, const Arrays& required, const SobolOptions& options);

/// Those, and the arrays that may hold whole matrices.
std::vector<Candidate> find_candidates(std::span<const read::Array> arrays, const SobolOptions& options);

/// The layouts that `fields` states: of the records in one array, or with a field for each array.
std::vector<StartsLayout> stated_layouts(const Arrays& arrays, const SobolOptions& options);

}  // namespace warptab::sobol
