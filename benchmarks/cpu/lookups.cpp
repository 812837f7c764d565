// Array lookups on the CPU, in tables of one input and one output.
#include <gsl/gsl_spline.h>

#include <memory>
#include <warptab/detail/c_library.hpp>

#include "bessel.cuh"
#include "contest.hpp"
#include "even.cuh"
#include "even_double.cuh"
#include "large.cuh"
#include "log_gamma.cuh"
#include "narrow.cuh"
#include "power_law.cuh"
#include "spline.cuh"
#include "uneven.cuh"
#include "words.cuh"

namespace warptab::bench {
namespace {

constexpr std::size_t points = 1 << 15;
constexpr int knots = 1024;

// The tables' axes, as make_tables.py writes them.
double even_knot(int i) { return i / (knots - 1.0); }
double uneven_knot(int i) { return even_knot(i) * (0.25 + 0.75 * even_knot(i)); }

template <class Real>
std::vector<Real> axis_of(double (*knot)(int), int count) {
  std::vector<Real> axis(count);
  for (int i = 0; i < count; ++i) axis[i] = knot(i);
  return axis;
}

template <class Real, class Table>
std::vector<Real> values_of(const std::vector<Real>& axis) {
  std::vector<Real> values;
  for (const Real x : axis) values.push_back(Table{}(x));
  return values;
}

template <class Table>
auto by_gsl(const gsl_interp_type* method, double (*knot)(int)) {
  const std::vector<double> axis = axis_of<double>(knot, knots);
  const std::shared_ptr<gsl_spline> spline(gsl_spline_alloc(method, knots), gsl_spline_free);
  gsl_spline_init(spline.get(), axis.data(), values_of<double, Table>(axis).data(), knots);
  // An accelerator only slows random reads down.
  return [spline](const auto* x) { return or_nan<double>(*x, gsl_spline_eval(spline.get(), clamped(*x), nullptr)); };
}

template <class Table, int Knots = knots>
Row even_row(std::size_t count, unsigned threads) {
  using Real = typename Table::value_type;
  const auto values = values_of<Real, Table>(axis_of<Real>([](int i) { return i / (Knots - 1.0); }, Knots));
  Contest<Table> contest(count, threads);
  contest.against("plain loop", [y = values.data()](const Real* x) {
    const Real place = clamped(*x) * (Knots - 1);
    const int cell = std::min(static_cast<int>(place), Knots - 2);
    return or_nan(*x, y[cell] + (place - cell) * (y[cell + 1] - y[cell]));
  });
  if (count == points && Knots == knots) contest.against("GSL", by_gsl<Table>(gsl_interp_linear, even_knot));
  return contest.row();
}

/// The peer has the logarithms of its knots and values, and finds its cell with no search.
Row power_law_row() {
  using Table = cpu_bench::power_law;
  constexpr int cells = 120;
  const auto knot = [](int i) { return std::pow(10.0, i / 20.0 - 6); };
  std::vector<float> logarithms = values_of<float, Table>(axis_of<float>(knot, cells + 1));
  for (float& value : logarithms) value = std::log(value);
  const auto look_up = [y = logarithms.data()](const float* x) {
    const float place = clamped(1 + std::log(*x) * 0.072382414F) * cells;
    const int cell = std::min(static_cast<int>(place), cells - 1);
    return or_nan(*x, std::exp(y[cell] + (place - cell) * (y[cell + 1] - y[cell])));
  };
  return Contest<Table>().against("plain loop", look_up).row();
}

Row index_row() {
  using Table = cpu_bench::words;
  std::vector<Table::value_type> words(256);
  for (int i = 0; i < 256; ++i) words[i] = Table{}(i);
  const auto look_up = [from = words.data()](const int* index) { return from[std::clamp(*index, 0, 255)]; };
  return Contest<Table>().against("plain loop", look_up).row();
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

/// What a C caller pays over the C++ call, on the smallest useful jobs.
Row c_lookup_row() {
  static constexpr warptab_table table = detail::lut_entry<cpu_bench::even, false>("even");
  float x[16] = {}, y[16];
  const auto from_c = [&] {
    require(warptab_evaluate(&table, 0, WARPTAB_FLOAT, x, y, 16, 1) == WARPTAB_OK, "a status");
  };
  const auto [direct, through_c] = cpu_seconds([&] { cpu::evaluate(cpu_bench::even{}, x, y, 16); }, from_c);
  return {"the C++ call", direct, through_c};
}

Row c_fill_row() {
  using Table = cpu_bench::narrow<16>;
  static constexpr warptab_table table = detail::sobol_entry<Table, false>("narrow");
  const warptab_points one{.first = 1000, .count = 1, .layout = WARPTAB_POINT_MAJOR};
  float u[16];
  const auto from_c = [&] { require(warptab_fill(&table, &one, WARPTAB_FLOAT, u, 16, 1) == WARPTAB_OK, "a status"); };
  const auto [direct, through_c] = cpu_seconds([&] { cpu::fill(Table{}, u, range(1000, 1), point_major()); }, from_c);
  return {"the C++ call", direct, through_c};
}

const Cases cases([] {
  add("lut.cpu", "1024 even knots", [] { return even_row<cpu_bench::even>(points, 1); });
  add("lut.cpu", "1024 uneven knots", uneven_row);
  add("lut.cpu.more", "1024 even knots, double", [] { return even_row<cpu_bench::even_double>(points, 1); });
  add("lut.cpu.more", "1024 even knots, 2^23 points", [] { return even_row<cpu_bench::even>(1 << 23, 1); });
  add("lut.cpu.more", "1024 even knots, 2^23 points, every core", [] { return even_row<cpu_bench::even>(1 << 23, 0); });
  add("lut.cpu.more", "natural spline, 1024 uneven knots", spline_row);
  add("lut.cpu.more", "1024 even knots, 100 points", [] { return even_row<cpu_bench::even>(100, 1); });
  add("lut.cpu.more", "2^19 even knots", [] { return even_row<cpu_bench::large, 1 << 19>(points, 1); });
  add("lut.cpu.more", "log-log, 121 knots", power_law_row);
  add("lut.cpu.more", "256 words by index", index_row);
  add("lut.cpu.more", "j0 in float, to 1e-6",
      [] { return Contest<cpu_bench::bessel>().against("libm", [](const float* x) { return j0f(*x); }).row(); });
  add("lut.cpu.more", "lgamma in double, to 1e-12", [] {
    return Contest<cpu_bench::log_gamma>().against("libm", [](const double* x) { return std::lgamma(*x); }).row();
  });
  add("c_api.call", "16 lookups", c_lookup_row);
  add("c_api.call", "one point of 16 dimensions", c_fill_row);
});

}  // namespace
}  // namespace warptab::bench
