// One polynomial piece of a fitted table.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "lut/fit/least_squares.hpp"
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

/// Whether a point lies in the cell.
bool holds(std::span<const Stretch> box, const Point& point);

/// Fits one cell, for any series of the target, by least squares at Chebyshev points. That gives the truncated
/// Chebyshev series, and so comes near the minimax polynomial.
class CellFitter {
 public:
  /// With `exact_ends`, a piece of one variable takes the target's rounded values at its first and last input, so
  /// that a monotone target does not step back at a knot. The arguments must outlive the fitter.
  CellFitter(const Target& target, std::span<const Stretch> box, const Packing& packing, bool exact_ends);

  /// Checking stops once the share is over 1.
  const Piece& checked_piece(std::size_t series);
  /// The same piece, with no share.
  const Piece& unchecked_piece(std::size_t series);

 private:
  struct Nodes {
    std::vector<double> x;
    std::vector<double> t;
  };
  struct Sum;

  double store(std::size_t index, double coefficient);
  std::vector<double> fit_curve();
  std::vector<double> fit_tensor();
  Sum horner(const Point& t, std::size_t axis, std::size_t index) const;
  void note(double share, const Point& x);
  void check(const Point& x, const Point& t, const Estimate& y);
  void check_nodes();
  void check_probes(std::size_t series);
  std::vector<Nodes> nodes_with_probes() const;

  const Target& target_;
  std::span<const Stretch> box_;
  const Packing& packing_;
  bool exact_ends_;
  std::size_t terms_;
  /// These three serve one series after another.
  std::vector<Nodes> nodes_;
  std::optional<std::vector<Nodes>> probes_;
  std::optional<LeastSquares> solver_;

  std::vector<Estimate> values_;
  /// Only differences from this value are fitted, so that a double's own digits suffice for a double table.
  double base_ = 0;
  Piece piece_;
};

}  // namespace warptab::lut
