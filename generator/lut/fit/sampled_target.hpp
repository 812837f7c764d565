// A sampled table as something to fit.
#pragma once

#include "lut/fit/target.hpp"
#include "lut/load/samples.hpp"

namespace warptab::lut {

/// The samples' own interpolant, on the table's own knots, but computed in double.
Target sampled_target(Samples samples, Precision precision, Tolerance tolerance);

}  // namespace warptab::lut
