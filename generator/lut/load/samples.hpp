// A lookup table as its file gives it: values on a grid.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "manifest/lut_options.hpp"
#include "read/number.hpp"

namespace warptab::lut {

struct Axis {
  std::string name;
  /// Ascending, and not yet rounded to the table's type. A knot that stands twice is a jump.
  /// For Interpolation::index they are 0, 1, 2 and so on.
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
  /// A family's members share their axes. They are numbered from `first_member`.
  bool family = false;
  std::size_t members = 1;
  std::size_t first_member = 0;
  /// [member][first axis]...[last axis][output]
  std::vector<read::Number> values;
  /// Empty, or one linear, clamped, one-output table for each input, applied to that input first. A 1-D .cube
  /// file has these alone, and no axes or values: its outputs are the shapers' own.
  std::vector<Samples> shapers;
  Scalar type = Scalar::f32;
  Interpolation interpolation = Interpolation::linear;
  Outside outside = Outside::clamp;
  /// What was inferred, for the user.
  std::vector<std::string> notes;
};

/// Reads the files that `source` names. A key that cannot apply to them is an error.
Samples load_samples(const manifest::LutOptions& options, Inputs& inputs);

}  // namespace warptab::lut
