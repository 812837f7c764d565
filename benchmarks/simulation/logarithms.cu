// lut.log: log axes and a log output, against a textbook that stores logarithms and calls log2 and exp2.
#include "log_line.cuh"
#include "log_line_double.cuh"
#include "log_plane.cuh"
#include "log_plane_double.cuh"
#include "simulation/items.cuh"

namespace warptab::bench {
namespace {

/// Each axis runs from 2^-10 to 2^14.
template <class Number, int Axes, int Knots>
struct PowerLaw {
  using Real = Number;
  using Element = Real;
  static constexpr int inputs = Axes;
  static constexpr int size = Axes == 1 ? Knots : Knots * Knots;
  static constexpr int binades = 24;
  static constexpr int first_binade = -10;

  static std::vector<Real> data() {
    return on_grid<Real>(Knots, size / Knots, [](double x, double y) { return std::log2(steep(x, y)); });
  }

  /// As many inputs fall in each binade.
  __device__ static Real draw(Random& random, int /*input*/) {
    return __uint_as_float(((127 + first_binade) << 23) + __umulhi(random.word(), binades << 23));
  }

  __device__ static HandCell<Knots, Real> cell_of(Real x) {
    constexpr Real density = Real{Knots - 1} / binades;
    return HandCell<Knots, Real>(fma(log2(x), density, -first_binade * density));
  }

  template <class Table>
  __device__ static Real by_hand(const Table& table, const Real* x) {
    const auto last = cell_of(x[Axes - 1]);
    const auto along = [&](int first) { return blend(table[first + last.cell], table[first + last.cell + 1], last.t); };
    if constexpr (Axes == 1) {
      return exp2(along(0));
    } else {
      const auto row = cell_of(x[0]);
      return exp2(blend(along(row.cell * Knots), along((row.cell + 1) * Knots), row.t));
    }
  }

  template <class Table>
  __device__ static Real by_table(const Table& table, const Real* x) {
    return table.at(0, x)[0];
  }
};

const Cases cases([] {
  add_items<PowerLaw<float, 1, 1024>, timed::log_line>("lut.log", "1024 floats");
  add_items<PowerLaw<double, 1, 1024>, timed::log_line_double>("lut.log", "1024 doubles");
  add_items<PowerLaw<float, 2, 100>, timed::log_plane>("lut.log", "100 x 100 floats");
  add_items<PowerLaw<double, 2, 100>, timed::log_plane_double>("lut.log", "100 x 100 doubles");
});

}  // namespace
}  // namespace warptab::bench
