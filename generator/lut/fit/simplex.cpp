#include "lut/fit/simplex.hpp"

namespace warptab::lut {
namespace {

class Simplex {
 public:
  Simplex(const SimplexSearch& search, const Point& start) : search_(search) {
    for (std::size_t axis = 0; axis < search.axes; ++axis) {
      Point beside = start;
      beside[axis] += start[axis] < 0.5 ? 0.125 : -0.125;
      vertices_.push_back(vertex(beside));
    }
    vertices_.push_back(vertex(start));
    sort();
  }

  const Point& highest() const { return vertices_.front().shares; }

  double extent() const {
    double most = 0;
    for (const Vertex& other : vertices_) {
      for (std::size_t i = 0; i < search_.axes; ++i) most = std::max(most, std::abs(other.shares[i] - highest()[i]));
    }
    return most;
  }

  /// Moves the lowest vertex along the line through the centre of the others. If that gains nothing, all shrink.
  void step() {
    const std::size_t axes = search_.axes;
    Point centre{};
    for (std::size_t k = 0; k < axes; ++k) {
      for (std::size_t i = 0; i < axes; ++i) centre[i] += vertices_[k].shares[i] / static_cast<double>(axes);
    }
    Vertex& lowest = vertices_.back();
    const Vertex reflected = on_line(centre, lowest.shares, -1);
    if (vertices_.front().height < reflected.height) {
      const Vertex expanded = on_line(centre, lowest.shares, -2);
      lowest = reflected.height < expanded.height ? expanded : reflected;
    } else if (vertices_[axes - 1].height < reflected.height) {
      lowest = reflected;
    } else if (const Vertex contracted = on_line(centre, lowest.shares, 0.5); lowest.height < contracted.height) {
      lowest = contracted;
    } else {
      for (std::size_t k = 1; k <= axes; ++k) vertices_[k] = on_line(highest(), vertices_[k].shares, 0.5);
    }
    sort();
  }

 private:
  struct Vertex {
    Point shares;
    Scaled height;
  };

  Vertex vertex(const Point& shares) const { return {shares, search_.height(shares)}; }

  Vertex on_line(Point from, const Point& to, double share) const {
    for (std::size_t i = 0; i < search_.axes; ++i) {
      from[i] = std::clamp(from[i] + (to[i] - from[i]) * share, -0.25, 1.25);
    }
    return vertex(from);
  }

  void sort() {
    std::ranges::stable_sort(vertices_, [](const Vertex& a, const Vertex& b) { return b.height < a.height; });
  }

  const SimplexSearch& search_;
  /// From the highest down.
  std::vector<Vertex> vertices_;
};

}  // namespace

Point climb(const SimplexSearch& search, const Point& start) {
  Simplex simplex(search, start);
  for (int steps = 0; steps < search.most_steps && simplex.extent() >= search.resolution; ++steps) simplex.step();
  return simplex.highest();
}

}  // namespace warptab::lut
