// Array lookups on the CPU, in tables with several inputs or outputs. Every axis has even knots from 0 to 1.
#include <array>
#include <utility>

#include "colour.cuh"
#include "contest.hpp"
#include "even.cuh"
#include "four.cuh"
#include "row.cuh"
#include "surface.cuh"
#include "three.cuh"

namespace warptab::bench {
namespace {

constexpr int power(int base, int exponent) { return exponent == 0 ? 1 : base * power(base, exponent - 1); }

/// The table as a plain array, with `Side` knots on each axis.
template <class Table, int Side>
struct PlainGrid {
  static constexpr int axes = Table::inputs;
  static constexpr int stride(int axis) { return Table::outputs * power(Side, axes - 1 - axis); }

  static std::vector<float> all_values() {
    std::vector<float> knots;
    for (int i = 0; i < Side * stride(0); i += Table::outputs) {
      for (int axis = 0; axis < axes; ++axis) knots.push_back(i / stride(axis) % Side / (Side - 1.0));
    }
    std::vector<float> values(Side * stride(0));
    cpu::evaluate(Table{}, knots.data(), values.data(), knots.size() / axes, {1, cpu::target::scalar});
    return values;
  }

  PlainGrid(const float* values, const float* x) : corner(values) {
    for (int axis = 0; axis < axes; ++axis) {
      const float place = clamped(x[axis]) * (Side - 1);
      const int cell = std::min(static_cast<int>(place), Side - 2);
      t[axis] = or_nan(x[axis], place - cell);
      corner += cell * stride(axis);
    }
  }

  template <int Axis = 0>
  float linear(const float* from) const {
    if constexpr (Axis == axes) {
      return *from;
    } else {
      const float near = linear<Axis + 1>(from);
      return near + t[Axis] * (linear<Axis + 1>(from + stride(Axis)) - near);
    }
  }

  /// The value, and its slope along each axis from this one on.
  template <int Axis = 0>
  std::array<float, 1 + axes> with_gradient(const float* from) const {
    if constexpr (Axis == axes) {
      return {*from};
    } else {
      const auto near = with_gradient<Axis + 1>(from);
      const auto far = with_gradient<Axis + 1>(from + stride(Axis));
      std::array<float, 1 + axes> found{near[0] + t[Axis] * (far[0] - near[0])};
      found[1 + Axis] = (far[0] - near[0]) * (Side - 1);
      for (int later = 2 + Axis; later <= axes; ++later)
        found[later] = near[later] + t[Axis] * (far[later] - near[later]);
      return found;
    }
  }

  /// It has no branch on the order of the axes, which random colours would defeat.
  void tetrahedral(float* y) const {
    const float high = std::max({t[0], t[1], t[2]}), low = std::min({t[0], t[1], t[2]});
    const float middle = t[0] + t[1] + t[2] - high - low;
    constexpr int last = stride(0) + stride(1) + stride(2);
    const bool a = t[0] >= t[1], b = t[1] >= t[2], c = t[0] >= t[2];
    const int second = (a & c) * stride(0) + (!a & b) * stride(1) + (!b & !c) * stride(2);
    const int third = last - (!a & !c) * stride(0) - (a & !b) * stride(1) - (b & c) * stride(2);
    for (int k = 0; k < Table::outputs; ++k) {
      y[k] = (1 - high) * corner[k] + (high - middle) * corner[second + k] + (middle - low) * corner[third + k] +
             low * corner[last + k];
    }
  }

  const float* corner;
  float t[axes];
};

template <class Table, int Side, bool Tetrahedral = false>
Row grid_row() {
  using Grid = PlainGrid<Table, Side>;
  const std::vector<float> values = Grid::all_values();
  const auto look_up = [from = values.data()](const float* x, float* y) {
    const Grid cell(from, x);
    if constexpr (Tetrahedral) {
      cell.tetrahedral(y);
    } else {
      for (int k = 0; k < Table::outputs; ++k) y[k] = cell.linear(cell.corner + k);
    }
  };
  return Contest<Table>().against("plain loop", look_up).row();
}

template <class Table, int Side>
Row gradient_row() {
  using Grid = PlainGrid<Table, Side>;
  const std::vector<float> values = Grid::all_values();
  const auto look_up = [from = values.data()](const float* x) {
    const Grid cell(from, x);
    return cell.with_gradient(cell.corner);
  };
  return Contest<Table>().against_gradient("plain loop", look_up).row();
}

const Cases cases([] {
  add("lut.cpu.more", "64 x 64 bilinear", grid_row<cpu_bench::surface, 64>);
  add("lut.cpu.more", "3 axes of 17 knots", grid_row<cpu_bench::three, 17>);
  add("lut.cpu.more", "4 axes of 9 knots", grid_row<cpu_bench::four, 9>);
  add("lut.cpu.more", "17-cubed colours, tetrahedral", grid_row<cpu_bench::colour, 17, true>);
  add("lut.cpu.more", "10 columns at one input", grid_row<cpu_bench::row, 256>);
  add("lut.cpu.more", "value and gradient, 1024 even knots", gradient_row<cpu_bench::even, 1024>);
  add("lut.cpu.more", "value and gradient, 64 x 64", gradient_row<cpu_bench::surface, 64>);
  add("lut.cpu.more", "value and gradient, 3 axes of 17 knots", gradient_row<cpu_bench::three, 17>);
});

}  // namespace
}  // namespace warptab::bench
