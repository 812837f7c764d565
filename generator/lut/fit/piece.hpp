// One polynomial piece of a fitted table.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "lut/fit/packing.hpp"
#include "lut/fit/target.hpp"

namespace warptab::lut {

/// The inputs that the runtime sends to one piece of one axis.
struct Stretch {
  double first;
  double last;
  /// The polynomial's variable, as the runtime would compute it without rounding.
  std::function<double(double)> t;
  /// How far rounding may move t, beyond its own last place.
  double t_error = 0;
};

struct Piece {
  std::vector<std::uint64_t> record;
  /// As the record holds them. Powers of the last axis are adjacent.
  std::vector<double> coefficients;
  /// The largest error found, with a bound on the runtime's rounding added, as a share of the error allowed.
  double share = 0;
  Point worst{};
  /// The share that rounding the result takes, which no finer piece would escape.
  double least_share = 0;
  /// The error allowed in the middle of the piece.
  double allowed = 0;
};

/// Least squares at Chebyshev points, which gives the truncated Chebyshev series and so comes near the minimax
/// polynomial. With `exact_ends`, a piece of one variable takes the target's rounded values at its first and last
/// input, so that a monotone target does not step back at a knot. Checking stops once the share is over 1.
Piece fit_piece(const Target& target, std::size_t series, std::span<const Stretch> box, const Packing& packing,
                bool exact_ends);

}  // namespace warptab::lut
