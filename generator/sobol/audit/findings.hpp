// Explains how each dimension departs from a reference table, or from Sobol's method itself.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sobol/audit/reference.hpp"

namespace warptab::sobol {

struct Finding {
  /// Of the reading, counted from 0.
  std::size_t dimension;
  /// Such as "flipped-bit". docs/sobol-tables.md lists them.
  std::string_view kind;
  /// The first column that it changes, counted from 0, so that 2^column is the first point. Empty if it changes none.
  std::optional<int> column;
  Location where;
  std::string message;
};

/// How a table was made, as far as it shows without any other.
struct Method {
  /// Stated in the source, or borne out by the columns with any linear scramble taken off.
  std::vector<std::optional<Polynomial>> polynomials;
  /// Most dimensions follow a recurrence, so that one that does not is a fault.
  bool is_sobol = false;
  bool scrambled = false;

  explicit Method(const Reading& reading);
};

/// What is wrong with the table by itself.
std::vector<Finding> find_faults(const Reading& reading, const Method& method);

/// How the dimensions that the reference covers differ from it.
std::vector<Finding> find_differences(const Reading& reading, const Method& method, const Reference& reference);

}  // namespace warptab::sobol
