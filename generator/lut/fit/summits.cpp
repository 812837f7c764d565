#include "lut/fit/summits.hpp"

#include <bit>

namespace warptab::lut {
namespace {

constexpr int starts = 6;
constexpr int most_steps = 400;

/// Nelder and Mead's simplex search. It only compares heights, so it also climbs the far tail of a Gaussian.
class Climb {
 public:
  Climb(Formula& formula, std::size_t term, bool upward, const Target& target)
      : formula_(formula), term_(term), upward_(upward), target_(target) {}

  /// `start` is in shares of each axis, as are the vertices.
  Point from(const Point& start) {
    simplex_.assign(axes() + 1, vertex(start));
    for (std::size_t i = 0; i < axes(); ++i) {
      Point beside = start;
      beside[i] += start[i] < 0.5 ? 0.125 : -0.125;
      simplex_[i] = vertex(beside);
    }
    for (int steps = 0;; ++steps) {
      std::ranges::stable_sort(simplex_, [](const Vertex& a, const Vertex& b) { return b.height < a.height; });
      if (steps == most_steps || extent() < target_.precision.roundoff()) return inputs(simplex_.front().shares);
      step();
    }
  }

 private:
  struct Vertex {
    Point shares;
    Scaled height;
  };

  std::size_t axes() const { return target_.axes.size(); }

  Point inputs(const Point& shares) const {
    Point x{};
    for (std::size_t i = 0; i < axes(); ++i) {
      x[i] = target_.precision.between(target_.axes[i].low, target_.axes[i].high, shares[i]);
    }
    return x;
  }

  Vertex vertex(const Point& shares) const {
    const Point x = inputs(shares);
    const Scaled y = formula_.scaled_value_of(term_, {x[0], x[1], x[2]});
    if (std::isnan(y.digits.size())) return {shares, Estimate{-HUGE_VAL}};
    return {shares, upward_ ? y : -y};
  }

  Vertex on_line(Point from, const Point& to, double share) const {
    for (std::size_t i = 0; i < axes(); ++i) from[i] = std::clamp(from[i] + (to[i] - from[i]) * share, -0.25, 1.25);
    return vertex(from);
  }

  double extent() const {
    double most = 0;
    for (const Vertex& other : simplex_) {
      for (std::size_t i = 0; i < axes(); ++i) most = std::max(most, std::abs(other.shares[i] - simplex_[0].shares[i]));
    }
    return most;
  }

  void step() {
    Point centre{};
    for (std::size_t k = 0; k < axes(); ++k) {
      for (std::size_t i = 0; i < axes(); ++i) centre[i] += simplex_[k].shares[i] / static_cast<double>(axes());
    }
    Vertex& lowest = simplex_.back();
    const Vertex mirrored = on_line(centre, lowest.shares, -1);
    if (simplex_.front().height < mirrored.height) {
      const Vertex further = on_line(centre, lowest.shares, -2);
      lowest = mirrored.height < further.height ? further : mirrored;
    } else if (simplex_[axes() - 1].height < mirrored.height) {
      lowest = mirrored;
    } else if (const Vertex nearer = on_line(centre, lowest.shares, 0.5); lowest.height < nearer.height) {
      lowest = nearer;
    } else {
      for (std::size_t k = 1; k <= axes(); ++k) simplex_[k] = on_line(simplex_[0].shares, simplex_[k].shares, 0.5);
    }
  }

  Formula& formula_;
  std::size_t term_;
  bool upward_;
  const Target& target_;
  /// From the highest down, after each sort.
  std::vector<Vertex> simplex_;
};

}  // namespace

std::vector<Point> find_summits(Formula& formula, const Target& target) {
  std::vector<Point> found;
  for (std::size_t term = 0; term < formula.terms().size(); ++term) {
    if (std::popcount(formula.terms()[term].variables) < 2 || formula.terms()[term].makes_steps()) continue;
    for (int k = 1; k <= starts; ++k) {
      // Irrational steps spread the starts evenly.
      const Point start = {std::fmod(k * 0.819173, 1), std::fmod(k * 0.671044, 1), std::fmod(k * 0.549700, 1)};
      for (const bool upward : {false, true}) found.push_back(Climb(formula, term, upward, target).from(start));
    }
  }
  sort_unique(found);
  return found;
}

}  // namespace warptab::lut
