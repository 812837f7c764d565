// lut.inverse: against a binary search over the knots and one linear solve.
#include "inverse_curve.cuh"
#include "inverse_plane.cuh"
#include "simulation/items.cuh"

namespace warptab::bench {
namespace {

/// Where y lies among `Knots` rising values, as a cell and a clamped place within it.
template <int Knots, class Real>
struct Solved {
  template <class ValueAt>
  __device__ Solved(Real y, ValueAt value_at) {
#pragma unroll
    for (int left = Knots - 1; left > 1; left -= left / 2) cell += value_at(cell + left / 2) <= y ? left / 2 : 0;
    const Real low = value_at(cell);
    t = y == y ? fmin(fmax((y - low) / (value_at(cell + 1) - low), Real{0}), Real{1}) : y;
  }

  int cell = 0;
  Real t;
};

/// The values, and then the knots.
struct Curve {
  using Real = float;
  using Element = float;
  static constexpr int inputs = 1;
  static constexpr int knots = 1000;
  static constexpr int size = 2 * knots;

  static std::vector<float> data() {
    std::vector<float> numbers(size);
    for (int i = 0; i < knots; ++i) {
      const double share = i / (knots - 1.0);
      numbers[i] = static_cast<float>(rising((share + share * share) / 2));
      numbers[knots + i] = static_cast<float>((share + share * share) / 2);
    }
    return numbers;
  }

  __device__ static float draw(Random& random, int /*input*/) { return 3 * random.unit(); }

  template <class Table>
  __device__ static float by_hand(const Table& table, const float* y) {
    const Solved<knots, float> at(y[0], [&](int knot) { return table[knot]; });
    return blend(table[knots + at.cell], table[knots + at.cell + 1], at.t);
  }

  template <class Table>
  __device__ static float by_table(const Table& table, const float* y) {
    return table(y[0]);
  }
};

/// The temperature from the density and the energy.
struct Temperature {
  using Real = double;
  using Element = double;
  static constexpr int inputs = 2;
  static constexpr int rows = 541;
  static constexpr int columns = 201;
  static constexpr int size = rows * columns;

  static std::vector<double> data() {
    return on_grid<double>(rows, columns,
                           [](double density, double temperature) { return rising(temperature, density); });
  }

  __device__ static double draw(Random& random, int input) {
    return input == 0 ? random.unit() : 0.3F + 2.7F * random.unit();
  }

  template <class Table>
  __device__ static double by_hand(const Table& table, const double* x) {
    const HandCell<rows, double> row(x[0] * (rows - 1));
    const int first = row.cell * columns;
    const Solved<columns, double> at(
        x[1], [&](int knot) { return blend(table[first + knot], table[first + columns + knot], row.t); });
    return (at.cell + at.t) * (1.0 / (columns - 1));
  }

  template <class Table>
  __device__ static double by_table(const Table& table, const double* x) {
    return table(x[0], x[1]);
  }
};

const Cases cases([] {
  add_items<Curve, timed::inverse_curve>("lut.inverse", "1000 uneven knots");
  add_items<Temperature, timed::inverse_plane>("lut.inverse", "541 x 201 doubles");
});

}  // namespace
}  // namespace warptab::bench
