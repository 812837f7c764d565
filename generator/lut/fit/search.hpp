// Finds the fewest cells with which one kind of piece meets a tolerance.
//
// The search starts with the coarsest cut, fits one cell after another until a piece misses the tolerance, and refines
// the axis along which that piece is roughest. The size of the miss says by how much: the error of a smooth function
// falls with the cell's width to the power degree + 1. A straight line that misses by a factor of 2, for example, needs
// cells about 1.4 times as fine, and a cubic only 1.2 times. No step more than doubles the cells.
#pragma once

#include <cstdint>
#include <vector>

#include "base/progress.hpp"
#include "lut/fit/cut.hpp"
#include "lut/table.hpp"

namespace warptab::lut {

/// A fitted table, but for its numbers.
struct Design {
  std::vector<Cut> cuts;
  Packing packing;
  /// See CellFitter.
  bool exact_ends = false;

  std::uint64_t cells() const;
  /// The cell of each axis. The last axis changes fastest.
  std::vector<std::size_t> cell_numbers(std::uint64_t cell) const;
  /// Empty if no input falls in the cell.
  std::vector<Stretch> box(std::uint64_t cell) const;
  std::uint64_t bytes(const Target& target) const;
};

struct Refinement {
  enum class Outcome { met, too_big, stuck };

  Outcome outcome;
  /// Where the tolerance was last missed.
  Point hardest{};
};

struct Effort {
  std::uint64_t most_bytes;
  /// Only a sample of a large table's cells is tried. That tells what could be met, but gives no table.
  bool spot_check = false;
};

/// Refines the design's cuts until every piece meets the target's tolerance.
Refinement refine(Design& design, const Target& target, Effort effort, Progress& progress);

/// Packs the coefficients of a design of one variable into `words`, by how much each matters in its present cells.
void pack_tightly(Design& design, const Target& target, int words, Order order);

/// Fits every piece.
Grid build_grid(const Design& design, const Target& target);

}  // namespace warptab::lut
