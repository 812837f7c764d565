// Scales, outside rules, gradients, members with their own knots and inverses, against plain code in long double.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <warptab/detail/lut/view.hpp>

#include "lut/evaluator.hpp"
#include "support/support.hpp"

namespace warptab::lut::simulation {
namespace {

using Doubles = std::vector<double>;
using Exact = long double;
using Curve = std::vector<Exact>;
constexpr Layout layouts[] = {{}, {1, false, 1}, {4, true, 16}};

/// A natural spline's second derivatives, by relaxation.
Curve curvatures(const Curve& x, const Curve& y) {
  Curve second(x.size());
  for (int sweep = 0; sweep < 70; ++sweep) {
    for (std::size_t i = 1; i + 1 < x.size(); ++i) {
      const Exact left = x[i] - x[i - 1];
      const Exact right = x[i + 1] - x[i];
      const Exact bend = 6 * ((y[i + 1] - y[i]) / right - (y[i] - y[i - 1]) / left);
      second[i] = (bend - left * second[i - 1] - right * second[i + 1]) / (2 * (left + right));
    }
  }
  return second;
}

/// A line or a natural spline through the points, which goes on by its tangent or by its end piece.
Exact on_curve(const Curve& x, const Curve& y, Exact at, bool cubic, bool tangent) {
  if (x.size() == 1) return y[0];
  const std::size_t i =
      std::clamp<std::ptrdiff_t>(std::ranges::upper_bound(x, at) - x.begin() - 1, 0, std::ssize(x) - 2);
  const Curve second = cubic ? curvatures(x, y) : Curve(x.size());
  const Exact h = x[i + 1] - x[i];
  const Exact inside = tangent ? std::clamp(at, x.front(), x.back()) : at;
  const Exact b = (inside - x[i]) / h;
  const Exact a = 1 - b;
  const Exact value =
      a * y[i] + b * y[i + 1] + ((a * a * a - a) * second[i] + (b * b * b - b) * second[i + 1]) * h * h / 6;
  const Exact slope = (y[i + 1] - y[i]) / h + ((1 - 3 * a * a) * second[i] + (3 * b * b - 1) * second[i + 1]) * h / 6;
  return value + (at - inside) * slope;
}

/// One output of a table without members, an axis at a time.
Exact reference(const Samples& table, const Doubles& point) {
  Curve values;
  for (const read::Number& value : table.values) {
    values.push_back(table.scales.outputs ? std::log(Exact{value.real()}) : value.real());
  }
  bool is_zero = false;
  for (std::size_t input = table.axes.size(); input-- > 0;) {
    Curve x(table.axes[input].knots.begin(), table.axes[input].knots.end());
    Exact at = point[input];
    const Outside rule = table.outside[input];
    const Exact period = x.back() - x.front();
    if (rule == Outside::wrap && period > 0) at -= std::floor((at - x.front()) / period) * period;
    const bool beyond = at < x.front() || at > x.back();
    if (rule == Outside::nan && beyond) return NAN;
    is_zero = is_zero || (rule == Outside::zero && beyond);
    if (rule != Outside::extrapolate && rule != Outside::tangent) at = std::clamp(at, x.front(), x.back());
    if (table.scales.axes[input]) {
      at = std::log(at);
      for (Exact& knot : x) knot = std::log(knot);
    }
    Curve reduced;
    for (auto line = values.begin(); line != values.end(); line += std::ssize(x)) {
      reduced.push_back(
          on_curve(x, {line, line + std::ssize(x)}, at, is_cubic(table.interpolation), rule == Outside::tangent));
    }
    values = reduced;
  }
  return is_zero ? 0 : table.scales.outputs ? std::exp(values[0]) : values[0];
}

Samples table_on(const std::vector<Doubles>& axes, const Doubles& values, Interpolation kind = Interpolation::linear) {
  Samples samples{.outputs = {"y"}, .interpolation = kind};
  for (const Doubles& knots : axes) samples.axes.push_back({"x", knots});
  std::vector<read::Number> numbers;
  for (const double value : values) numbers.push_back(read::Number::of_real(value, 0));
  samples.values = std::move(numbers);
  return samples;
}

Doubles values_at(const Samples& samples, const Doubles& points, int by = lookup::no_derivative) {
  return Evaluator(exact_form(samples, Scalar::f64))(points, 0, by);
}

bool same_bits(const Doubles& one, const Doubles& other) {
  const auto bits = [](double x) { return std::bit_cast<u64>(x); };
  return std::ranges::equal(one, other, {}, bits, bits);
}

class Simulation : public ::testing::Test {
 protected:
  double between(double low, double high) { return static_cast<float>(low + (high - low) * 0x1p-32 * random_()); }
  std::size_t below(std::size_t count) { return random_() % count; }

