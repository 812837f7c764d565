#include "lut/fit/piece.hpp"

#include <limits>
#include <map>

#include "lut/fit/least_squares.hpp"

namespace warptab::lut {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The extrema of the Chebyshev polynomial of this degree, moved to [0, 1].
const std::vector<double>& chebyshev_points(int degree) {
  thread_local std::map<int, std::vector<double>> known;
  std::vector<double>& points = known[degree];
  for (int i = static_cast<int>(points.size()); i <= degree; ++i) points.push_back((1 - cos_pi(i, degree)).high / 2);
  return points;
}

struct Nodes {
  std::vector<double> x;
  std::vector<double> t;
};

/// Where the error of a near-minimax piece peaks and, unless three axes make that too many, where it vanishes.
Nodes nodes_of(const Stretch& stretch, const Target& target, int degree) {
  Nodes nodes;
  for (const double share : chebyshev_points((degree + 1) * (target.axes.size() < 3 ? 2 : 1))) {
    const double x = target.precision.nearest(stretch.first + (stretch.last - stretch.first) * share);
    nodes.x.push_back(share == 1 ? stretch.last : std::min(x, stretch.last));
    nodes.t.push_back(stretch.t(nodes.x.back()));
  }
  return nodes;
}

/// Calls `visit(x, t)` for every combination of nodes, the last axis changing fastest, while it returns true.
template <class Visit>
bool for_each_node(std::span<const Nodes> axes, Visit& visit, std::size_t axis = 0, Point x = {}, Point t = {}) {
  if (axis == axes.size()) return visit(x, t);
  for (std::size_t i = 0; i < axes[axis].x.size(); ++i) {
    x[axis] = axes[axis].x[i];
    t[axis] = axes[axis].t[i];
    if (!for_each_node(axes, visit, axis + 1, x, t)) return false;
  }
  return true;
}

/// The weights under which Chebyshev polynomials are orthogonal on their extrema.
std::vector<double> even_weights(std::size_t nodes) {
  std::vector<double> weights(nodes, 1);
  weights.front() = weights.back() = std::sqrt(0.5);
  return weights;
}

class Fitter {
 public:
  Fitter(const Target& target, std::size_t series, std::span<const Stretch> box, const Packing& packing)
      : target_(target), series_(series), box_(box), packing_(packing), terms_(packing.degree + 1) {
    for (const Stretch& stretch : box) nodes_.push_back(nodes_of(stretch, target, packing.degree));
    const auto sample = [&](const Point& x, const Point&) {
      values_.push_back(target.at(series, x));
      return true;
    };
    for_each_node(nodes_, sample);
    // Only differences from this value are fitted, so that a double's own digits suffice for a double table.
    base_ = std::ranges::min(values_, {}, [](const Estimate& y) { return y.size() + y.doubt; }).value.high;
    piece_.record.resize(packing.words);
    piece_.allowed = target.allowed(values_[values_.size() / 2].size());
  }

  Piece run(bool exact_ends) && {
    piece_.coefficients = box_.size() == 1 ? fit_curve(exact_ends) : fit_tensor();
    check_nodes();
    if (piece_.share <= 1) check_probes();
    return std::move(piece_);
  }

 private:
  double store(std::size_t index, double coefficient) {
    return store_coefficient(packing_, index, index == 0 ? base_ + coefficient : coefficient, piece_.record);
  }

  std::vector<double> fit_curve(bool exact_ends) {
    std::vector<double> weights = even_weights(values_.size());
    const double most_allowed = target_.allowed(std::ranges::max(values_, {}, &Estimate::size).size());
    std::vector<double> rises;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const Estimate& y = values_[i];
      const bool exact = exact_ends && (i == 0 || i + 1 == values_.size());
      const double allowed = target_.allowed(y.size()) + y.doubt;
      weights[i] *= std::isinf(y.doubt) ? 0 : std::min(most_allowed / allowed, 0x1p60) * (exact ? 0x1p20 : 1);
      rises.push_back(((exact ? target_.precision.nearest(y.value.high) : y.value) - base_).high);
    }
    // Where t is 0 only the constant counts, and an exact end or the zero of a relative tolerance forgives no error.
    const std::size_t origin = std::abs(nodes_[0].t.front()) < std::abs(nodes_[0].t.back()) ? 0 : weights.size() - 1;
    const bool pinned = std::abs(nodes_[0].t[origin]) < target_.precision.smallest_normal() &&
                        weights[weights.size() / 2] < weights[origin] * 0x1p-16;
    return LeastSquares(nodes_[0].t, weights, terms_).solve(rises, [&](std::size_t power, double coefficient) {
      return store(power, power == 0 && pinned ? rises[origin] : coefficient);
    });
  }

