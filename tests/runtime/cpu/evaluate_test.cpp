// Array lookups on the CPU against the same tables read one point at a time.
#include <cfenv>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "lut/evaluator.hpp"
#include "support.hpp"

namespace warptab::testing {
namespace {

enum class Knots { even, nearly_even, uneven, crowded, geometric };

/// Knots from 1 to about 3, and positive values.
lut::Samples samples_of(Interpolation interpolation, int axes, Knots knots, std::size_t outputs = 1, int members = 1) {
  std::mt19937 random(axes);
  lut::Samples samples{.outputs = {outputs, "y"}, .family = members > 1, .members = std::size_t(members)};
  samples.interpolation = interpolation;
  std::size_t values = outputs * members;
  for (int axis = 0; axis < axes; ++axis) {
    const int count = axes == 1 ? 50 : 5 + axis % 2;
    std::vector<double>& at = samples.axes.emplace_back().knots;
    for (int i = 0; i < count; ++i) {
      const double share = i / (count - 1.0);
      const double places[] = {share, share + i % 2 * 1e-3 / count, (share + share * share) / 2, std::pow(share, 3.0),
                               (std::pow(3.0, share) - 1) / 2};
      at.push_back(interpolation == Interpolation::index ? i : 1 + 2 * places[static_cast<int>(knots)]);
    }
    values *= count;
  }
  std::vector<read::Number> numbers(values);
  for (read::Number& number : numbers) number = read::Number::of_integer(1 + random() % 100, 0);
  samples.values = std::move(numbers);
  return samples;
}

/// Points inside and outside the domain, at and beside knots, and numbers that are no coordinates at all.
template <class Real>
std::vector<Real> inputs_for(const lut::Samples& samples, std::size_t numbers) {
  using limits = std::numeric_limits<Real>;
  const std::vector<double>& knots = (samples.shapers.empty() ? samples : samples.shapers[0]).axes[0].knots;
  const Real extremes[] = {limits::quiet_NaN(), limits::infinity(), -limits::infinity(), limits::max(), -0.0, 1e9};
  std::mt19937 random(1);
  std::vector<Real> inputs(numbers);
  for (Real& x : inputs) {
    const auto knot = static_cast<Real>(knots[random() % knots.size()]);
    const Real rare[] = {knot, std::nextafter(knot, Real{0}), std::nextafter(knot, Real{9}), extremes[random() % 6]};
    x = random() % 4 == 0 ? rare[random() % 4] : static_cast<Real>(0.8 + 2.4 * 0x1p-32 * random());
  }
  return inputs;
}

Fenced<char> fenced_data(const lut::Evaluator& table) {
  return Fenced<char>({static_cast<const char*>(table.data()), lut::data_bytes(table.shape())});
}

class CpuEvaluate : public EveryTarget {
 protected:
  template <class Real>
  static void check_as(const lut::Samples& samples, const lut::Evaluator& table, u64 count, unsigned threads) {
    const i64 member = table.shape().first_member + table.shape().members - 1;
    const Fenced<Real> inputs(inputs_for<Real>(samples, count * table.shape().inputs));
    const std::vector<double> expected = table(std::vector<double>(inputs.begin(), inputs.end()), member);
    const Fenced<Real> outputs(expected.size());
    detail::evaluate_on_cpu({&table.shape(), fenced_data(table).data()}, {inputs.data(), outputs.data(), count, member},
                            on_threads(threads));
    for (std::size_t i = 0; i < expected.size(); ++i) {
      ASSERT_EQ(bits_of(outputs[i]), bits_of(static_cast<Real>(expected[i])))
          << "output " << i << " is " << outputs[i] << ", not " << expected[i];
    }
    check_members_and_gradients(table, inputs, std::min<u64>(count, 37));
  }