  /// Even, even in the logarithm, or uneven, between 1 and about 20.
  Doubles random_knots(std::size_t count) {
    const std::size_t spacing = below(3);
    Doubles knots = {1};
    for (std::size_t i = 1; i < count; ++i) {
      knots.push_back(spacing == 0   ? 1 + 0.5 * i
                      : spacing == 1 ? std::pow(1.5, i)
                                     : knots.back() + (8 + below(24)) / 16.0);
    }
    return knots;
  }

  /// Positive values, which rise or fall along the axis `monotone` if there is one.
  Samples random_table(std::size_t inputs, Interpolation kind, std::optional<Inverse> monotone = {}) {
    std::vector<Doubles> axes;
    std::size_t size = 1;
    std::size_t stride = 1;
    for (std::size_t input = 0; input < inputs; ++input) {
      const bool is_solved = monotone && monotone->axis == input;
      axes.push_back(random_knots(is_solved ? 2 + below(7) : inputs > 2 ? 1 + below(4) : 1 + below(7)));
      size *= axes.back().size();
      stride = is_solved ? 1 : stride * axes.back().size();
    }
    Doubles values(size);
    for (std::size_t i = 0; i < size; ++i) {
      const double steps = monotone ? i / stride % axes[monotone->axis].size() : 0;
      values[i] = between(2, 2.5) + (monotone && monotone->falling ? 24 - 3 * steps : 3 * steps);
    }
    Samples samples = table_on(axes, values, kind);
    samples.scales.outputs = below(2) == 0;
    for (std::size_t input = 0; input < inputs; ++input) samples.scales.axes[input] = below(2) == 0;
    return samples;
  }

  /// One input in four is a knot. The others reach `margin` beyond the ends.
  Doubles random_point(const Samples& samples, double margin) {
    Doubles point;
    for (const Axis& axis : samples.axes) {
      const Doubles& knots = axis.knots;
      point.push_back(below(4) == 0 ? knots[below(knots.size())]
                                    : between(knots.front() - margin, knots.back() + margin));
    }
    return point;
  }

  /// Every layout gives the same bits, and the gradient gives the numbers of the separate calls.
  static void expect_one_answer(const Form& form, const Doubles& points, std::int64_t member = 0) {
    const Evaluator plain(form, {});
    Doubles expected;
    for (auto point = points.begin(); point != points.end(); point += form.inputs()) {
      const Doubles one(point, point + form.inputs());
      std::ranges::copy(plain(one, member), std::back_inserter(expected));
      for (std::size_t output = 0; output < form.outputs(); ++output) {
        for (int by = 0; by < static_cast<int>(form.inputs()); ++by) expected.push_back(plain(one, member, by)[output]);
      }
    }
    const Doubles together = plain(points, member, lookup::whole_gradient);
    const auto same_number = [](double one, double other) {
      return one == other || (std::isnan(one) && std::isnan(other));
    };
    ASSERT_TRUE(std::ranges::equal(together, expected, same_number))
        << form.method << ", " << form.inputs() << " inputs";
    for (const Layout& layout : layouts) {
      const Evaluator other(form, layout);
      ASSERT_TRUE(same_bits(other(points, member, lookup::whole_gradient), together) &&
                  same_bits(other(points, member), plain(points, member)))
          << form.method << ", " << form.inputs() << " inputs, gathered " << layout.gathered;
    }
  }

  Doubles with_extremes(Doubles points) {
    for (const double x : {0.0, -1.0, 1e30, HUGE_VAL, -HUGE_VAL, double{NAN}}) points[below(points.size())] = x;
    return points;
  }

