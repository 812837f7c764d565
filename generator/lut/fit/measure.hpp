// Measures a table's error through the runtime's own code, rounding included.
//
// Errors peak in few places, so each cell is probed where they are likeliest: at its corners, at the inputs next to
// those, and at the target's kinks and extrema. Random points follow, and then two more rounds close in on the worst
// point so far, each in an eighth of the width. In the cell from 0 to 1, for example, a worst point at 0.5 leads to a
// round from 0.4375 to 0.5625. With several inputs, the worst cells are also searched by the simplex method.
#pragma once

#include "lut/fit/error.hpp"
#include "lut/fit/search.hpp"
#include "manifest/lut_options.hpp"

namespace warptab::lut {

struct Measurement {
  MeasuredError error;
  /// Where the error takes the largest share of what is allowed.
  Point tightest{};
};

/// The cells of `design` are those of `form`. Random points come from a fixed seed. `every_float` takes one axis.
Measurement measure(const Form& form, const Design& design, const Target& target, Coverage coverage);

/// "1e-06", "a relative 1e-06" or "1e-09 or a relative 1e-06, whichever is larger".
std::string tolerance_text(Tolerance tolerance);

/// The least number of two digits that is not below `error`, so that a stated error is never an understatement.
std::string error_text(double error);

}  // namespace warptab::lut
