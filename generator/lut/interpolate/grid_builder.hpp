// Turns samples into the records of their own interpolant.
#pragma once

#include "lut/table.hpp"

namespace warptab::lut {

/// What a member with its own knots must give up, so that its records can join the others'.
struct CurveLimits {
  /// Whether the axis keeps its knots even if they are evenly spaced.
  bool keeps_knots = false;
  /// See lookup::axis::absolute.
  bool may_be_absolute = true;
};

/// For samples whose members share their axes.
Grid grid_of_samples(const Samples& samples, Scalar type, CurveLimits limits = {});

/// For a family of one input whose members have their own knots.
Grid grid_of_members(const Samples& samples, Scalar type);

/// Makes a grid take the output of `samples` in place of the input `samples.inverse`.
void solve_for_input(Grid& grid, const Samples& samples, Scalar type);

/// A value as the table's type holds it.
double stored_value(const read::Number& value, Scalar type);

}  // namespace warptab::lut
