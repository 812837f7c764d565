#include "lut/fit/piece.hpp"

#include <algorithm>
#include <limits>
#include <map>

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

/// Calls `visit(x, t)` for every combination of nodes, the last axis changing fastest, while it returns true.
template <class Nodes, class Visit>
bool for_each_node(const std::vector<Nodes>& axes, Visit& visit, std::size_t axis = 0, Point x = {}, Point t = {}) {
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

}  // namespace

bool holds(std::span<const Stretch> box, const Point& point) {
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    if (point[axis] < box[axis].first || point[axis] > box[axis].last) return false;
  }
  return true;
}

/// The nodes are where the error of a near-minimax piece peaks and, unless three axes make that too many, where it
/// vanishes.
CellFitter::CellFitter(const Target& target, std::span<const Stretch> box, const Packing& packing, bool exact_ends)
    : target_(target), box_(box), packing_(packing), exact_ends_(exact_ends), terms_(packing.degree + 1) {
  for (const Stretch& side : box) {
    Nodes& nodes = nodes_.emplace_back();
    for (const double share : chebyshev_points((packing.degree + 1) * (box.size() < 3 ? 2 : 1))) {
      nodes.x.push_back(share == 1 ? side.last : target.precision.between(side.first, side.last, share));
      nodes.t.push_back(side.t(nodes.x.back()));
    }
  }
}

const Piece& CellFitter::checked_piece(std::size_t series) {
  unchecked_piece(series);
  check_nodes();
  if (piece_.share <= 1) check_probes(series);
  return piece_;
}

const Piece& CellFitter::unchecked_piece(std::size_t series) {
  values_.clear();
  const auto sample = [&](const Point& x, const Point&) {
    values_.push_back(target_.at(series, x));
    return true;
  };
  for_each_node(nodes_, sample);
  base_ = std::ranges::min(values_, {}, [](const Estimate& y) { return y.size() + y.uncertainty; }).value.high;
  piece_ = {.record = std::vector<std::uint64_t>(packing_.words),
            .allowed = target_.allowed(values_[values_.size() / 2].size())};
  piece_.coefficients = box_.size() == 1 ? fit_curve() : fit_tensor();
  return piece_;
}

double CellFitter::store(std::size_t index, double coefficient) {
  return store_coefficient(packing_, index, index == 0 ? base_ + coefficient : coefficient, piece_.record);
}

std::vector<double> CellFitter::fit_curve() {
  std::vector<double> weights = even_weights(values_.size());
  const double most_allowed = target_.allowed(std::ranges::max(values_, {}, &Estimate::size).size());
  std::vector<double> rises(values_.size());
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Estimate& y = values_[i];
    const bool exact = exact_ends_ && (i == 0 || i + 1 == values_.size());
    const double allowed = target_.allowed(y.size()) + y.uncertainty;
    weights[i] *= std::isinf(y.uncertainty) ? 0 : std::min(most_allowed / allowed, 0x1p60) * (exact ? 0x1p20 : 1);
    rises[i] = ((exact ? target_.precision.nearest(y.value.high) : y.value) - base_).high;
  }
  // Where t is 0 only the constant counts, and an exact end or the zero of a relative tolerance forgives no error.
  const std::size_t origin = std::abs(nodes_[0].t.front()) < std::abs(nodes_[0].t.back()) ? 0 : weights.size() - 1;
  const bool pinned = std::abs(nodes_[0].t[origin]) < target_.precision.smallest_normal() &&
                      weights[weights.size() / 2] < weights[origin] * 0x1p-16;
  if (!solver_ || solver_->weights() != weights) solver_.emplace(nodes_[0].t, weights, terms_);
  return solver_->solve(rises, [&](std::size_t power, double coefficient) {
    return store(power, power == 0 && pinned ? rises[origin] : coefficient);
  });
}

