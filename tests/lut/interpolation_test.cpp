// The interpolants of sampled tables, through the runtime's code.
#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <random>
#include <warptab/detail/lut/view.hpp>

#include "lut/evaluator.hpp"
#include "support/support.hpp"

namespace warptab::lut {
namespace {

using Numbers = std::vector<double>;
using enum Interpolation;
constexpr Scalar f32 = Scalar::f32;
constexpr Scalar f64 = Scalar::f64;
constexpr double infinity = HUGE_VAL;

struct Spec {
  std::vector<Numbers> axes;
  Numbers values;
  Interpolation interpolation = linear;
  Scalar type = f32;
  Outside outside = Outside::clamp;
};

Form form_of(const Spec& spec) {
  Samples samples{
      .outputs = {"y"}, .type = spec.type, .interpolation = spec.interpolation, .outside = on_every_axis(spec.outside)};
  for (const Numbers& knots : spec.axes) samples.axes.push_back({"x", knots});
  samples.values = {spec.values.size(),
                    [values = spec.values](std::size_t i) { return read::Number::of_real(values[i], 0); }};
  return exact_form(samples, spec.type);
}

Numbers at(const Spec& spec, const Numbers& points, int by = detail::lookup::no_derivative) {
  return Evaluator(form_of(spec))(points, 0, by);
}

Numbers tabulated(std::size_t count, const std::function<double(double)>& of_index) {
  Numbers numbers(count);
  for (std::size_t i = 0; i < count; ++i) numbers[i] = of_index(i);
  return numbers;
}

/// A function's values at every knot of a grid.
Numbers sampled(const std::vector<Numbers>& axes, const std::function<double(const Numbers&)>& function) {
  std::size_t size = 1;
  for (const Numbers& knots : axes) size *= knots.size();
  return tabulated(size, [&](std::size_t i) {
    Numbers point(axes.size());
    for (std::size_t axis = axes.size(); axis-- > 0; i /= axes[axis].size())
      point[axis] = axes[axis][i % axes[axis].size()];
    return function(point);
  });
}

void expect_near(const Numbers& got, const Numbers& expected, double tolerance) {
  ASSERT_EQ(got.size(), expected.size());
  for (std::size_t i = 0; i < got.size(); ++i) EXPECT_NEAR(got[i], expected[i], tolerance) << "point " << i;
}

/// Linear interpolation by a plain search, in long double.
double textbook(const Numbers& x, const Numbers& y, double query) {
  query = std::clamp(query, x.front(), x.back());
  const std::size_t i = std::ranges::upper_bound(x, query) - x.begin() - 1;
  if (i + 1 == x.size()) return y[i];
  return static_cast<double>(y[i] + (static_cast<long double>(query) - x[i]) / (x[i + 1] - x[i]) * (y[i + 1] - y[i]));
}

/// Fails on any read outside an array.
struct CheckedMemory {
  detail::lookup::plain_memory memory;

