// Array lookups on the CPU. The peers are given the same clamping and the same answer to NaN.
#include <gsl/gsl_spline.h>

#include <cmath>
#include <memory>
#include <random>
#include <vector>
#include <warptab/c_library.hpp>

#include "even.cuh"
#include "even_double.cuh"
#include "narrow.cuh"
#include "spline.cuh"
#include "surface.cuh"
#include "timing.hpp"
#include "uneven.cuh"

namespace warptab::bench {
namespace {

constexpr std::size_t points = 1 << 15;
constexpr int knots = 1024;
constexpr int side = 64;

// The tables' axes, as make_tables.py writes them.
double even_knot(int i) { return i / (knots - 1.0); }
double uneven_knot(int i) { return even_knot(i) * (0.25 + 0.75 * even_knot(i)); }
double side_knot(int i) { return i / (side - 1.0); }

template <class Real>
std::vector<Real> axis_of(double (*knot)(int), int count) {
  std::vector<Real> axis(count);
  for (int i = 0; i < count; ++i) axis[i] = knot(i);
  return axis;
}

template <class Real, class Table>
std::vector<Real> values_of(const std::vector<Real>& axis) {
  std::vector<Real> values;
  for (const Real x : axis) {
    if constexpr (Table::inputs == 1) {
      values.push_back(Table{}(x));
    } else {
      for (const Real y : axis) values.push_back(Table{}(x, y));
    }
  }
  return values;
}

/// Times warptab on random points of the unit cube, and then each peer that is offered.
template <class Table>
class Contest {
 public:
  using Real = typename Table::value_type;

  explicit Contest(std::size_t count = points, unsigned threads = 1) : inputs_(count * Table::inputs), ours_(count) {
    std::mt19937 random(1);
    for (Real& x : inputs_) x = 0x1p-32 * random();
    row_.warptab_seconds =
        cpu_seconds(count, [&] { cpu::evaluate(Table{}, inputs_.data(), ours_.data(), count, {threads}); });
  }

  /// `look_up` takes a point's inputs. It is inlined into the loop.
  template <class LookUp>
  Contest& against(const char* peer, const LookUp& look_up) {
    std::vector<Real> theirs(ours_.size());
    const double seconds =
        cpu_seconds(ours_.size(), [&] { loop(look_up, inputs_.data(), theirs.data(), theirs.size()); });
    for (std::size_t i = 0; i < ours_.size(); ++i) require(std::abs(ours_[i] - theirs[i]) < 1e-5, "a lookup");
    if (row_.peer.empty() || seconds < row_.peer_seconds) row_ = {peer, seconds, row_.warptab_seconds};
    return *this;
  }

  Row row() const { return row_; }

 private:
  template <class LookUp>
  [[gnu::noinline]] static void loop(LookUp look_up, const Real* __restrict inputs, Real* __restrict outputs,
                                     std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) outputs[i] = look_up(inputs + i * Table::inputs);
  }

