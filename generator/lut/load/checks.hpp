// What a grid must satisfy before it becomes a table.
#pragma once

#include "lut/load/grid.hpp"
#include "lut/load/samples.hpp"

namespace warptab::lut {

/// The keys that say how the grid will be used, with their defaults filled in.
struct Use {
  Scalar type;
  /// A type that the user did not choose must lose no integer.
  bool type_chosen;
  Interpolation interpolation;
  OutsideRules outside{};
  LogScales scales;
  bool holes = false;
};

/// Makes every axis ascend. Fails unless each rises or falls throughout, with no knot more than twice.
void orient_axes(SourceGrid& grid, const Use& use);

/// Fails at the first knot or value that the type cannot hold, or whose logarithm is needed and does not exist.
void check_numbers(const SourceGrid& grid, const Use& use);

}  // namespace warptab::lut
