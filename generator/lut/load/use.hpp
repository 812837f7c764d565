// How a table's numbers will be used.
#pragma once

#include <algorithm>

#include "lut/load/axis_keys.hpp"

namespace warptab::lut {

inline bool is_cubic(Interpolation interpolation) {
  using enum Interpolation;
  return interpolation == natural || interpolation == notaknot || interpolation == periodic || interpolation == pchip ||
         interpolation == akima;
}

/// Whether results lie between stored values, rather than being one of them.
inline bool blends_values(Interpolation interpolation) {
  using enum Interpolation;
  return interpolation != index && interpolation != nearest && interpolation != previous;
}

/// Whether a periodic spline joins its ends on one axis. It does on the axes that wrap, or on all if none does.
inline bool is_periodic(const OutsideRules& rules, std::size_t axes, std::size_t axis) {
  return rules[axis] == Outside::wrap || std::ranges::count(std::span(rules).first(axes), Outside::wrap) == 0;
}

/// An inverse that the runtime finds by solving the interpolant along an axis.
struct Inverse {
  std::size_t axis;
  bool falling;
};

}  // namespace warptab::lut
