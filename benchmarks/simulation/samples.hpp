// The functions that the tables sample, as in make_tables.py.
#pragma once

#include <cmath>
#include <vector>

namespace warptab::bench {

inline double wave(double x, double y = 0, double phase = 0) { return 2 + std::sin(2 * x + 1.3 * y + phase); }
inline double steep(double x, double y = 0) { return std::exp(12 * x - 5 * y) * wave(x, y); }
inline double rising(double x, double y = 0) { return (1 + 0.5 * y) * (x + 2 * x * x * x) + 0.3 * y; }

/// value(x, y) on a grid over the unit square, a row at a time.
template <class Element, class Value>
std::vector<Element> on_grid(int rows, int columns, Value value) {
  std::vector<Element> values;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      values.push_back(value(row / (rows - 1.0), columns == 1 ? 0 : column / (columns - 1.0)));
    }
  }
  return values;
}

inline constexpr int family_members = 20;
inline constexpr int family_knots = 1024;

inline std::vector<float> family_values() {
  std::vector<float> values;
  for (int i = 0; i < family_members * family_knots; ++i) {
    const int member = i / family_knots;
    values.push_back(static_cast<float>(wave(i % family_knots / (family_knots - 1.0), 0, member)));
  }
  return values;
}

}  // namespace warptab::bench