  std::mt19937 random_{15};
};

TEST_F(Simulation, MixedScalesAndRulesOnOneToFourAxes) {
  for (int round = 0; round < 240; ++round) {
    Samples samples = random_table(1 + round % 4, round % 3 == 0 ? Interpolation::natural : Interpolation::linear);
    for (Outside& rule : samples.outside) rule = enum_names<Outside>[below(enum_names<Outside>.size())].value;
    for (const Scalar type : {Scalar::f32, Scalar::f64}) {
      const Form form = exact_form(samples, type);
      const Evaluator table(form);
      Doubles points;
      for (int i = 0; i < 8; ++i) {
        const Doubles point = random_point(samples, 0.25);
        const double expected = reference(samples, point);
        const double found = table(point)[0];
        ASSERT_EQ(std::isnan(found), std::isnan(expected)) << "round " << round;
        ASSERT_FALSE(std::abs(found - expected) > (type == Scalar::f32 ? 2e-5 : 1e-13))
            << "round " << round << ": " << found << ", not " << expected;
        points.insert(points.end(), point.begin(), point.end());
      }
      expect_one_answer(form, points);
      expect_one_answer(form, with_extremes(points));
    }
  }
}

TEST_F(Simulation, GradientsAreTheSlopesOfTheReference) {
  for (int round = 0; round < 90; ++round) {
    Samples samples = random_table(1 + round % 3, round % 2 == 0 ? Interpolation::natural : Interpolation::linear);
    samples.outside = on_every_axis(round % 5 < 2 ? Outside::tangent : Outside::extrapolate);
    Doubles point;
    for (const Axis& axis : samples.axes) point.push_back(between(axis.knots.front() - 0.5, axis.knots.back() + 0.5));
    const Doubles found = values_at(samples, point, lookup::whole_gradient);
    for (std::size_t input = 0; input < point.size(); ++input) {
      Doubles before = point;
      Doubles after = point;
      before[input] -= 0x1p-24;
      after[input] += 0x1p-24;
      EXPECT_NEAR(found[1 + input], (reference(samples, after) - reference(samples, before)) * 0x1p23, 1e-9) << round;
    }
  }
}

TEST_F(Simulation, KnotsThatAreEvenInTheLogarithmNeedNoSearchAndKeepTheirDigits) {
  for (const auto& [low, high] : {std::pair(1e-5, 2e7), {1.0, 1e4}, {1e-30, 1e30}, {3.0, 3.5}, {0.9, 1.3}}) {
    for (const std::size_t count : {3, 100, 5001}) {
      Doubles knots;
      Doubles values;
      for (std::size_t i = 0; i < count; ++i) {
        knots.push_back(static_cast<double>(low * std::pow(Exact{high} / low, i / (count - 1.0L))));
        values.push_back(1 / std::sqrt(knots.back()));
      }
      for (const Scalar type : {Scalar::f32, Scalar::f64}) {
        const Form form = exact_form(table_on({knots}, values, Interpolation::loglog), type);
        EXPECT_EQ(form.main.axes[0].shape.spacing, lookup::spacing::geometric) << low << ", " << count;
        const Evaluator table(form);
        const bool is_double = type == Scalar::f64;
        EXPECT_EQ(table(Doubles{0, 1e31}),
                  (Doubles{rounded(values.front(), is_double), rounded(values.back(), is_double)}));
        for (int i = 0; i < 200; ++i) {
          const double x = rounded(low * std::pow(high / low, between(0.001, 0.999)), is_double);
          // A cell that spans many decades magnifies the rounding of its logarithm.
          const double roundings = 8 + std::log(high / low) / (count - 1);
          ASSERT_NEAR(table(Doubles{x})[0] * std::sqrt(x), 1, roundings * (is_double ? 0x1p-52 : 0x1p-23))
              << x << ", " << count;
        }
      }
    }
  }
}

TEST_F(Simulation, ACellThatTouchesAZeroIsLinearInItsValues) {
  for (const Interpolation kind : {Interpolation::linear, Interpolation::pchip}) {
    Samples curve = table_on({{1, 4, 16, 64, 256}}, {0, 0, 2, 8, 0}, kind);
    curve.scales = {{true}, true};
    const Doubles found = values_at(curve, {2, 4, 8, 16, 32, 128, 256});
    const Doubles expected = {0, 0, 1, 2, 4, 4, 0};
    for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-14);
    EXPECT_NEAR(values_at(curve, {8}, 0)[0], 2 / std::log(4) / 8, 1e-15);
    expect_one_answer(exact_form(curve, Scalar::f32), {1, 2, 4, 8, 16, 32, 128, 256, NAN});
  }
  for (const Interpolation kind : {Interpolation::linear, Interpolation::natural}) {
    Samples grid = table_on({{0, 1}, {0, 1, 2}}, {0, 1, 4, 3, 4, 16}, kind);
    grid.scales.outputs = true;
    const Doubles found = values_at(grid, {0.5, 0.5, 0.5, 1.5});
    EXPECT_EQ(found[0], 2);
    EXPECT_NEAR(found[1], 4, kind == Interpolation::linear ? 1e-14 : 0.3);
    expect_one_answer(exact_form(grid, Scalar::f32), {0.5, 0.5, 0.5, 1.5, 0, 0, 1, 1, 1, 0.5});
  }
}

TEST_F(Simulation, OnlyTheCellsThatTouchAHoleGiveNan) {
  for (const Interpolation kind : {Interpolation::linear, Interpolation::natural}) {
    Samples curve = table_on({{0, 0.1, 0.2, 0.3, 0.4}}, {1, 2, NAN, 4, 6}, kind);
    curve.holes = true;
    const Doubles found = values_at(curve, {0.05, 0.1, std::nextafter(0.1, 1), std::nextafter(0.3, 0), 0.3, 0.4});
    EXPECT_NEAR(found[0], 1.5, 1e-15);
    EXPECT_EQ((Doubles{found[1], found[4], found[5]}), (Doubles{2, 4, 6}));
    EXPECT_TRUE(std::isnan(found[2]) && std::isnan(found[3]));

    Samples grid = table_on({{0, 1, 2}, {0, 1, 2}}, {1, 2, NAN, 3, 4, 5, 5, 6, 7}, kind);
    grid.holes = true;
    const Doubles on_grid = values_at(grid, {0.5, 0.5, 0.5, 1, 1.5, 1.5, 0.5, 1.5});
    EXPECT_EQ((Doubles{on_grid[0], on_grid[1], on_grid[2]}), (Doubles{2.5, 3, 5.5}));
    EXPECT_TRUE(std::isnan(on_grid[3]));
    expect_one_answer(exact_form(grid, Scalar::f32), {0.5, 0.5, 0.5, 1, 1.5, 1.5, 0.5, 1.5, 0, 2, 2, 2});
  }
}

TEST_F(Simulation, PreviousStepsExactlyAtEachKnot) {
  for (const double step : {1.0, 0.1, 1.0 / 3}) {
    Doubles knots;
    Doubles numbers;
    for (int i = 0; i < 50; ++i) knots.push_back(step * (numbers.emplace_back(i) - 7));
    Samples steps = table_on({knots}, numbers, Interpolation::previous);
    steps.outside = {Outside::extrapolate};
    for (const Scalar type : {Scalar::f32, Scalar::f64}) {
      const Evaluator table(exact_form(steps, type));
      EXPECT_EQ(table(knots), numbers);
      for (int i = 1; i < 50; ++i) EXPECT_EQ(table(Doubles{next_real(knots[i], type == Scalar::f64, false)})[0], i - 1);
      EXPECT_EQ(table(Doubles{-99, 99}), (Doubles{0, 49}));
    }
  }
}

TEST_F(Simulation, APeriodicSplineIsTheMiddleOfALongNaturalOne) {
  const Doubles knots = {0, 0.5, 2, 2.25, 4, 7};
  const Doubles values = {1, 3, 2.5, 2.5, 6, 1};
  Curve x;
  Curve y;
  for (int i = -50; i <= 55; ++i) {
    const int period = (i + 50) / 5 - 10;
    x.push_back(knots[(i + 50) % 5] + 7 * period);
    y.push_back(values[(i + 50) % 5]);
  }
  Samples periodic = table_on({knots}, values, Interpolation::periodic);
  periodic.outside = {Outside::wrap};
  for (const double at : {-0.5, 0.2, 1.1, 3.0, 6.5, 8.0}) {
    EXPECT_NEAR(values_at(periodic, {at})[0], on_curve(x, y, at, true, false), 1e-13);
  }
  // By symmetry, two cells have level ends.
  EXPECT_NEAR(values_at(table_on({{0, 1, 2}}, {0, 1, 0}, Interpolation::periodic), {0.25})[0], 0.15625, 1e-15);
}

/// Fails on a read of any record but one member's.
struct MemberMemory {
  lookup::plain_memory memory;
  const lookup::axis& along;
  MemberExtent own;

