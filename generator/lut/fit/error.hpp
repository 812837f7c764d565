// How far a fitted table was found to be from what it stands for.
#pragma once

#include <string>
#include <vector>

namespace warptab::lut {

struct MeasuredError {
  struct Worst {
    double error = 0;
    /// One input for each axis.
    std::vector<double> at;
  };
  /// The largest error in one slice of the first axis, and the error allowed at the same point.
  struct Slice {
    double x;
    double error;
    double allowed;
  };

  Worst absolute;
  /// Only with a relative tolerance, and only over the points where that is the one that counts.
  Worst relative;
  /// The largest error as a share of the error allowed at the same point. At most 1 in a table that is written.
  double share_of_tolerance = 0;
  /// Ascending in x, for a plot.
  std::vector<Slice> curve;
  /// Sentences for the header and for `lut inspect`: the largest error, where it is, and how it was measured.
  std::vector<std::string> statement;
};

}  // namespace warptab::lut
