// The kinds of fit that are worth trying, and how long a lookup in each would take.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lut/fit/cut.hpp"
#include "lut/table.hpp"

namespace warptab::lut {

/// What the user has settled.
struct FitOptions {
  /// For progress reports.
  std::string table;
  Spacing spacing = Spacing::automatic;
  std::optional<int> degree;
  bool continuous = false;
  Coverage coverage = Coverage::dense;
};

/// The work of one lookup, in cycles of a multiprocessor for a warp.
///
/// The figures are an H100's. They are fixed here, apart from the planner's, because they choose the fit, and a fit
/// must not change with the GPU or with anything else outside the table's own keys.
struct LookupWork {
  /// What is loaded from one place.
  int record_bytes;
  /// Loading takes a cycle for every four bytes, if no two threads meet in a bank of shared memory.
  double loading;
  /// Finding the cell, and the arithmetic.
  double computing;

  double least_time() const { return loading + computing; }
  /// A larger table has room for fewer copies in shared memory, and so more bank conflicts.
  double time(std::uint64_t table_bytes) const;
};

/// The work of a lookup in a table that interpolates its own samples.
LookupWork work_of(const Form& exact);

/// A way of cutting the axes, with a degree, and the words of a record that holds one piece.
struct Recipe {
  Cut::Kind kind;
  int degree;
  int words;
  LookupWork work;

  /// On a grid, an axis that the recipe's kind does not suit is cut evenly.
  Cut::Kind kind_for(const Range& range, std::size_t axes) const;
};

/// By their least time, from the quickest.
std::vector<Recipe> recipes_for(const Target& target, const FitOptions& options);

/// For each kind of cut, the highest degree that is not packed. These give the smallest tables and the least errors.
std::vector<Recipe> most_accurate(const std::vector<Recipe>& recipes);

}  // namespace warptab::lut
