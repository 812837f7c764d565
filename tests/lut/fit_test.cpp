#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <random>

#include "lut/evaluator.hpp"
#include "lut/table_of.hpp"
#include "support/support.hpp"

namespace warptab::lut {
namespace {

using Function = std::function<long double(long double)>;

std::string refusal(const std::string& formula, const std::string& domain, Keys more = {{"tolerance", "1e-4"}}) {
  more.insert(more.end(), {{"formula", formula}, {"domain", domain}});
  return testing::error_of([&] { table_of(more); });
}

struct Case {
  std::string formula;
  Function reference;
  double low;
  double high;
  /// A place that deserves a close look.
  double spot = 0;
};

/// The ends, and points spread evenly and at every scale around the ends and the spot.
std::vector<double> fresh_points(const Case& test, bool is_double) {
  std::mt19937_64 random(7);
  std::uniform_real_distribution<double> share;
  std::vector<double> points = {test.low, test.high};
  for (int i = 0; i < 2000; ++i) {
    const double reach = (test.high - test.low) * std::exp2(-70 * share(random) * share(random));
    points.insert(points.end(), {test.low + (test.high - test.low) * share(random), test.low + reach, test.high - reach,
                                 test.spot - reach, test.spot + reach});
  }
  for (double& x : points) x = rounded(std::clamp(x, test.low, test.high), is_double);
  return points;
}

Table expect_fits(const Case& test, bool is_double, double tolerance, const std::string& key = "tolerance") {
  Table table = table_of({{"formula", test.formula},
                          {"domain", fmt::format("{},{}", test.low, test.high)},
                          {"type", is_double ? "double" : "float"},
                          {key, fmt::to_string(tolerance)}});
  const std::vector<double> points = fresh_points(test, is_double);
  std::vector<long double> wanted(points.size());
  std::ranges::transform(points, wanted.begin(), test.reference);
  const Form& form = table.form;
  const std::vector<double> found = Evaluator(form)(points);
  double worst = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const long double allowed = key == "tolerance" ? tolerance : tolerance * std::abs(wanted[i]) + 0x1p-126;
    const auto share = static_cast<double>(std::abs(found[i] - wanted[i]) / allowed);
    if (!(share <= worst)) worst = share;
  }
  EXPECT_LE(worst, 1) << test.formula << " as " << form.method;
  EXPECT_LE(worst, 1.1 * form.error->share_of_tolerance + 0.1) << "understated: " << test.formula << " " << form.method;
  return table;
}

void expect_fits_in_both_types(const std::vector<Case>& cases) {
  for (const Case& test : cases) {
    expect_fits(test, false, 1e-5);
    expect_fits(test, true, 1e-12);
  }
}

TEST(Fit, SmoothAndOscillating) {
  expect_fits_in_both_types({{"j0(x)", ::j0l, 0, 20},
                             {"lgamma(x)", ::lgammal, 0.5, 8},
                             {"sin(60 * x) * exp(-x)", [](long double x) { return sinl(60 * x) * expl(-x); }, -1, 1}});
}

TEST(Fit, KinksAndJumps) {
  expect_fits_in_both_types(
      {{"abs(sin(x) - 0.3)", [](long double x) { return fabsl(sinl(x) - 0.3L); }, 0, 3, 0.30469265401539751},
       {"x < 0.625 ? exp(x) : -x", [](long double x) { return x < 0.625 ? expl(x) : -x; }, 0, 1, 0.625},
       {"x - floor(x)", [](long double x) { return x - floorl(x); }, -1, 3, 2}});
}

TEST(Fit, PeaksThatNoGridWouldMeet) {
  const auto narrow = [](long double x) { return 1 + expl(-1e10L * (x - 0.3125L) * (x - 0.3125L)); };
  expect_fits_in_both_types({{"1 + exp(-1e10 * (x - 0.3125)^2)", narrow, 0, 1.1, 0.3125}});
  const auto expanded = [](long double x) { return 1e-9L / (1e-9L + (x - 0.3L) * (x - 0.3L)); };
  expect_fits({"1e-9 / (x*x - 0.6*x + 0.090000001)", expanded, 0, 1, 0.3}, true, 1e-8);
  const auto notch = [](long double x) { return fabsl(x - 0.3L) < 1e-9L ? 0 : 1; };
  expect_fits({"abs(x - 0.3) < 1e-9 ? 0 : 1", notch, 0, 1, 0.3}, true, 1e-8);
}

TEST(Fit, InfiniteSlopesAtTheEnds) {
  expect_fits_in_both_types({{"sqrt(x)", ::sqrtl, 0, 1}, {"asin(x)", ::asinl, -1, 1}});
  expect_fits({"x == 0 ? 0 : x * log(x)", [](long double x) { return x == 0 ? 0 : x * logl(x); }, 0, 2}, false, 1e-6);
}

TEST(Fit, RelativeToleranceOverDecadesAndThroughZeros) {
  const std::string key = "relative_tolerance";
  expect_fits({"1 / sqrt(x)", [](long double x) { return 1 / sqrtl(x); }, 1e-12, 1e12}, false, 1e-6, key);
  expect_fits({"log(x + 1e-100)", [](long double x) { return logl(x + 1e-100L); }, 0, 0.5}, true, 1e-6, key);
  expect_fits({"exp(x)", ::expl, -40, 40}, false, 1e-5, key);
  expect_fits({"sin(x)", ::sinl, -4, 4}, false, 1e-6, key);
  expect_fits({"log(x)", ::logl, 0.25, 4, 1}, true, 1e-12, key);
  expect_fits({"tanh(x)", ::tanhl, -5, 5}, true, 1e-12, key);
}

TEST(Fit, ABranchThatIsNotTakenDoesNoHarm) {
  expect_fits({"x < 1 ? x : floor(3 / x) + log(x - 0.5)",
               [](long double x) { return x < 1 ? x : floorl(3 / x) + logl(x - 0.5); }, 0, 2, 1.5},
              false, 1e-4);
}

TEST(Fit, CancellationOrUnderflowBesideAPointDoesNoHarm) {
  const auto exact = [](long double x) { return x == 0 ? 0.5L : 2 * powl(sinl(x / 2) / x, 2); };
  expect_fits({"x == 0 ? 0.5 : (1 - cos(x)) / x^2", exact, 0, 3}, true, 1e-12);
  const auto ratio = [](long double x) { return x == 0 ? 0.5L : j1l(x) / x; };
  expect_fits({"x == 0 ? 0.5 : j1(x) / x", ratio, 0, 3}, true, 1e-12);
}

TEST(Fit, ARemovableGapGetsItsLimit) {
  expect_fits_in_both_types({{"sin(x) / x", [](long double x) { return x == 0 ? 1 : sinl(x) / x; }, -4, 4}});
  const Table entropy = expect_fits(
      {"-(1 - x) * log(1 - x)", [](long double x) { return x == 1 ? 0 : (x - 1) * log1pl(-x); }, 0, 1}, false, 1e-5);
  EXPECT_CONTAINS(entropy.notes.at(0), "at x = 1 the formula has no value, and the table takes its limit, 0");
  const std::string key = "relative_tolerance";
  expect_fits({"(exp(x) - 1) / x", [](long double x) { return x == 0 ? 1 : expm1l(x) / x; }, -1, 1}, true, 1e-13, key);
  const auto rate = [](long double x) { return x == -55 ? 10 : (x + 55) / -expm1l(-(x + 55) / 10); };
  expect_fits({"(x + 55) / (1 - exp(-(x + 55) / 10))", rate, -100, 50, -55}, false, 1e-5, key);
  const auto half_chord = [](long double x) { return x == 0 ? 0 : 2 * sinl(x / 2) / x * sinl(x / 2); };
  expect_fits({"(1 - cos(x)) / x", half_chord, -1, 2}, false, 1e-5, key);

  const Table plane =
      table_of({{"formula", "(exp(x) - exp(y)) / (x - y)"}, {"domain", "0,1,0,1"}, {"tolerance", "1e-4"}});
  EXPECT_NEAR(Evaluator(plane.form)(std::array{0.5, 0.5})[0], std::exp(0.5), 1e-4);
}

TEST(Fit, APartOfTheFormulaMayOutgrowADouble) {
  expect_fits({"log(1 + exp(x))", [](long double x) { return log1pl(expl(x)); }, -100, 1000}, false, 1e-3);
  expect_fits({"log(normcdf(x))", [](long double x) { return logl(erfcl(-x / sqrtl(2)) / 2); }, -50, -30}, true, 1e-9);
  const auto beta = [](long double x) { return tgammal(x) * tgammal(200) / tgammal(x + 200); };
  expect_fits({"beta(x, 200)", beta, 1, 2}, false, 1e-7);
}

TEST(Fit, ABendThatIsTinyBesideTheDomain) {
  expect_fits({"hypot(x, 1)", [](long double x) { return hypotl(x, 1); }, 0, 1e30, 1}, false, 1e-4,
              "relative_tolerance");
}

TEST(Fit, TheDoublesNextToAZeroMeetARelativeTolerance) {
  const Table table =
      table_of({{"formula", "cos(x)"}, {"domain", "7,8"}, {"type", "double"}, {"relative_tolerance", "1e-13"}});
  // The double nearest 5 pi / 2, and its cosine from mpmath.
  const Form& form = table.form;
  EXPECT_NEAR(Evaluator(form)(std::array{7.853981633974483})[0] / 3.061616997868383e-16, 1, 1e-13) << form.method;
}

TEST(Fit, EndsThatAreNotFloatsBesidePoles) {
  expect_fits({"tan(x)", ::tanl, -1.5707, 1.5707}, false, 1e-5, "relative_tolerance");
}

TEST(Fit, APeakThatLiesAlongNoAxis) {
  for (const char* formula : {"x + exp(-1e5 * ((x + 2*y - 1.1)^2 + (3*x - y - 0.2)^2))",
                              "x + exp(-1e5 * (x + 2*y - 1.1)^2) * exp(-1e5 * (3*x - y - 0.2)^2)"}) {
    const Table table = table_of({{"formula", formula}, {"domain", "0,1,0,1"}, {"tolerance", "1e-2"}});
    const Form& form = table.form;
    EXPECT_NEAR(Evaluator(form)(std::array{1.5 / 7, 3.1 / 7})[0], 1.5 / 7 + 1, 1e-2) << formula;
  }
}

/// A random formula in x, and the same function in long double.
std::pair<std::string, Function> random_formula(std::mt19937& random, int depth) {
  const long double c = static_cast<long double>(random() % 64 + 1) / 16;
  if (depth == 0) return {fmt::format("({} * x - 1)", c), [c](long double x) { return c * x - 1; }};
  const auto left = random_formula(random, depth - 1);
  const auto right = random_formula(random, static_cast<int>(random() % depth));
  using Combine = long double (*)(long double, long double);
  // clang-format off
  const std::pair<const char*, Combine> operations[] = {
      {"({} + {})", [](long double a, long double b) { return a + b; }},
      {"(tanh({}) * {})", [](long double a, long double b) { return tanhl(a) * b; }},
      {"({} / (1 + ({})^2))", [](long double a, long double b) { return a / (1 + b * b); }},
      {"sin({} - {})", [](long double a, long double b) { return sinl(a - b); }},
      {"(exp(-30 * ({})^2) + {})", [](long double a, long double b) { return expl(-30 * a * a) + b; }},
      {"max({}, {})", [](long double a, long double b) { return fmaxl(a, b); }},
      {"(abs({}) - erf({}))", [](long double a, long double b) { return fabsl(a) - erfl(b); }},
      {"log(1 + hypot({}, {}))", [](long double a, long double b) { return logl(1 + hypotl(a, b)); }},
  };
  // clang-format on
  const auto& operation = operations[random() % std::size(operations)];
  return {
      fmt::format(fmt::runtime(operation.first), left.first, right.first),
      [combine = operation.second, a = left.second, b = right.second](long double x) { return combine(a(x), b(x)); }};
}

TEST(Fit, RandomFormulasMeetTheirTolerance) {
  std::mt19937 random(2718);
  for (int trial = 0; trial < 12; ++trial) {
    const auto [formula, reference] = random_formula(random, 1 + trial % 3);
    const bool is_double = trial % 2 == 1;
    const double low = static_cast<double>(random() % 32) / 16 - 1.5;
    expect_fits({formula, reference, low, low + 1.75}, is_double, is_double ? 1e-10 : 1e-4);
  }
}

TEST(Fit, TwoAndThreeVariables) {
  const Table plane =
      table_of({{"formula", "abs(x - 0.3) * cos(x * y)"}, {"domain", "0,1,-2,2"}, {"tolerance", "1e-5"}});
  const Table space = table_of({{"formula", "z * exp(-x * y)"}, {"domain", "0,1,0,1,1,2"}, {"tolerance", "1e-4"}});
  std::mt19937 random(5);
  std::uniform_real_distribution<float> share;
  for (const Table* table : {&plane, &space}) {
    const Form& form = table->form;
    const Evaluator evaluate(form);
    for (int i = 0; i < 5000; ++i) {
      const double x = share(random);
      const double y = table == &plane ? 4 * share(random) - 2 : share(random);
      const double z = 1 + share(random);
      const double found = evaluate(std::span<const double>(std::array{x, y, z}).first(form.inputs()))[0];
      ASSERT_NEAR(found, table == &plane ? std::abs(x - 0.3) * std::cos(x * y) : z * std::exp(-x * y),
                  table == &plane ? 1e-5 : 1e-4);
    }
  }
}

TEST(Fit, NeedsFewPiecesMoreThanMinimaxWould) {
  // A minimax cubic on a cell of width h misses sin by h^4 / 3072, times sin(1) at most, so 1e-13 takes 229 cells.
  const Table table = table_of({{"formula", "sin(x)"},
                                {"domain", "0,1"},
                                {"tolerance", "1e-13"},
                                {"type", "double"},
                                {"degree", "3"},
                                {"spacing", "uniform"}});
  EXPECT_LE(table.form.main.axes[0].shape.records, 238U);
}

TEST(Fit, TakesEightBytesALookupWhereTheTableStaysSmall) {
  const Table table = expect_fits({"2 + sin(2 * x)", [](long double x) { return 2 + sinl(2 * x); }, 0, 1}, false, 1e-5);
  const Grid& pieces = table.form.main;
  EXPECT_EQ(pieces.terms * size_of(pieces.type), 8U);
  EXPECT_LE(pieces.values.size(), 4096U);
}

TEST(Fit, NestsCoefficientsAndKeepsTheInputWhereTheToleranceAllows) {
  const Table table = table_of(
      {{"formula", "log(x)"}, {"domain", "1,64"}, {"type", "double"}, {"tolerance", "1e-10"}, {"degree", "5"}});
  const Grid& pieces = table.form.main;
  EXPECT_FALSE(std::ranges::is_sorted(pieces.term_bits));
  EXPECT_TRUE(pieces.axes[0].shape.absolute);
}

TEST(Fit, AnExactZeroThatRoundingHidesMeetsARelativeTolerance) {
  const std::string key = "relative_tolerance";
  const auto parabola = [](long double x) { return (x - 1) * (x + 1); };
  expect_fits({"x*x - 1", parabola, 0, 2, 1}, false, 1e-5, key);
  expect_fits({"x*x - 1", parabola, -2, 1, -1}, true, 1e-10, key);
  expect_fits({"sqrt(x) - 2", [](long double x) { return (x - 4) / (sqrtl(x) + 2); }, 1, 9, 4}, false, 1e-5, key);
}

TEST(Fit, AGapOfHighOrderGetsItsLimit) {
  const auto sphere = [](long double x) {
    return std::abs(x) < 0.01L ? 1 - x * x / 10 + powl(x, 4) / 280 : 3 * (sinl(x) - x * cosl(x)) / powl(x, 3);
  };
  expect_fits_in_both_types({{"3 * (sin(x) - x * cos(x)) / x^3", sphere, 0, 20}});
  const auto quartic = [](long double x) {
    return std::abs(x) < 0.05L ? 1 / 24.0L - x * x / 720 + powl(x, 4) / 40320 : (cosl(x) - 1 + x * x / 2) / powl(x, 4);
  };
  expect_fits({"(cos(x) - 1 + x^2 / 2) / x^4", quartic, -1, 2}, false, 1e-6);
}

TEST(Fit, HoldsAroundAKinkOfSeveralInputs) {
  const Table cone =
      table_of({{"formula", "sqrt(x*x + y*y + z*z)"}, {"domain", "-1,1,-1,1,-1,1"}, {"tolerance", "0.01"}});
  const Table ridge = table_of({{"formula", "abs(x + 2*y - 0.1)"}, {"domain", "-1,1,-1,1"}, {"tolerance", "0.02"}});
  const Evaluator on_cone(cone.form);
  const Evaluator on_ridge(ridge.form);
  std::mt19937 random(11);
  std::uniform_real_distribution<float> share(-1, 1);
  for (int i = 0; i < 30000; ++i) {
    const float reach = std::exp2(-static_cast<float>(i % 7));
    const std::array<double, 3> x = {reach * share(random), reach * share(random), reach * share(random)};
    ASSERT_NEAR(on_cone(x)[0], std::hypot(x[0], x[1], x[2]), 0.01);
    ASSERT_NEAR(on_ridge(std::array{x[0], (0.1 - x[0]) / 2})[0], 0, 0.02);
  }
}

TEST(Fit, ABesselFunctionWhoseOrderVaries) {
  const Table table = table_of({{"formula", "cyl_bessel_j(y, x)"}, {"domain", "2,3.9,0.1,1.9"}, {"tolerance", "1e-5"}});
  const Evaluator evaluate(table.form);
  for (double x = 2; x < 3.9; x += 0.125) {
    EXPECT_NEAR(evaluate(std::array{x, 0.5})[0], std::sqrt(2 / (M_PI * x)) * std::sin(x), 1e-5);
    EXPECT_NEAR(evaluate(std::array{x, 1.0})[0], ::j1(x), 1e-5);
  }
}

TEST(DefaultType, IsDoubleWhereFloatWouldMoveTheResults) {
  const auto form_of = [](const std::string& formula, const std::string& domain) {
    return table_of({{"formula", formula}, {"domain", domain}, {"relative_tolerance", "1e-3"}, {"tolerance", "1e-4"}})
        .form;
  };
  const std::string pulse = "exp(-(x - 1700000000)^2 / 1e4)";
  for (const char* domain : {"1699999000,1700001000", "1e9,2e9"}) {
    EXPECT_NEAR(Evaluator(form_of(pulse, domain))(std::array{1700000050.0})[0], std::exp(-0.25), 1e-3) << domain;
  }
  EXPECT_TRUE(form_of("max(0, 100 - abs(x - 1.7e9))", "1e9,2e9").is_double);
  EXPECT_TRUE(form_of("x - 1e12", "1e12,1000000000001").is_double);
  EXPECT_TRUE(form_of("exp(x)", "0,100").is_double);
  EXPECT_TRUE(form_of("x + sin(y)", "0,1,2451545,2451546").is_double);
  for (const char* formula :
       {"asin(x)", "x < 0.7 ? 5 : abs(x - 0.7)", "x == 0.5 ? 1 : cbrt(x - 0.3)", "floor(10 * x)"}) {
    EXPECT_FALSE(form_of(formula, "0,1").is_double) << formula;
  }
  const Table table = table_of({{"formula", pulse}, {"domain", "1699999000,1700001000"}, {"tolerance", "1e-4"}});
  EXPECT_CONTAINS(table.notes.at(0), "type is double");
}

TEST(Fit, ANumberMeansWhatItsWriterMeant) {
  // The float nearest 0.7 is below it, and that nearest 0.1 is above it.
  const Table step = table_of({{"formula", "x < 0.7 ? 5 : sqrt(x - 0.7)"}, {"domain", "0,1"}, {"tolerance", "1e-3"}});
  const std::vector<double> found = Evaluator(step.form)(std::array<double, 2>{std::nextafter(0.7F, 0.0F), 0.7});
  EXPECT_NEAR(found[0], 5, 1e-3);
  EXPECT_NEAR(found[1], 0, 1e-3);
  EXPECT_EQ(refusal("sqrt(0.1 - x)", "0,0.1", {{"tolerance", "1e-3"}}), "no error");
}

TEST(Fit, SlopesAndTheOutsideRuleHoldForEverySpacing) {
  for (const char* spacing : {"uniform", "exponent", "adaptive"}) {
    const Table table = table_of({{"formula", "log(x)"},
                                  {"domain", "1,4"},
                                  {"tolerance", "1e-11"},
                                  {"type", "double"},
                                  {"spacing", spacing},
                                  {"outside", "extrapolate"}});
    const Form& form = table.form;
    for (const double x : {1.0, 2.0, 2.5, 4.0})
      EXPECT_NEAR(Evaluator(form)({&x, 1}, 0, 0)[0], 1 / x, 1e-6) << form.method;
    EXPECT_NEAR(Evaluator(form)(std::array{4.001})[0], std::log(4.001), 1e-7) << form.method;
    EXPECT_TRUE(std::isnan(Evaluator(form)(std::array<double, 1>{NAN})[0]));
  }
}

TEST(MeasuredError, EveryFloatFindsTheTrueMaximum) {
  const Table table =
      table_of({{"formula", "exp(x)"}, {"domain", "1,1.03125"}, {"tolerance", "1e-6"}, {"measure", "every-float"}});
  std::vector<double> floats;
  for (int step = 0; step <= 1 << 18; ++step) floats.push_back(1 + std::ldexp(step, -23));
  const Form& form = table.form;
  const std::vector<double> found = Evaluator(form)(floats);
  double worst = 0;
  for (std::size_t i = 0; i < floats.size(); ++i) worst = std::max(worst, std::abs(found[i] - std::exp(floats[i])));
  EXPECT_NEAR(form.error->absolute.error, worst, 1e-15);
  EXPECT_CONTAINS(form.error->statement.back(), "all 262145 floats");
  EXPECT_FALSE(form.error->curve.empty());
}

TEST(FitRefuses, PolesAndNaNsByTheirPlace) {
  EXPECT_CONTAINS(refusal("1 / (x - 0.3)", "0,1"), "pole at x = 0.3\n");
  EXPECT_CONTAINS(refusal("1 / (x*x - 0.6*x + 0.09)", "0,1"), "pole at x = 0.3\n");
  EXPECT_CONTAINS(refusal("tan(x)", "0,2"), "pole at x = 1.570796");
  EXPECT_CONTAINS(refusal("log(abs(x - 1/3))", "0,1"), "pole at x = 0.333333");
  EXPECT_CONTAINS(refusal("1 / (exp(x) - 1)", "-1,2"), "pole at x = 0\n");
  EXPECT_CONTAINS(refusal("lgamma(x)", "-1.5,-0.5"), "pole at x = -1\n");
  EXPECT_CONTAINS(refusal("y / (x - 0.5)", "0,1,0,1"), "pole at x = 0.5, y = ");
  EXPECT_CONTAINS(refusal("1 / (x + y - 1.2)", "0,1,0,1"), "pole at x = ");
  EXPECT_CONTAINS(refusal("sqrt((x - 0.4)^2 - 1e-14)", "0,1"), "(NaN) at x = 0.39999");
  EXPECT_CONTAINS(refusal("abs(x) / x", "-1,1"), "(NaN) at x = 0\n");
  EXPECT_CONTAINS(refusal("x * y / (x^2 + y^2)", "0,1,0,1"), "(NaN) at x = 0, y = 0\n");
  EXPECT_CONTAINS(refusal("log(-log(x))", "0,0.5", {{"tolerance", "0.1"}}), "at x = 0\n");
  EXPECT_CONTAINS(refusal("exp(x)", "0,100", {{"tolerance", "1e-4"}, {"type", "float"}}), "outgrows a float");
  EXPECT_CONTAINS(refusal("1 - erf(x)", "0,20", {{"relative_tolerance", "1e-6"}, {"type", "double"}}), "rewrite it");
}

TEST(FitRefuses, AToleranceOutOfReachWithOneThatIsNot) {
  const std::string message = refusal("sin(x)", "0,3", {{"tolerance", "1e-9"}});
  EXPECT_CONTAINS(message, "type = \"double\"");
  const std::string lead = "about tolerance = ";
  const double best = std::stod(message.substr(message.find(lead) + lead.size()));
  EXPECT_LT(best, 1.2e-7);
  expect_fits({"sin(x)", ::sinl, 0, 3}, false, best);
  EXPECT_CONTAINS(refusal("sqrt(x)", "0,1", {{"tolerance", "1e-6"}, {"spacing", "uniform"}}), "the limit of 16 MiB");
}

TEST(FitRefuses, ARelativeToleranceAloneAcrossACurveOfZeros) {
  const Keys relative = {{"relative_tolerance", "1e-3"}};
  for (const char* formula : {"x * y - 0.3", "abs(x * y - 0.3)", "(x - 0.4)^2 + (y - 0.6)^2 - 1e-6"}) {
    EXPECT_CONTAINS(refusal(formula, "0,1,0,1", relative), "add a 'tolerance'");
  }
  EXPECT_EQ(refusal("x * y + 0.3", "0,1,0,1", relative), "no error");
  EXPECT_EQ(refusal("x * y - 0.3", "0,1,0,1", {{"relative_tolerance", "1e-3"}, {"tolerance", "1e-6"}}), "no error");
}

TEST(FitRefuses, KeysThatMakeNoSense) {
  EXPECT_CONTAINS(refusal("x", "0,1", {}), "needs a 'tolerance'");
  EXPECT_CONTAINS(refusal("x", "0,1", {{"tolerance", "0"}}), "'tolerance' must be above 0");
  EXPECT_CONTAINS(refusal("x", "0,1,2"), "needs a 'domain'");
  EXPECT_CONTAINS(refusal("x", "1,0"), "must rise");
  EXPECT_CONTAINS(refusal("x", "0,1", {{"tolerance", "1"}, {"type", "int8"}}), "float or double");
  EXPECT_CONTAINS(refusal("x", "0,1", {{"tolerance", "1"}, {"source", "a.csv"}}), "source");
  EXPECT_CONTAINS(refusal("x * y", "0,1,0,1", {{"tolerance", "1"}, {"measure", "every-float"}}), "one input");
}

}  // namespace
}  // namespace warptab::lut
