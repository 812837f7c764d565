// How one axis of a fitted table is cut into cells.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "lut/fit/piece.hpp"
#include "lut/interpolate/axes.hpp"
#include "manifest/lut_options.hpp"

namespace warptab::lut {

class Cut {
 public:
  /// In the order of the work that a lookup does.
  enum class Kind {
    uniform,
    /// Scaled by a power of two, which costs an instruction but does not round the input.
    exact_uniform,
    /// By the float's own exponent, on an axis that does not reach 0.
    binades,
    /// By the exponent of the distance from just beyond an end, for an infinite slope or a zero there.
    binades_from_low,
    binades_from_high,
    binades_from_ends,
    adaptive,
  };

  /// The coarsest cut of its kind. The range, which is one of the target's, must outlive it.
  Cut(Kind kind, const Range& range, const Target& target);

  static Spacing spacing_of(Kind kind);
  /// Whether this kind could do anything for the range that an earlier one could not.
  static bool suits(Kind kind, const Range& range);

  /// Cells are numbered as the runtime numbers them, which may be against the direction of the axis.
  std::size_t cells() const;
  std::size_t cell_of(double x) const;
  /// `first` is above `last` if no input falls in the cell.
  Stretch stretch(std::size_t cell) const;

  /// Makes this cell smaller, by `factor` if the spacing has that freedom. False if it cannot be.
  bool refine(std::size_t cell, double factor);

  /// See lookup::axis::absolute. An adaptive cut always is. The powers of such a t cancel, and so round worse.
  void make_absolute() { absolute_ = true; }

  GridAxis axis() const;
  Spacing spacing() const { return spacing_of(kind_); }

 private:
  /// Binades that count from `gap` beyond one end of the part, or from 0. A uniform axis is one part too.
  struct Part {
    GridAxis axis;
    double gap = 0;
  };

  void cut_evenly(std::uint32_t cells);
  void cut_binades(int split);
  bool split_cell(std::size_t cell);
  /// The part that holds a cell, and the cell's number in it.
  std::pair<std::size_t, std::size_t> part_of(std::size_t cell) const;
  Stretch inputs_of(const GridAxis& part, std::size_t cell) const;
  Stretch even_stretch(std::size_t cell) const;
  Stretch binade_stretch(const GridAxis& part, std::size_t cell) const;

  Kind kind_;
  const Range* range_;
  Precision precision_;
  std::vector<Part> parts_;
  bool absolute_ = false;
  /// Of an adaptive cut, which has no parts.
  std::vector<double> knots_;
  /// See lookup::axis::inward_cells.
  bool inward_ = false;
};

}  // namespace warptab::lut
