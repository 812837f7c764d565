// From a file, or the name of a built-in table, to generating matrices.
#pragma once

#include <string>
#include <vector>

#include "inputs.hpp"
#include "manifest/settings.hpp"
#include "sobol/matrices.hpp"

namespace warptab::sobol {

/// One way to read a table, faults included.
struct Reading {
  Matrices matrices;
  /// The key that chooses this reading over the others, such as `values = "mirrored"`.
  std::string choice;
  /// What was inferred, for the user.
  std::vector<std::string> notes;
};

/// Every reading that the table alone leaves open, the soundest first; usually one. Follows `source`, `symbol`,
/// `values`, `identity`, `recurrence`, `bits`, `columns`, `first_dimension` and `dimensions`.
std::vector<Reading> read_matrices(const manifest::Settings& settings, Inputs& inputs);

}  // namespace warptab::sobol