  template <class T, int N>
  auto read(const detail::lookup::array& from, u32 record, u32 first) const {
    if (record >= from.records || first + N > from.width) throw std::out_of_range("a read outside the table");
    return memory.read<T, N>(from, record, first);
  }
  template <class T>
  exact::record<T, 2> read_ends(const detail::lookup::array& from, u32 lower, u32 upper, u32 k) const {
    return {{read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }
};

float checked(const Evaluator& table, float x) {
  float y = 0;
  detail::lookup::interpolate<detail::lookup::method::linear, 1>(table.shape().main, CheckedMemory{{table.data()}}, 0,
                                                                 &x, &y, detail::lookup::no_derivative);
  return y;
}

void expect_exact_ends(const Numbers& knots) {
  const Numbers values = tabulated(knots.size(), [](double i) { return 10 + 10 * std::fmod(i * i, 7); });
  const Form form = form_of({{knots}, values});
  for (const Layout layout : {Layout{}, Layout{1, false, 2}}) {
    const Evaluator table(form, layout);
    const auto top = static_cast<float>(knots.back());
    for (const float x : {top, std::nextafter(top, HUGE_VALF), top + 7, 1e30F, HUGE_VALF}) {
      ASSERT_EQ(checked(table, x), values.back()) << knots.size() << " knots, at " << x;
    }
    for (const float x : {static_cast<float>(knots[0]), -1e30F, -HUGE_VALF}) ASSERT_EQ(checked(table, x), 10);
    ASSERT_EQ(std::bit_cast<u32>(checked(table, NAN)), 0x7fffffffU);
    ASSERT_NEAR(checked(table, std::nextafter(top, -HUGE_VALF)), values.back(), 1);
  }
}

TEST(Linear, EndsAreExactAndNothingReadsOutsideAtAnySize) {
  for (std::size_t size = 2; size <= 1025; ++size) {
    expect_exact_ends(tabulated(size, [&](double i) { return 2 * i / (size - 1); }));
    if (size % 16 == 1) expect_exact_ends(tabulated(size, [&](double i) { return -0.7 + 3.1 * i / (size - 1); }));
    if (size % 16 == 2) expect_exact_ends(tabulated(size, [](double i) { return i * i - 5; }));
  }
  expect_exact_ends(tabulated(65536, [](double i) { return i / 65535; }));
}

TEST(Linear, FarInputsDoNotOverflowAnIndex) {
  EXPECT_EQ(at({{{0, 1}}, {0, 1}}, {1e9, 1e30, 0.25}), (Numbers{1, 1, 0.25}));
}

TEST(Linear, KnotsThatTheTypeHoldsGiveTheirOwnValues) {
  for (const auto& [first, step] : {std::pair(0.0, 1.0), {360, 1}, {380, 5}, {-2, 0.125}, {1, 3}, {-700, 7}}) {
    for (const std::size_t size : {4, 81, 471}) {
      const Numbers knots = tabulated(size, [first = first, step = step](double i) { return first + step * i; });
      const Numbers values = tabulated(size, [](double i) { return std::fmod(i * i, 11) * 1000; });
      for (const Scalar type : {f32, f64}) EXPECT_EQ(at({{knots}, values, linear, type}, knots), values);
    }
  }
}

TEST(Linear, AJumpTakesItsHigherSideAnywhere) {
  EXPECT_EQ(at({{{1, 2, 2, 3}}, {10, 8, 40, 30}}, {1.5, 2, 2.5}), (Numbers{9, 40, 35}));
  expect_near(at({{{1, 2, 2, 3}}, {10, 8, 40, 30}}, {std::nextafter(2.0F, 0.0F)}), {8}, 1e-5);
  const Spec at_both_ends{{{0, 0, 1, 1}}, {1, 2, 4, 9}};
  EXPECT_EQ(at(at_both_ends, {-1, 0, 0.5, 1, 2}), (Numbers{2, 2, 3, 9, 9}));
  EXPECT_EQ(at(at_both_ends, {0, 1}, 0), (Numbers{2, 0}));
}

TEST(Linear, UnevenKnotsAreNotTakenForEvenOnes) { EXPECT_EQ(at({{{0, 1, 2, 4}}, {0, 1, 2, 10}}, {2.5}), Numbers{4}); }

TEST(Linear, KnotsThatAreEvenOnlyToTheirDigitsNeedNoSearchAndAreKept) {
  const Numbers knots = tabulated(1024, [](double i) { return std::round(i / 1023 * 1e6) / 1e6; });
  const Numbers values = tabulated(1024, [](double i) { return std::sin(i); });
  const Form form = form_of({{knots}, values, linear, f64});
  EXPECT_EQ(form.main.axes[0].shape.spacing, detail::lookup::spacing::guessed);
  EXPECT_EQ(form_of({{knots}, values}).main.axes[0].shape.spacing, detail::lookup::spacing::guessed);
  const Numbers points = tabulated(4093, [](double i) { return i / 4092; });
  expect_near(Evaluator(form)(points),
              tabulated(4093, [&](std::size_t i) { return textbook(knots, values, points[i]); }), 1e-14);
}

void expect_every_cell_found(const Numbers& knots, Scalar type) {
  const Numbers values = tabulated(knots.size(), [](double i) { return std::fmod(i * i, 13); });
  const Form form = form_of({{knots}, values, linear, type});
  Numbers points;
  for (const double knot : knots) points.insert(points.end(), {knot, next_real(knot, type == f64, false)});
  for (std::size_t i = 1; i < knots.size(); ++i) points.push_back(rounded((knots[i - 1] + knots[i]) / 2, type == f64));
  const Numbers expected = tabulated(points.size(), [&](std::size_t i) { return textbook(knots, values, points[i]); });
  for (const double index_bytes : {0.0, 0.0625, 1.0, 16.0}) {
    const Evaluator table(form, {1, false, index_bytes});
    expect_near(table(points), expected, 3e-6);
    for (std::size_t i = 0; type == f32 && i < points.size(); ++i)
      ASSERT_NEAR(checked(table, points[i]), expected[i], 3e-6);
    for (std::size_t i = 0; i < knots.size(); ++i) ASSERT_EQ(table(std::span(knots).subspan(i, 1))[0], values[i]);
  }
}

TEST(Linear, EveryIndexFindsTheCellOfEveryKnotHoweverTheyCluster) {
  std::mt19937 random(3);
  double sum = 0;
  const std::vector<std::function<double(double)>> spacings = {
      [](double i) { return std::pow(1.3, i - 150); },
      [](double i) { return std::pow((i - 150) / 99, 7); },
      [](double i) { return -std::pow(0.95, i); },
      [](double i) { return i < 299 ? 1000 + i / 4096 : 1e9; },
      [](double i) { return i * (i + 300); },
      [](double i) { return std::cos(3.14 * (1 - i / 299)); },
      [&](double /*i*/) { return sum += std::ldexp(1.0, static_cast<int>(random() % 12)); }};
  for (const auto& spacing : spacings) {
    const Numbers knots = tabulated(300, [&](double i) { return static_cast<float>(spacing(i)); });
    expect_every_cell_found(knots, f32);
    expect_every_cell_found(knots, f64);
  }
}

TEST(Linear, KnotsThatFollowASmoothRuleNeedFewBuckets) {
  const GridAxis axis = sampled_axis(tabulated(10000, [](double i) { return i * (i + 10000); }), false, false);
  const BucketIndex& index = bucket_index(axis, false, 0.25);
  EXPECT_LE(index.lines.size(), 1024U);
  EXPECT_LT(index.work.stepped, 0.02);
  EXPECT_EQ(index.work.galloped, 0);
}

TEST(Linear, SlopesBeyondTheRangeOfAFloatCostNothing) {
  expect_near(at({{{0, 1e20, 4e20}}, {1e-30, 3e-30, 0}}, {5e19}), {2e-30}, 1e-36);
  expect_near(at({{{0, 1e-20, 4e-20}}, {1e30, 3e30, 0}}, {5e-21}), {2e30}, 1e24);
}

TEST(Grid, BilinearValuesAreTheKnownOnes) {
  // The rows 10 20 30 / 40 50 60 / 70 80 90 on y = 6, 5, 4, with y made ascending.
  expect_near(at({{{1, 2, 3}, {4, 5, 6}}, {30, 20, 10, 60, 50, 40, 90, 80, 70}}, {1.5, 4.5, 2.2, 5.8}), {40, 48}, 1e-5);
}

TEST(Grid, TrilinearAndTetrahedralDifferAsTheyShould) {
  Spec cube{{{0, 1}, {0, 1}, {0, 1}}, {0, 0, 0, 0, 0, 0, 0, 1}};
  expect_near(at(cube, {0.8, 0.5, 0.25}), {0.1}, 1e-7);
  cube.interpolation = tetrahedral;
  Numbers point = {0.25, 0.5, 0.8};
  do {
    EXPECT_EQ(at(cube, point), Numbers{0.25});
    EXPECT_EQ(at(cube, point, 0), Numbers{point[0] == 0.25 ? 1.0 : 0.0});
  } while (std::next_permutation(point.begin(), point.end()));
}

const std::vector<Numbers> four_axes = {{1, 1.5, 3, 4, 6}, {1, 2, 3, 4}, {0.5, 1, 4, 5}, {1, 2.01, 3, 4, 5}};

TEST(Grid, ProductsOfPowersAndTheirDerivativesAreReproduced) {
  for (const auto& [kind, power] : {std::pair(linear, 1.0), {natural, 1.0}, {notaknot, 3.0}, {loglog, -2.5}}) {
    const auto product = [power = power](const Numbers& x) {
      double result = 1;
      for (const double factor : x) result *= std::pow(factor, power);
      return result;
    };
    for (int axes = 1; axes <= 4; ++axes) {
      const std::vector<Numbers> knots(four_axes.begin(), four_axes.begin() + axes);
      const Evaluator table(form_of({knots, sampled(knots, product), kind, f64}));
      Numbers point = {2.2, 3.7, 0.9, 4.4};
      point.resize(axes);
      EXPECT_NEAR(table(point)[0] / product(point), 1, 1e-12);
      for (int by = 0; by < axes; ++by) EXPECT_NEAR(table(point, 0, by)[0] / product(point), power / point[by], 1e-12);
    }
  }
}

TEST(Cubics, ValuesAndSlopesAreThoseOfSciPy) {
  struct Known {
    Interpolation kind;
    Numbers values;
    Numbers slopes;
  };
  // CubicSpline, PchipInterpolator and Akima1DInterpolator, with extrapolate=True.
  const std::vector<Known> known = {{natural,
                                     {-1.0344550361778, 1.910070517974, 3.4744614677845, 2.4703558056736,
                                      3.7825230930778, 1.0252191723135, -4.9032579150875},
                                     {-3.2069982006814, 4.3406944603958, -0.64831208606102, -0.1056728302898,
                                      2.4882716150661, -3.9523180582673, -3.5107767696489}},
                                    {notaknot,
                                     {-11.03696644471, 2.044887194673, 3.3381204292983, 2.4764092976457,
                                      3.5287534970469, 3.3531393665232, -15.840960031412},
                                     {18.990599556086, 4.3443191051923, -0.6088135126439, -0.079329275940862,
                                      2.1317820896662, -6.9502492242418, -19.50847607829}},
                                    {pchip,
                                     {11.25, 2.07, 2.824, 2.5, 3.8775510204082, 1.2789961013645, -7.1617933723197},
                                     {-37.25, 5.15, -0.48, 0.0, 2.9387755102041, -4.0570175438596, -7.2982456140351}},
                                    {akima,
                                     {1.6428571428571, 2.1491428571429, 2.834015037594, 2.4927819548872,
                                      3.7965321466933, 1.1248781676413, -5.8674463937622},
                                     {-14.880952380952, 5.027619047619, -0.44345864661654, -0.033082706766917,
                                      2.7221114009514, -3.9773391812865, -5.1461988304094}}};
  const Numbers points = {-1, 0.2, 1.1, 2.1, 3, 6.5, 8};
  for (const Known& each : known) {
    for (const Scalar type : {f32, f64}) {
      const Spec spec{{{0, 0.5, 2, 2.25, 4, 7}}, {1, 3, 2.5, 2.5, 6, -1}, each.kind, type, Outside::extrapolate};
      expect_near(at(spec, points), each.values, type == f64 ? 1e-11 : 1e-5);
      expect_near(at(spec, points, 0), each.slopes, type == f64 ? 1e-11 : 1e-5);
    }
  }
}

TEST(Cubics, ShortCurvesAndJumpsGiveLinesAndParabolas) {
  expect_near(at({{{0, 1, 3, 3, 5}}, {0, 1, 9, 20, 30}, notaknot, f64}, {2, 3, 4}), {4, 20, 25}, 1e-13);
  for (const Interpolation kind : {natural, notaknot, pchip, akima})
    EXPECT_EQ(at({{{0, 2}}, {1, 5}, kind}, {0.5}), Numbers{2});
  EXPECT_CONTAINS(testing::error_of([] { form_of({{{0, 1}, {0, 1}}, {1, 2, 3, 4}, pchip}); }), "needs one input");
}

TEST(Logarithms, LogxIsALineInTheLogarithm) {
  const Spec spec{{{1e-3, 1, 1e6}}, {0, 3, 0}, logx, f64};
  expect_near(at(spec, {1e-2, 1e4, 0, -5, infinity}), {1, 1, 0, 0, 0}, 1e-14);
  expect_near(at(spec, {0.5}, 0), {2 / std::log(10)}, 1e-14);
}

TEST(Nearest, TakesTheCloserKnotAndKeepsNan) {
  for (const Numbers& knots : {Numbers{0, 1, 2}, Numbers{0, 1, 2.5}}) {
    const Spec spec{{knots}, {5, infinity, 7}, nearest};
    EXPECT_EQ(at(spec, {-3, 0.49, 0.51, 1.4, 1.8, infinity}), (Numbers{5, 5, infinity, infinity, 7, 7}));
    EXPECT_TRUE(std::isnan(at(spec, {NAN})[0]));
  }
}

TEST(Outside, EachRuleHoldsOnEvenAndUnevenKnots) {
  for (const double middle : {2.0, 1.5}) {
    Spec spec{{{1, middle, 3}}, {0, 6, 0}};
    const double left = 6 / (middle - 1);
    const double right = -6 / (3 - middle);
    EXPECT_EQ(at(spec, {-9, 3, 9}, 0), (Numbers{left, right, right}));
    spec.outside = Outside::extrapolate;
    EXPECT_EQ(at(spec, {0, 3, 5}), (Numbers{-left, 0, 2 * right}));
    spec.outside = Outside::wrap;
    EXPECT_EQ(at(spec, {middle - 4, middle + 2, 3}), (Numbers{6, 6, 0}));
    EXPECT_EQ(at(spec, {1e9, -0x1p100}), at(spec, {2, 2}));
    EXPECT_TRUE(std::isnan(at(spec, {infinity})[0]));
    spec.outside = Outside::nan;
    EXPECT_EQ(at(spec, {1, 3}), (Numbers{0, 0}));
    for (const double y : at(spec, {std::nextafter(1.0F, 0.0F), std::nextafter(3.0F, 4.0F)}))
      EXPECT_TRUE(std::isnan(y));
  }
}

TEST(Types, HalvesRoundToEvenAndIntegersAreInterpolatedAsFloats) {
  const Numbers knots = {0, 1, 2, 3, 4};
  EXPECT_EQ(at({{knots}, {2049, 2051, 0x1p-24, -0x1.ffcp-15, 65504}, linear, Scalar::f16}, knots),
            (Numbers{2048, 2052, 0x1p-24, -0x1p-14, 65504}));
  EXPECT_EQ(at({{{0, 1}}, {-128, 127}, linear, Scalar::i8}, {0.5}), Numbers{-0.5});
  EXPECT_EQ(at({{{0, 1}}, {0x1p32 - 256, 0}, linear, Scalar::u32}, {0.5}), Numbers{0x1p31 - 128});
}

TEST(Layouts, AllGiveTheSameBits) {
  std::mt19937 random(7);
  const auto noise = [&](auto&&) { return std::uniform_real_distribution(0.25, 6.5)(random); };
  for (int axes = 1; axes <= 4; ++axes) {
    const std::vector<Numbers> knots(four_axes.begin(), four_axes.begin() + axes);
    Numbers points = tabulated(240, noise);
    std::ranges::copy(Numbers{NAN, infinity, -infinity, 6, 1, 4, -0.0}, points.begin() + 3);
    for (const Interpolation kind : {linear, logx, loglog, nearest, natural}) {
      for (const Scalar type : {f32, f64, Scalar::f16}) {
        const Form form = form_of({knots, sampled(knots, noise), kind, type, static_cast<Outside>(random() % 6)});
        for (const int by : {detail::lookup::no_derivative, axes - 1}) {
          const Numbers plain = Evaluator(form, {})(points, 0, by);
          for (const Layout layout : {Layout{1, false, 1}, Layout{4, true, 16}}) {
            const Numbers other = Evaluator(form, layout)(points, 0, by);
            ASSERT_EQ(std::memcmp(plain.data(), other.data(), plain.size() * sizeof(double)), 0)
                << axes << " axes, interpolation " << static_cast<int>(kind) << ", by " << by;
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace warptab::lut