/// Each pass turns values along the last axis into coefficients, and moves that axis to the front.
std::vector<double> CellFitter::fit_tensor() {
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

struct CellFitter::Sum {
  double value = 0;
  /// The sum of the terms' sizes.
  double size = 0;
  /// What rounding t and the inner steps of Horner's rule may add.
  double noise = 0;
};

/// The polynomial without its constant term.
CellFitter::Sum CellFitter::horner(const Point& t, std::size_t axis, std::size_t index) const {
  const auto coefficient = [&](std::size_t k) {
    return k == 0 ? Sum{} : Sum{piece_.coefficients[k], std::abs(piece_.coefficients[k])};
  };
  const double reach = std::abs(t[axis]);
  const double shake = 2 * reach * target_.precision.roundoff() + box_[axis].t_error;
  Sum sum;
  for (std::size_t power = terms_; power-- > 0;) {
    const std::size_t k = index * terms_ + power;
    const Sum term = axis + 1 == box_.size() ? coefficient(k) : horner(t, axis + 1, k);
    sum = {sum.value * t[axis] + term.value, sum.size * reach + term.size,
           sum.noise * reach + sum.size * shake + term.noise};
  }
  return sum;
}

void CellFitter::note(double share, const Point& x) {
  if (share <= piece_.share) return;
  piece_.share = std::isnan(share) ? infinity : share;
  piece_.worst = x;
}

void CellFitter::check(const Point& x, const Point& t, const Estimate& y) {
  const Sum rest = horner(t, 0, 0);
  const Wide wanted_rest = exact_sum(y.value.high, -piece_.coefficients[0]);
  const double error = std::abs((wanted_rest.high - rest.value) + (wanted_rest.low + y.value.low));
  const double allowed = target_.allowed(y.size() + y.uncertainty);
  const double last_roundings = target_.precision.half_ulp(y.size()) * static_cast<double>(box_.size());
  piece_.least_share = std::max(piece_.least_share, last_roundings / allowed);
  note((std::max(error - y.uncertainty, 0.0) + last_roundings + rest.noise) / allowed, x);
}

void CellFitter::check_nodes() {
  std::size_t next = 0;
  std::size_t uncertain = 0;
  const auto visit = [&](const Point& x, const Point& t) {
    const Estimate& y = values_[next++];
    check(x, t, y);
    // Where the target itself is hardly known, a small error proves nothing.
    if (y.uncertainty > target_.allowed(y.size()) && ++uncertain > values_.size() / 2) note(infinity, x);
    return true;
  };
  for_each_node(nodes_, visit);
}

/// The probes inside the cell, and on a grid the nodes too, which they combine with. Empty if there are no probes.
std::vector<CellFitter::Nodes> CellFitter::nodes_with_probes() const {
  std::vector<Nodes> all = box_.size() == 1 ? std::vector<Nodes>(1) : nodes_;
  bool any = false;
  for (std::size_t axis = 0; axis < box_.size(); ++axis) {
    const std::vector<double>& probes = target_.axes[axis].probes;
    for (auto x = std::ranges::upper_bound(probes, box_[axis].first); x != probes.end() && *x < box_[axis].last; ++x) {
      all[axis].x.push_back(*x);
      all[axis].t.push_back(box_[axis].t(*x));
      any = true;
    }
  }
  return any ? all : std::vector<Nodes>{};
}

void CellFitter::check_probes(std::size_t series) {
  const auto visit = [&](const Point& x, const Point& t) {
    check(x, t, target_.at(series, x));
    return piece_.share <= 1;
  };
  for (const Point& extremum : target_.extrema) {
    if (!holds(box_, extremum)) continue;
    Point t{};
    for (std::size_t axis = 0; axis < box_.size(); ++axis) t[axis] = box_[axis].t(extremum[axis]);
    if (!visit(extremum, t)) return;
  }
  if (!probes_) probes_ = nodes_with_probes();
  if (!probes_->empty()) for_each_node(*probes_, visit);
}

}  // namespace warptab::lut
