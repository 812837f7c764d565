// lut.gradient: a value and its gradient, against textbook code that finds the cell once.
#include "cubic.cuh"
#include "line.cuh"
#include "plane.cuh"
#include "simulation/items.cuh"

namespace warptab::bench {
namespace {

struct OneInput : UnitInputs<float> {
  static constexpr int inputs = 1;

  template <class Table>
  __device__ static float by_table(const Table& table, const float* x) {
    const auto [value, slope] = table.with_gradient(x[0]);
    return value + slope;
  }
};

struct Line : OneInput {
  using Element = float;
  static constexpr int size = 1024;

  static std::vector<float> data() {
    return on_grid<float>(size, 1, [](double x, double) { return wave(x); });
  }

  template <class Table>
  __device__ static float by_hand(const Table& table, const float* x) {
    const HandCell<size, float> at(x[0] * (size - 1));
    const float low = table[at.cell];
    const float rise = table[at.cell + 1] - low;
    return fmaf(at.t, rise, low) + rise * (size - 1);
  }
};

/// Each cell's four coefficients are one load.
struct Cubic : OneInput {
  using Element = float4;
  static constexpr int size = 5000;

  static std::vector<float4> data() {
    return on_grid<float4>(size, 1, [](double x, double) {
      const double h = 1.0 / (size - 1);
      return make_float4(wave(x), 2 * h * std::cos(2 * x), -2 * h * h * std::sin(2 * x),
                         -4 * h * h * h * std::cos(2 * x) / 3);
    });
  }

  template <class Table>
  __device__ static float by_hand(const Table& table, const float* x) {
    const HandCell<size, float> at(x[0] * (size - 1));
    const float4 c = table[at.cell];
    const float square = fmaf(c.w, at.t, c.z);
    const float linear = fmaf(square, at.t, c.y);
    return fmaf(linear, at.t, c.x) + fmaf(fmaf(c.w, at.t, square), at.t, linear) * (size - 1);
  }
};

struct Plane : UnitInputs<float> {
  using Element = float;
  static constexpr int inputs = 2;
  static constexpr int side = 256;
  static constexpr int size = side * side;

  static std::vector<float> data() {
    return on_grid<float>(side, side, [](double x, double y) { return wave(x, y); });
  }

  template <class Table>
  __device__ static float by_hand(const Table& table, const float* x) {
    const HandCell<side, float> row(x[0] * (side - 1));
    const HandCell<side, float> column(x[1] * (side - 1));
    const int first = row.cell * side + column.cell;
    const float a = table[first], b = table[first + 1], c = table[first + side], d = table[first + side + 1];
    const float near = blend(a, b, column.t);
    const float far = blend(c, d, column.t);
    return blend(near, far, row.t) + (far - near) * (side - 1) + blend(b - a, d - c, row.t) * (side - 1);
  }

  template <class Table>
  __device__ static float by_table(const Table& table, const float* x) {
    const auto [value, gradient] = table.with_gradient(x[0], x[1]);
    return value + gradient[0] + gradient[1];
  }
};

template <class Job, class Table>
void add_both_ways(const std::string& shape) {
  add_items<Job, Table, true>("lut.gradient", shape + "; direct");
  add_items<Job, Table>("lut.gradient", shape + "; for_each");
}

const Cases cases([] {
  add_both_ways<Line, timed::line>("a line on 1024 knots");
  add_both_ways<Cubic, timed::cubic>("a cubic on 5000 knots");
  add_both_ways<Plane, timed::plane>("256 x 256");
});

}  // namespace
}  // namespace warptab::bench
