// The table that another is measured against: the nearest known one, or one that the user names.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sobol/audit/structure.hpp"
#include "sobol/built_in.hpp"
#include "sobol/load/load.hpp"

namespace warptab::sobol {

struct Reference {
  std::string name;
  /// All its dimensions, in the width and with the columns of the table under audit.
  Matrices matrices;
  /// One for each dimension, or none.
  std::vector<Recipe> recipes;
  /// Its dimension that stands against the table's first.
  std::size_t offset = 0;

  bool covers(std::size_t dimension) const { return offset + dimension < matrices.dimensions(); }
  /// By the dimensions of the table under audit.
  Columns operator[](std::size_t dimension) const { return matrices[offset + dimension]; }
  bool equals(const Matrices& table) const;
};

Reference built_in_reference(const BuiltIn& known, const Reading& reading, Inputs& inputs);

/// The known table that the reading is a copy of, mutated or not. A table that is `faulty` by itself needs less
/// likeness, for it cannot be a sound table of its own.
std::optional<Reference> nearest_known(const Reading& reading, bool faulty, Inputs& inputs);

/// The leading columns and bits of each dimension.
Matrices cut_to(const Matrices& matrices, int bits, int columns);

}  // namespace warptab::sobol