  /// A member for each point, some of which the family lacks, without gradients and then with them.
  template <class Real>
  static void check_members_and_gradients(const lut::Evaluator& table, const Fenced<Real>& inputs, u64 count) {
    const lookup::shape& shape = table.shape();
    const Fenced<int> members(count);
    std::mt19937 random(2);
    for (int& member : members) member = random() % 16 == 0 ? random() : shape.first_member + random() % shape.members;
    const Fenced<Real> alone(count * shape.outputs);
    const Fenced<Real> outputs(count * shape.outputs);
    const Fenced<Real> gradients(count * shape.outputs * shape.inputs);
    lookup::point_arrays arrays{inputs.data(), alone.data(), count, shape.first_member};
    if (shape.family) arrays.members = members.data();
    detail::evaluate_on_cpu({&shape, fenced_data(table).data()}, arrays, on_threads(1));
    arrays.outputs = outputs.data();
    arrays.gradients = gradients.data();
    detail::evaluate_on_cpu({&shape, fenced_data(table).data()}, arrays, on_threads(1));
    for (u64 i = 0; i < count; ++i) {
      const std::vector<double> point(&inputs[i * shape.inputs], &inputs[i * shape.inputs] + shape.inputs);
      const std::vector<double> expected = table(point, members[i], lookup::whole_gradient);
      for (int k = 0; k < shape.outputs; ++k) {
        ASSERT_EQ(bits_of(alone[i * shape.outputs + k]), bits_of(static_cast<Real>(expected[k]))) << "point " << i;
        ASSERT_EQ(bits_of(outputs[i * shape.outputs + k]), bits_of(static_cast<Real>(expected[k]))) << "point " << i;
      }
      for (int k = 0, slopes = shape.outputs * shape.inputs; k < slopes; ++k) {
        ASSERT_EQ(bits_of(gradients[i * slopes + k]), bits_of(static_cast<Real>(expected[shape.outputs + k])))
            << "slope " << k << " of point " << i;
      }
    }
  }

  /// One point at the edge sends all of its vector a slower way, so these all lie inside.
  template <class Real>
  static void check_inner_gradients(const lut::Evaluator& table, u64 count) {
    const Fenced<Real> inputs(count * table.shape().inputs);
    std::mt19937 random(3);
    for (Real& x : inputs) x = static_cast<Real>(1.01 + 1.98 * 0x1p-32 * random());
    check_members_and_gradients(table, inputs, count);
  }

  static void check(const lut::Samples& samples, Scalar type, u64 count = 301, unsigned threads = 1) {
    const lut::Form form = lut::exact_form(samples, type);
    for (const lut::Layout layout : {lut::Layout{}, {1, false, 1}, {2, true, 4}, {4, false, 16}}) {
      SCOPED_TRACE(::testing::Message() << form.method << ", " << form.inputs() << " inputs, type " << int(type)
                                        << ", outside " << int(samples.outside[0]) << ", gathered " << layout.gathered);
      (form.is_double ? check_as<double> : check_as<float>)(samples, lut::Evaluator(form, layout), count, threads);
    }
  }