  template <class T, int N>
  auto read(const lookup::array& from, u32 record, u32 first) const {
    const bool is_shared = from.offset == along.buckets.offset || from.offset == along.extents.offset;
    const bool is_own = is_shared ? record < from.records : record - own.first <= own.last_knot;
    if (!is_own || first + N > from.width) throw std::out_of_range("a read outside the member");
    return memory.read<T, N>(from, record, first);
  }
  template <class T>
  exact::record<T, 2> read_ends(const lookup::array& from, u32 lower, u32 upper, u32 k) const {
    return {{read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }
};

Samples family_of(const std::vector<Samples>& members) {
  Samples family = members.front();
  std::vector<read::Number> values;
  for (const Samples& member : members) {
    family.member_knots.push_back(member.axes[0].knots);
    for (const read::Number& value : member.values) values.push_back(value);
  }
  family.values = std::move(values);
  family.family = true;
  family.members = members.size();
  return family;
}

TEST_F(Simulation, MembersWithTheirOwnKnotsAreTablesOfTheirOwn) {
  for (int round = 0; round < 36; ++round) {
    const Interpolation kind = round % 3 == 0 ? Interpolation::natural : Interpolation::linear;
    std::vector<Samples> members;
    for (const std::size_t count : {7, 1, 60, 2, 23}) {
      Doubles knots = {(64 + below(128)) / (count == 23 ? 1.0 : 64.0)};
      Doubles values = {between(2, 3)};
      while (knots.size() < count) {
        knots.push_back(knots.back() + (32 + below(96)) / 64.0);
        values.push_back(between(2, 3));
      }
      members.push_back(table_on({knots}, values, kind));
      members.back().outside = {enum_names<Outside>[round / 6].value};
      members.back().scales = {{round % 2 == 0}, round % 4 < 2};
    }
    for (const Scalar type : {Scalar::f32, Scalar::f64}) {
      const Form form = exact_form(family_of(members), type);
      const Evaluator table(form);
      for (u32 member = 0; member < members.size(); ++member) {
        Doubles points;
        for (int i = 0; i < 20; ++i) {
          points.push_back(random_point(members[member], 0.25)[0]);
          const double expected = reference(members[member], {points.back()});
          const double found = table(Doubles{points.back()}, member)[0];
          ASSERT_EQ(std::isnan(found), std::isnan(expected));
          ASSERT_FALSE(std::abs(found - expected) > (type == Scalar::f32 ? 5e-5 : 1e-12))
              << round << ", member " << member;
        }
        points = with_extremes(points);
        expect_one_answer(form, points, member);
        if (kind != Interpolation::linear || type != Scalar::f64) continue;
        const MemberMemory memory{{table.data()}, table.shape().main.axes[0], form.main.axes[0].extents[member]};
        for (const double x : points) {
          double both[2];
          EXPECT_NO_THROW((lookup::interpolate<lookup::method::linear, 1>(table.shape().main, memory, member, &x, both,
                                                                          lookup::whole_gradient)));
        }
      }
    }
  }
}

TEST_F(Simulation, MembersReadByIndexHaveTheirOwnLengths) {
  Samples family = family_of({table_on({{0, 1}}, {5, 6}, Interpolation::index), table_on({{-1, 0, 1}}, {7, 8, 9})});
  const auto entry = [&](std::int64_t member, std::int64_t index) {
    return Evaluator(exact_form(family, Scalar::i16)).entry({&index, 1}, member)[0].real();
  };
  EXPECT_EQ((Doubles{entry(0, -1), entry(0, 2), entry(1, -1), entry(1, 0), entry(1, 9)}), (Doubles{5, 6, 7, 8, 9}));
  family.outside = {Outside::wrap};
  EXPECT_EQ((Doubles{entry(0, 2), entry(1, 2)}), (Doubles{5, 7}));
  family.outside = {Outside::zero};
  EXPECT_EQ((Doubles{entry(0, 2), entry(1, 1)}), (Doubles{0, 9}));
}

TEST_F(Simulation, ARoundTripThroughAnInverseReturnsToWithinRounding) {
  for (int round = 0; round < 192; ++round) {
    const std::size_t inputs = 1 + round % 4;
    const Inverse inverse{below(inputs), below(2) == 0};
    const Interpolation kind = round % 3 != 0 ? Interpolation::linear
                               : inputs == 1  ? Interpolation::pchip
                               : inputs == 3  ? Interpolation::tetrahedral
                                              : Interpolation::natural;
    Samples samples = random_table(inputs, kind, inverse);
    const bool goes_on = kind == Interpolation::linear && round % 5 == 0;
    if (goes_on) samples.outside[inverse.axis] = Outside::tangent;
    for (const Scalar type : {Scalar::f32, Scalar::f64}) {
      samples.inverse.reset();
      const Evaluator forward(exact_form(samples, type));
      samples.inverse = inverse;
      const Form form = exact_form(samples, type);
      const Evaluator backward(form);
      const double rounding = type == Scalar::f32 ? 0x1p-23 : 0x1p-52;
      Doubles queries;
      for (int i = 0; i < 8; ++i) {
        Doubles point = random_point(samples, goes_on ? 0.25 : 0);
        const Doubles there = forward(point, 0, lookup::whole_gradient);
        Doubles query = point;
        query[inverse.axis] = there[0];
        const Doubles back = backward(query, 0, lookup::whole_gradient);
        const double slope = there[1 + inverse.axis];
        const double x = std::exchange(point[inverse.axis], back[0]);
        ASSERT_NEAR(forward(point)[0], there[0], 16 * rounding * (there[0] + std::abs(x * slope))) << "round " << round;
        queries.insert(queries.end(), query.begin(), query.end());
        // A spline may turn back between knots, and at a knot the slopes of two cells meet.
        if (kind != Interpolation::linear || std::ranges::count(samples.axes[inverse.axis].knots, x) != 0) continue;
        ASSERT_NEAR(back[0], x, 16 * rounding * (x + std::abs(there[0] / slope))) << "round " << round;
        for (std::size_t input = 0; input < inputs; ++input) {
          const double expected = (input == inverse.axis ? 1 : -there[1 + input]) / slope;
          ASSERT_NEAR(back[1 + input], expected, 1e4 * rounding * (1 + std::abs(expected))) << "round " << round;
        }
      }
      expect_one_answer(form, with_extremes(queries));
    }
  }
}

TEST_F(Simulation, AnInverseFindsItsCellHoweverPoorTheGuess) {
  // The two rows have nothing in common, so no one list of knots describes the curves between them.
  Doubles knots;
  Doubles values(600);
  for (int i = 0; i < 300; ++i) {
    knots.push_back(i);
    values[i] = std::pow(1.05, i);
    values[300 + i] = i < 200 ? 1e-3 * i : 1e3 * i;
  }
  Samples samples = table_on({{0, 1}, knots}, values);
  const Evaluator forward(exact_form(samples, Scalar::f64));
  samples.inverse = Inverse{1, false};
  const Evaluator backward(exact_form(samples, Scalar::f64));
  for (int i = 0; i < 500; ++i) {
    const Doubles point = {i % 3 == 0 ? i % 2 : between(0, 1), between(0, 299)};
    ASSERT_NEAR(backward(Doubles{point[0], forward(point)[0]})[0], point[1], 1e-9);
  }
}

TEST_F(Simulation, AFlatStretchInvertsToItsEndTowardsGreaterOutputs) {
  Samples rising = table_on({{0, 1, 2, 3, 4}}, {1, 2, 2, 2, 3}, Interpolation::pchip);
  rising.inverse = Inverse{0, false};
  EXPECT_EQ(values_at(rising, {0, 2, 9}), (Doubles{0, 3, 4}));
  Samples falling = table_on({{0, 1, 2, 3, 4}}, {3, 2, 2, 2, 1}, Interpolation::pchip);
  falling.inverse = Inverse{0, true};
  EXPECT_EQ(values_at(falling, {0, 2, 9}), (Doubles{4, 1, 0}));
  falling.outside = {Outside::zero};
  EXPECT_EQ(values_at(falling, {0, 1}), (Doubles{0, 4}));
  falling.outside = {Outside::nan};
  EXPECT_TRUE(std::isnan(values_at(falling, {3.5})[0]));
}

}  // namespace
}  // namespace warptab::lut::simulation