  /// Each pass turns values along the last axis into coefficients, and moves that axis to the front.
  std::vector<double> fit_tensor() {
    std::vector<double> numbers;
    for (const Estimate& y : values_) numbers.push_back((y.value - base_).high);
    for (std::size_t axis = box_.size(); axis-- > 0;) {
      const std::size_t length = nodes_[axis].t.size();
      const std::size_t lines = numbers.size() / length;
      const LeastSquares solver(nodes_[axis].t, even_weights(length), terms_);
      std::vector<double> next(lines * terms_);
      for (std::size_t line = 0; line < lines; ++line) {
        const std::vector<double> solved = solver.solve(std::span(numbers).subspan(line * length, length));
        for (std::size_t power = 0; power < terms_; ++power) next[power * lines + line] = solved[power];
      }
      numbers = std::move(next);
    }
    for (std::size_t index = numbers.size(); index-- > 0;) numbers[index] = store(index, numbers[index]);
    return numbers;
  }

  struct Sum {
    double value = 0;
    /// The sum of the terms' sizes.
    double size = 0;
    /// What rounding t and the inner steps of Horner's rule may add.
    double noise = 0;
  };

  /// The polynomial without its constant term.
  Sum horner(const Point& t, std::size_t axis = 0, std::size_t index = 0) const {
    if (axis == box_.size()) {
      return index == 0 ? Sum{} : Sum{piece_.coefficients[index], std::abs(piece_.coefficients[index])};
    }
    const double reach = std::abs(t[axis]);
    const double shake = 2 * reach * target_.precision.roundoff() + box_[axis].t_error;
    Sum sum;
    for (std::size_t power = terms_; power-- > 0;) {
      const Sum term = horner(t, axis + 1, index * terms_ + power);
      sum = {sum.value * t[axis] + term.value, sum.size * reach + term.size,
             sum.noise * reach + sum.size * shake + term.noise};
    }
    return sum;
  }

  void record(double share, const Point& x) {
    if (share <= piece_.share) return;
    piece_.share = std::isnan(share) ? infinity : share;
    piece_.worst = x;
  }

  void check(const Point& x, const Point& t, const Estimate& y) {
    const Sum rest = horner(t);
    const double error = std::abs((piece_.coefficients[0] - y.value + rest.value).high);
    const double allowed = target_.allowed(y.size());
    const double last_roundings = target_.precision.half_ulp(y.size()) * static_cast<double>(box_.size());
    piece_.least_share = std::max(piece_.least_share, last_roundings / allowed);
    record((std::max(error - y.doubt, 0.0) + last_roundings + rest.noise) / allowed, x);
  }

  void check_nodes() {
    std::size_t next = 0;
    std::size_t doubtful = 0;
    const auto visit = [&](const Point& x, const Point& t) {
      const Estimate& y = values_[next++];
      check(x, t, y);
      // Where the target itself is hardly known, a small error proves nothing.
      if (y.doubt > target_.allowed(y.size()) && ++doubtful > values_.size() / 2) record(infinity, x);
      return true;
    };
    for_each_node(nodes_, visit);
  }

  void check_probes() {
    bool any = false;
    for (std::size_t axis = 0; axis < box_.size(); ++axis) {
      const std::vector<double>& probes = target_.axes[axis].probes;
      const auto first = std::ranges::upper_bound(probes, box_[axis].first);
      Nodes& nodes = nodes_[axis];
      if (box_.size() == 1) nodes = {};
      for (auto x = first; x != probes.end() && *x < box_[axis].last; ++x) {
        nodes.x.push_back(*x);
        nodes.t.push_back(box_[axis].t(*x));
        any = true;
      }
    }
    const auto visit = [&](const Point& x, const Point& t) {
      check(x, t, target_.at(series_, x));
      return piece_.share <= 1;
    };
    if (any) for_each_node(nodes_, visit);
  }

  const Target& target_;
  std::size_t series_;
  std::span<const Stretch> box_;
  const Packing& packing_;
  std::size_t terms_;
  std::vector<Nodes> nodes_;
  std::vector<Estimate> values_;
  double base_ = 0;
  Piece piece_;
};

}  // namespace

Piece fit_piece(const Target& target, std::size_t series, std::span<const Stretch> box, const Packing& packing,
                bool exact_ends) {
  return Fitter(target, series, box, packing).run(exact_ends);
}

}  // namespace warptab::lut