  std::vector<Real> inputs_;
  std::vector<Real> ours_;
  Row row_{};
};

/// NaN gives 0.
template <class Real>
Real clamped(Real x) {
  x = x > 0 ? x : 0;
  return x < 1 ? x : 1;
}

template <class Real>
Real or_nan(Real x, Real value) {
  return std::isnan(x) ? x : value;
}

template <class Table>
auto by_gsl(const gsl_interp_type* method, double (*knot)(int)) {
  const std::vector<double> axis = axis_of<double>(knot, knots);
  const std::shared_ptr<gsl_spline> spline(gsl_spline_alloc(method, knots), gsl_spline_free);
  gsl_spline_init(spline.get(), axis.data(), values_of<double, Table>(axis).data(), knots);
  // An accelerator only slows random reads down.
  return [spline](const auto* x) { return or_nan<double>(*x, gsl_spline_eval(spline.get(), clamped(*x), nullptr)); };
}

template <class Table>
Row even_row(std::size_t count, unsigned threads) {
  using Real = typename Table::value_type;
  const std::vector<Real> values = values_of<Real, Table>(axis_of<Real>(even_knot, knots));
  Contest<Table> contest(count, threads);
  contest.against("plain loop", [y = values.data()](const Real* x) {
    const Real place = clamped(*x) * (knots - 1);
    const int cell = std::min(static_cast<int>(place), knots - 2);
    return or_nan(*x, y[cell] + (place - cell) * (y[cell + 1] - y[cell]));
  });
  if (count == points) contest.against("GSL", by_gsl<Table>(gsl_interp_linear, even_knot));
  return contest.row();
}

Row uneven_row() {
  using Table = cpu_bench::uneven;
  const std::vector<float> axis = axis_of<float>(uneven_knot, knots);
  const std::vector<float> values = values_of<float, Table>(axis);
  const auto bisect = [at = axis.data(), y = values.data()](const float* x) {
    const float inside = clamped(*x);
    int cell = 0;
    for (int step = knots / 2; step > 0; step /= 2) cell += step * (at[cell + step] <= inside);
    cell = std::min(cell, knots - 2);
    return or_nan(*x, y[cell] + (inside - at[cell]) / (at[cell + 1] - at[cell]) * (y[cell + 1] - y[cell]));
  };
  return Contest<Table>()
      .against("plain loop", bisect)
      .against("GSL", by_gsl<Table>(gsl_interp_linear, uneven_knot))
      .row();
}

Row spline_row() {
  using Table = cpu_bench::spline;
  return Contest<Table>().against("GSL", by_gsl<Table>(gsl_interp_cspline, uneven_knot)).row();
}

Row surface_row() {
  using Table = cpu_bench::surface;
  const std::vector<float> values = values_of<float, Table>(axis_of<float>(side_knot, side));
  const auto bilinear = [z = values.data()](const float* x) {
    const float u = clamped(x[0]) * (side - 1), v = clamped(x[1]) * (side - 1);
    const int i = std::min(static_cast<int>(u), side - 2), j = std::min(static_cast<int>(v), side - 2);
    const auto along = [&](int first) { return z[first] + (v - j) * (z[first + 1] - z[first]); };
    const float near = along(i * side + j), far = along((i + 1) * side + j);
    return or_nan(x[0], or_nan(x[1], near + (u - i) * (far - near)));
  };
  return Contest<Table>().against("plain loop", bilinear).row();
}

/// What a C caller pays over the C++ call, on the smallest useful jobs.
Row c_lookup_row() {
  static constexpr warptab_table table = detail::lut_entry<cpu_bench::even, false>("even");
  float x[16] = {}, y[16];
  const auto from_c = [&] {
    require(warptab_evaluate(&table, 0, WARPTAB_FLOAT, x, y, 16, 1) == WARPTAB_OK, "a status");
  };
  return {"the C++ call", cpu_seconds(16, [&] { cpu::evaluate(cpu_bench::even{}, x, y, 16); }),
          cpu_seconds(16, from_c)};
}

Row c_fill_row() {
  using Table = cpu_bench::narrow<16>;
  static constexpr warptab_table table = detail::sobol_entry<Table, false>("narrow");
  const warptab_points one{.first = 1000, .count = 1, .layout = WARPTAB_POINT_MAJOR};
  float u[16];
  const auto from_c = [&] { require(warptab_fill(&table, &one, WARPTAB_FLOAT, u, 16, 1) == WARPTAB_OK, "a status"); };
  return {"the C++ call",
          cpu_seconds(16,
                      [&] {
                        cpu::fill(Table{}, u, {1000, 1}, point_major());
                      }),
          cpu_seconds(16, from_c)};
}

const Cases cases([] {
  add("lut.cpu", "1024 even knots", [] { return even_row<cpu_bench::even>(points, 1); });
  add("lut.cpu", "1024 uneven knots", uneven_row);
  add("lut.cpu.more", "1024 even knots, double", [] { return even_row<cpu_bench::even_double>(points, 1); });
  add("lut.cpu.more", "1024 even knots, 2^23 points", [] { return even_row<cpu_bench::even>(1 << 23, 1); });
  add("lut.cpu.more", "1024 even knots, 2^23 points, every core", [] { return even_row<cpu_bench::even>(1 << 23, 0); });
  add("lut.cpu.more", "natural spline, 1024 uneven knots", spline_row);
  add("lut.cpu.more", "64 x 64 bilinear", surface_row);
  add("c_api.call", "16 lookups", c_lookup_row);
  add("c_api.call", "one point of 16 dimensions", c_fill_row);
});

}  // namespace
}  // namespace warptab::bench