  static void check_every_axis_and_rule(Interpolation interpolation, int axes) {
    using enum lookup::outside;
    for (const Knots knots : {Knots::even, Knots::nearly_even, Knots::uneven, Knots::crowded, Knots::geometric}) {
      lut::Samples samples = samples_of(interpolation, axes, knots);
      for (const Outside rule : {clamp, extrapolate, wrap, nan, zero, tangent}) {
        samples.outside = lut::on_every_axis(rule);
        for (const Scalar type : {Scalar::f32, Scalar::f64}) check(samples, type, axes < 3 ? 301 : 75);
      }
    }
  }
};

TEST_P(CpuEvaluate, EveryInterpolationOnOneAxis) {
  using enum Interpolation;
  for (const Interpolation how : {linear, nearest, previous, logx, loglog, natural, notaknot, pchip, akima}) {
    check_every_axis_and_rule(how, 1);
  }
}

TEST_P(CpuEvaluate, EveryInterpolationOnGrids) {
  using enum Interpolation;
  for (const int axes : {2, 3, 4}) {
    for (const Interpolation how : {linear, nearest, loglog, natural}) check_every_axis_and_rule(how, axes);
  }
  check_every_axis_and_rule(tetrahedral, 3);
}

TEST_P(CpuEvaluate, GradientsOfManyPointsInsideTheDomain) {
  using enum Interpolation;
  for (const int axes : {1, 2, 3, 4}) {
    for (const Interpolation how : {linear, loglog, natural}) {
      for (const Knots knots : {Knots::even, Knots::uneven, Knots::geometric}) {
        for (const std::size_t outputs : {1, 3}) {
          SCOPED_TRACE(::testing::Message() << axes << " axes, interpolation " << int(how) << ", knots " << int(knots));
          const lut::Samples samples = samples_of(how, axes, knots, outputs, outputs == 1 ? 1 : 2);
          const u64 count = axes < 3 && how != natural ? 4099 : 131;
          check_inner_gradients<float>(lut::Evaluator(lut::exact_form(samples, Scalar::f32)), count);
          check_inner_gradients<double>(lut::Evaluator(lut::exact_form(samples, Scalar::f64)), count);
        }
      }
    }
  }
}

TEST_P(CpuEvaluate, EveryStoredType) {
  for (int type = 0; type <= static_cast<int>(Scalar::u64); ++type) {
    lut::Samples samples = samples_of(Interpolation::linear, 1 + type % 2, Knots::even, 3);
    const bool has_sign = type < 3 || type % 2 == 1;
    if (has_sign) samples.values[4] = samples.values[21] = read::Number::of_integer(-100, 0);
    check(samples, static_cast<Scalar>(type));
  }
}

TEST_P(CpuEvaluate, FamiliesAndManyOutputs) {
  for (const std::size_t outputs : {1, 2, 3, 4, 5, 10, 16, 37}) {
    for (const Interpolation how : {Interpolation::linear, Interpolation::natural}) {
      lut::Samples samples = samples_of(how, 1, Knots::even, outputs, 3);
      samples.first_member = 5;
      check(samples, Scalar::f32, 45);
    }
  }
}

TEST_P(CpuEvaluate, MembersWithTheirOwnKnots) {
  using enum Interpolation;
  for (const Interpolation how : {linear, loglog, previous, pchip}) {
    for (const std::size_t outputs : {1, 5}) {
      lut::Samples samples = samples_of(how, 1, Knots::uneven, outputs, 3);
      // The three members have 150 records between them, as before.
      for (const int count : {1, 109, 40}) {
        std::vector<double>& knots = samples.member_knots.emplace_back();
        for (int i = 0; i < count; ++i) knots.push_back(1.2 + 2 * std::pow(i / 100.0, 1.5));
      }
      for (const Outside rule : {Outside::clamp, Outside::wrap, Outside::tangent}) {
        samples.outside = {rule};
        for (const Scalar type : {Scalar::f32, Scalar::f64, Scalar::f16}) check(samples, type, 150);
      }
    }
  }
}

/// Replaces each value by `changed(index, value)`.
template <class Change>
void change_values(lut::Samples& samples, Change changed) {
  std::vector<read::Number> values;
  for (const read::Number& value : samples.values)
    values.push_back(read::Number::of_real(changed(values.size(), value.real()), 0));
  samples.values = std::move(values);
}

TEST_P(CpuEvaluate, HolesAndZerosAmongLogarithms) {
  for (const int axes : {1, 2}) {
    for (const Interpolation how : {Interpolation::linear, Interpolation::natural}) {
      lut::Samples samples = samples_of(how, axes, Knots::even);
      samples.holes = true;
      samples.scales.outputs = true;
      change_values(samples, [](std::size_t i, double value) { return i % 23 == 7 ? NAN : i % 11 == 3 ? 0 : value; });
      for (const Scalar type : {Scalar::f32, Scalar::f64}) check(samples, type);
    }
  }
}

TEST_P(CpuEvaluate, Inverses) {
  for (const int axes : {1, 2}) {
    for (const Interpolation how : {Interpolation::linear, Interpolation::loglog, Interpolation::natural}) {
      for (const bool falling : {false, true}) {
        lut::Samples samples = samples_of(how, axes, Knots::uneven, 1, 2);
        const std::size_t length = samples.axes.back().knots.size();
        change_values(samples, [&](std::size_t i, double value) {
          const double share = (i % length + value / 200) / length;
          return 1 + 2 * (falling ? 1 - share : share);
        });
        samples.inverse = lut::Inverse{samples.axes.size() - 1, falling};
        for (const Outside rule : {Outside::clamp, Outside::nan, Outside::tangent}) {
          samples.outside = lut::on_every_axis(rule);
          for (const Scalar type : {Scalar::f32, Scalar::f64}) check(samples, type, 150);
        }
      }
    }
  }
}

TEST_P(CpuEvaluate, ColourTablesWithAndWithoutShapers) {
  lut::Samples cube = samples_of(Interpolation::tetrahedral, 3, Knots::even, 3);
  check(cube, Scalar::f32);
  cube.shapers.assign(3, samples_of(Interpolation::linear, 1, Knots::even));
  for (lut::Samples& shaper : cube.shapers) {
    for (std::size_t i = 0; i < 50; ++i) shaper.values[i] = read::Number::of_real(1 + std::sqrt(i / 12.0), 0);
  }
  check(cube, Scalar::f32);
  check({.outputs = cube.outputs, .shapers = cube.shapers}, Scalar::f64);
}

TEST_P(CpuEvaluate, EveryFitOfAFormula) {
  const lut::Samples spread = samples_of(Interpolation::linear, 1, Knots::even);
  for (const bool is_double : {false, true}) {
    for (const char* formula : {"sin(5 * x)", "sqrt((x - 1) * (3 - x))"}) {
      manifest::LutOptions options;
      options.formula.set(formula);
      options.domain.set("1,3");
      options.type.set(is_double ? "double" : "float");
      options.tolerance.set(is_double ? "1e-7" : "1e-3");
      Inputs inputs;
      for (const char* spacing : {"auto", "exponent", "adaptive"}) {
        options.spacing.set(spacing);
        const lut::Form form = lut::load_table(options, inputs).form;
        SCOPED_TRACE(form.method);
        (is_double ? check_as<double> : check_as<float>)(spread, lut::Evaluator(form), 1001, 1);
      }
    }
  }
}

TEST_P(CpuEvaluate, AnyCountOnAnyNumberOfThreads) {
  const lut::Samples samples = samples_of(Interpolation::linear, 1, Knots::even);
  for (const u64 count : {0, 1, 15, 16, 17, 200003}) check(samples, Scalar::f32, count, 3);
}

/// These records fill their array to its last byte, and are no multiple of the four numbers that are loaded together.
TEST_P(CpuEvaluate, TheLastRecordIsNotOverrun) {
  for (const std::size_t outputs : {1, 2, 3, 7, 18}) {
    for (const Scalar type : {Scalar::f32, Scalar::f64, Scalar::u8}) {
      check(samples_of(Interpolation::linear, 1, Knots::even, outputs, 8), type, 100);
      check(samples_of(Interpolation::linear, 2, Knots::even, outputs, 8), type, 100);
    }
  }
}

TEST_P(CpuEvaluate, InPlace) {
  for (const int axes : {1, 3}) {
    const lut::Samples samples = samples_of(Interpolation::linear, axes, Knots::even, axes);
    const lut::Evaluator table(lut::exact_form(samples, Scalar::f64));
    std::vector<double> numbers = inputs_for<double>(samples, 4099 * axes);
    const std::vector<double> expected = table(numbers, 0);
    detail::evaluate_on_cpu({&table.shape(), table.data()}, {numbers.data(), numbers.data(), 4099, 0}, on_threads(1));
    EXPECT_TRUE(std::ranges::equal(numbers, expected, {}, bits_of<double>, bits_of<double>));
  }
}

TEST_P(CpuEvaluate, TheCallersRoundingAndTrapsChangeNothing) {
  const lut::Samples samples = samples_of(Interpolation::natural, 1, Knots::uneven);
  const lut::Evaluator table(lut::exact_form(samples, Scalar::f64));
  std::vector<double> numbers = inputs_for<double>(samples, 300);
  const std::vector<double> expected = table(numbers, 0);
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_INVALID);
  detail::evaluate_on_cpu({&table.shape(), table.data()}, {numbers.data(), numbers.data(), 300, 0}, on_threads(1));
  fedisableexcept(FE_INVALID);
  const volatile float tiny = 0x1p-30F;
  const volatile float sum = 1 + tiny;
  std::fesetround(FE_TONEAREST);
  EXPECT_GT(float{sum}, 1) << "the caller's rounding was not restored";
  EXPECT_TRUE(std::ranges::equal(numbers, expected, {}, bits_of<double>, bits_of<double>));
}

/// Entry i of the last member is i - 60, counting each output as one.
template <class T>
void check_entries(Scalar type, int axes, int outputs, Outside rule, cpu::options how) {
  lut::Samples samples = samples_of(Interpolation::index, axes, Knots::even, outputs, 2);
  samples.outside = lut::on_every_axis(rule);
  const int entries = samples.values.size() / 2, count = 601;
  std::vector<read::Number> numbers = samples.values.to_vector();
  for (int i = 0; i < entries; ++i) numbers[entries + i] = read::Number::of_integer(i - 60, 0);
  samples.values = std::move(numbers);
  const lut::Evaluator table(lut::exact_form(samples, type));
  const Fenced<int> indexes(count * axes);
  std::mt19937 random(1);
  for (int& index : indexes) index = random() % 8 == 0 ? random() : random() % (axes == 1 ? 54 : 9) - 2;
  const Fenced<T> found(count * outputs);
  detail::evaluate_on_cpu({&table.shape(), fenced_data(table).data()}, {indexes.data(), found.data(), u64{count}, 1},
                          how);
  for (int i = 0; i < count * outputs; ++i) {
    int record = 0;
    bool beyond = false;
    for (int axis = 0; axis < axes; ++axis) {
      const int size = samples.axes[axis].knots.size(), index = indexes[i / outputs * axes + axis];
      beyond = beyond || index < 0 || index >= size;
      record = record * size + (rule == Outside::wrap ? (index % size + size) % size : std::clamp(index, 0, size - 1));
    }
    if (rule == Outside::nan && beyond) {
      ASSERT_TRUE(std::isnan(found[i]));
    } else {
      ASSERT_EQ(found[i], record * outputs + i % outputs - 60) << "output " << i;
    }
  }
}

TEST_P(CpuEvaluate, IndexesGiveTheirEntries) {
  using enum lookup::outside;
  for (const int axes : {1, 2}) {
    for (const int outputs : {1, 3}) {
      for (const Outside rule : {clamp, wrap}) {
        check_entries<i8>(Scalar::i8, axes, outputs, rule, on_threads(1));
        check_entries<i16>(Scalar::i16, axes, outputs, rule, on_threads(1));
        check_entries<i32>(Scalar::i32, axes, outputs, rule, on_threads(1));
        check_entries<i64>(Scalar::i64, axes, outputs, rule, on_threads(1));
        check_entries<float>(Scalar::f16, axes, outputs, rule, on_threads(1));
      }
      check_entries<double>(Scalar::f64, axes, outputs, nan, on_threads(1));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, CpuEvaluate, targets, target_name);

TEST(CpuEvaluateErrors, ComeBeforeAnythingIsWritten) {
  const lut::Evaluator table(lut::exact_form(samples_of(Interpolation::linear, 1, Knots::even, 2), Scalar::f32));
  std::vector<float> numbers(64, 2);
  const auto refusal = [&](const float* inputs, float* outputs, u64 count, i64 member = 0) {
    return error_of([&] {
      detail::evaluate_on_cpu({&table.shape(), table.data()}, {inputs, outputs, count, member}, {});
    });
  };
  EXPECT_CONTAINS(refusal(&numbers[0], &numbers[8], 4, 1), "no member 1");
  EXPECT_CONTAINS(refusal(&numbers[0], &numbers[8], u64{1} << 62), "overflows");
  EXPECT_CONTAINS(refusal(&numbers[0], &numbers[0], 4), "overlap");
  EXPECT_CONTAINS(refusal(&numbers[7], &numbers[0], 4), "overlap");
  EXPECT_CONTAINS(refusal(nullptr, &numbers[0], 4), "inputs is null");
  EXPECT_CONTAINS(refusal(&numbers[0], nullptr, 4), "outputs is null");
  EXPECT_EQ(numbers, std::vector<float>(64, 2));
  EXPECT_EQ(refusal(&numbers[8], &numbers[0], 4), "no error");
}

}  // namespace
}  // namespace warptab::testing
