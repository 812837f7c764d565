// How one axis of a fitted table is cut into cells.
#pragma once

#include <cstddef>
#include <vector>

#include "lut/axes.hpp"
#include "lut/fit/piece.hpp"

namespace warptab::lut {

/// In the order of the `spacing` key.
enum class Spacing { uniform, exponent, adaptive, automatic };

class Cut {
 public:
  /// In the order of the work that a lookup does.
  enum class Kind {
    uniform,
    /// Scaled by a power of two, which costs an instruction but does not round the input.
    exact_uniform,
    /// By the float's own exponent, on an axis that does not reach 0.
    binades,
    /// By the exponent of the distance from just beyond one end, for an infinite slope or a zero there.
    binades_from_low,
    binades_from_high,
    adaptive,
  };

  /// The coarsest cut of its kind. The range must outlive it.
  Cut(Kind kind, const Range& range, Precision precision);

  static Spacing spacing_of(Kind kind);
  /// Whether this kind could do anything for the range that an earlier one could not.
  static bool suits(Kind kind, const Range& range);

  /// Cells are numbered as the runtime numbers them, which may be against the direction of the axis.
  std::size_t cells() const;
  std::size_t cell_of(double x) const;
  /// `first` is above `last` if no input falls in the cell. It refers to this cut as it is now.
  Stretch stretch(std::size_t cell) const;

  /// Makes this cell smaller, by `factor` if the spacing has that freedom. False if it cannot be.
  bool refine(std::size_t cell, double factor);

  GridAxis axis() const;
  Spacing spacing() const { return spacing_of(kind_); }

 private:
  void cut_evenly(std::uint32_t cells);
  void cut_binades(int split);
  bool split_cell(std::size_t cell);
  double t_error(std::size_t cell) const;
  Stretch exact_stretch(std::size_t cell) const;

  Kind kind_;
  const Range* range_;
  Precision precision_;
  /// How far beyond the end of the axis the binades count from.
  double gap_ = 0;
  GridAxis axis_;
};

}  // namespace warptab::lut
