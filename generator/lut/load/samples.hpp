// A lookup table as its file gives it: values on a grid.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "lut/load/use.hpp"
#include "read/numbers.hpp"

namespace warptab::lut {

struct Axis {
  std::string name;
  /// Ascending, and not yet rounded to the table's type. A knot that stands twice is a jump.
  /// An axis that is read by index may be very long, so it has only its first and last index here.
  std::vector<double> knots;
  /// Whether the name is the source's own, so that a file of queries may use it.
  bool named = false;
};

/// Checked: the grid is whole, every value fits `type`, that type merges no knots, and logarithms exist.
/// With `wrap` and `endpoint = false`, the period's last knot has been added, holding the first knot's values.
struct Samples {
  Location where;
  std::vector<Axis> axes;
  std::vector<std::string> outputs;
  /// A family's members are numbered from `first_member`.
  bool family = false;
  std::size_t members = 1;
  std::size_t first_member = 0;
  /// [member][first axis]...[last axis][output]
  read::Numbers values;
  /// Empty, or one linear, clamped, one-output table for each input, applied to that input first. A 1-D .cube
  /// file has these alone, and no axes or values: its outputs are the shapers' own.
  std::vector<Samples> shapers;
  Scalar type = Scalar::f32;
  Interpolation interpolation = Interpolation::linear;
  OutsideRules outside{};
  LogScales scales;
  /// Whether a value may be NaN although values are blended.
  bool holes = false;
  /// Empty if the members share their axes. Otherwise they have one input, and its axis holds only the least and the
  /// greatest of these knots.
  std::vector<std::vector<double>> member_knots;
  /// The axes and the output are still those of the table that is inverted.
  std::optional<Inverse> inverse;
  /// What was inferred, for the user.
  std::vector<std::string> notes;
};

/// How many records an axis with these knots has.
inline std::size_t records_on(std::span<const double> knots, Interpolation interpolation) {
  return interpolation == Interpolation::index ? static_cast<std::size_t>(knots.back() - knots.front()) + 1
                                               : knots.size();
}

/// Reads the files that `source` names. A key that cannot apply to them is an error.
Samples load_samples(const manifest::LutOptions& options, Inputs& inputs);

}  // namespace warptab::lut
