// Quantile tables, checked against CDFs in closed form or from Boost.Math, which play no part in making them.
#include "lut/distribution/distribution.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <random>

#include "lut/fit/target.hpp"
#include "lut/formula/formula.hpp"
#include "lut/table_of.hpp"
#include "support/support.hpp"

namespace warptab::lut {
namespace {

Distribution distribution_of(const std::string& law, const Keys& keys = {}) {
  static Inputs inputs;
  manifest::LutOptions options;
  options.distribution.set(law);
  for (const auto& [key, value] : keys) options.key(key).set(value);
  return load_distribution(options, inputs);
}

std::string distribution_refusal(const std::string& law, const Keys& keys = {}) {
  return testing::error_of([&] { distribution_of(law, keys); });
}

/// Formulas for the probabilities below x and above it.
struct Reference {
  std::string below;
  std::string above;
};

/// Words at every distance from both ends, the ends themselves among them.
std::vector<std::uint64_t> words_in_both_tails(int count) {
  std::mt19937_64 random(3);
  std::vector<std::uint64_t> words = {0, UINT64_MAX};
  for (int i = 0; i < count; ++i) {
    const std::uint64_t word = random() >> (i % 2 == 0 ? 1 : 1 + random() % 63);
    words.push_back(i % 4 < 2 ? word : ~word);
  }
  return words;
}

/// A few ulps to either side of each result must enclose its probability, to within the tolerance.
void expect_quantiles(const Distribution& law, const Reference& reference) {
  Inputs inputs;
  std::array formulas = {built_in_formula(reference.below, {}, inputs), built_in_formula(reference.above, {}, inputs)};
  const Precision precision{.single = !law.shape().is_double};
  // Turning a word into a float is one more rounding.
  const double tolerance = precision.single ? 3 * 0x1p-24 : 1e-12;
  for (const std::uint64_t word : words_in_both_tails(160)) {
    const bool upper = word >> 63 != 0;
    const double p = std::ldexp(static_cast<double>(upper ? ~word : word) + 0.5, -64);
    const double x = law.draw(word, 64);
    ASSERT_TRUE(std::isfinite(x));
    const double ulps = std::max(2 * precision.half_ulp(std::abs(x)) * (precision.single ? 3 : 2),
                                 precision.single ? 0x1p-116 : 0x1p-988) *
                        (upper ? -1 : 1);
    Formula& tail = formulas[upper ? 1 : 0];
    const auto probability = [&](double y) { return tail.value_of(tail.result, {y}, Accuracy::full).value.high; };
    ASSERT_LE(probability(x - ulps), p * (1 + tolerance))
        << law.description() << " in " << precision.name() << ": " << x;
    ASSERT_GE(probability(x + ulps), p * (1 - tolerance))
        << law.description() << " in " << precision.name() << ": " << x;
  }
}

/// Follows runs of neighbouring inputs across the start of every piece, and across the median.
void expect_never_falls(const Distribution& law) {
  const Precision precision{.single = !law.shape().is_double};
  std::vector<double> starts;
  for (const std::uint64_t key : law.table().keys) starts.push_back(precision.of_rank(static_cast<std::int64_t>(key)));
  for (int i = 0; i < 64 << 5; ++i) starts.push_back(std::ldexp(1 + (i % 32 + 1) / 32.0, -2 - i / 32));
  std::vector<std::uint64_t> words;
  for (const double start : starts) {
    for (int step = -3; step <= 3; ++step) {
      const auto word = static_cast<std::uint64_t>(std::ldexp(precision.step(start, step), 64));
      words.insert(words.end(), {word, ~word});
    }
  }
  sort_unique(words);
  double last = -HUGE_VAL;
  for (const std::uint64_t word : words) {
    const double x = law.draw(word, 64);
    ASSERT_LE(last, x) << law.description() << " at word " << word;
    last = x;
  }
}

void expect_law(const std::string& law, const Reference& reference, const Keys& keys = {}) {
  for (const char* type : {"float", "double"}) {
    Keys typed = keys;
    typed.emplace_back("type", type);
    const Distribution table = distribution_of(law, typed);
    expect_quantiles(table, reference);
    expect_never_falls(table);
  }
}

TEST(NamedLaw, GammaAndItsRelatives) {
  expect_law("gamma(2.5, 1)", {"gamma_p(2.5, max(x, 0))", "gamma_q(2.5, x)"});
  expect_law("chi_squared(3)", {"gamma_p(1.5, max(x, 0) / 2)", "gamma_q(1.5, x / 2)"});
  expect_law("inverse_gamma(3, 2)", {"gamma_q(3, 2 / x)", "gamma_p(3, 2 / x)"});
  expect_law("exponential(4)", {"-expm1(-x / 4)", "exp(-x / 4)"});
}

TEST(NamedLaw, BetaAndItsRelatives) {
  expect_law("beta(0.5, 3)", {"ibeta(0.5, 3, max(x, 0))", "ibetac(0.5, 3, min(x, 1))"});
  const std::string far = "ibeta(2, 0.5, 4 / (4 + x * x)) / 2";
  expect_law("student_t(4)", {fmt::format("x < 0 ? {0} : 1 - {0}", far), fmt::format("x > 0 ? {0} : 1 - {0}", far)});
  expect_law("fisher_f(5, 8)", {"ibeta(2.5, 4, 5 * x / (5 * x + 8))", "ibeta(4, 2.5, 8 / (5 * x + 8))"});
  EXPECT_EQ(distribution_of("student_t(4)", {{"type", "double"}})(0.5), 0);
}

TEST(NamedLaw, ThoseWithClosedForms) {
  expect_law("uniform(-1, 3)", {"(x + 1) / 4", "(3 - x) / 4"});
  expect_law("normal(100, 3)", {"normcdf((x - 100) / 3)", "normcdf((100 - x) / 3)"});
  expect_law("lognormal(1, 0.5)", {"normcdf(2 * (log(x) - 1))", "normcdf(2 * (1 - log(x)))"});
  expect_law("cauchy(0, 2)", {"atan2(2, -x) / pi", "atan2(2, x) / pi"});
  expect_law("laplace(1, 2)", {"exp((x - 1) / 2) / 2", "exp((1 - x) / 2) / 2"});
  expect_law("logistic(1, 2)", {"1 / (1 + exp((1 - x) / 2))", "1 / (1 + exp((x - 1) / 2))"});
  expect_law("gumbel(1, 2)", {"exp(-exp((1 - x) / 2))", "-expm1(-exp((1 - x) / 2))"});
  expect_law("weibull(1.5, 2)", {"-expm1(-(x / 2)^1.5)", "exp(-(x / 2)^1.5)"});
  expect_law("pareto(3, 2)", {"1 - (2 / x)^3", "(2 / x)^3"});
}

TEST(NamedLaw, ShapesThatPutMostOfTheLawBesideAnEnd) {
  expect_law("gamma(0.01, 3)", {"gamma_p(0.01, max(x, 0) / 3)", "gamma_q(0.01, x / 3)"});
  expect_law("beta(2, 0.02)", {"ibeta(2, 0.02, clamp(x, 0, 1))", "ibetac(2, 0.02, min(x, 1))"});
}

TEST(NamedLaw, ParametersAreFormulas) {
  const Distribution law =
      distribution_of("exponential(1 / rate)", {{"constants", "rate = 2 * pi"}, {"type", "double"}});
  EXPECT_NEAR(law(0.75), std::log(4.0) / (2 * M_PI), 1e-12);
}

TEST(Distribution, MomentsConvergeToThoseOfTheLaw) {
  const Distribution law = distribution_of("student_t(4)");
  double last_error = HUGE_VAL;
  for (const int bits : {8, 12, 16, 20}) {
    double mean = 0;
    double variance = 0;
    for (std::uint64_t word = 0; word >> bits == 0; ++word) {
      const double x = law.draw(word, bits);
      mean += std::ldexp(x, -bits);
      variance += std::ldexp(x * x, -bits);
    }
    EXPECT_NEAR(mean, 0, 1e-6);
    // The cells at the two ends hold a share of the variance that falls with the square root of their width.
    EXPECT_LT(std::abs(variance - 2), last_error / 3.9);
    last_error = std::abs(variance - 2);
  }
  EXPECT_LT(last_error, 3e-3);
}

TEST(Distribution, AFloatTableNeverFallsOverAWholeBinade) {
  const Distribution law = distribution_of("normal(0, 1)");
  double last = -HUGE_VAL;
  for (std::uint64_t word = 15 << 20; word < 17 << 20; ++word) {
    const double x = law.draw(word, 25);
    ASSERT_LE(last, x) << word;
    last = x;
  }
}

TEST(Distribution, UniformsAtAndBeyondTheEndsGiveTheLastQuantiles) {
  for (const char* name : {"normal(0, 1)", "poisson(40)"}) {
    const Distribution law = distribution_of(name);
    for (const double u : {0.0, -1.0, -HUGE_VAL, 1e-300}) EXPECT_EQ(law(u), law.draw(0, 64));
    for (const double u : {1.0, 7.0, HUGE_VAL}) EXPECT_EQ(law(u), law.draw(UINT64_MAX, 64));
    EXPECT_TRUE(std::isnan(law(NAN)));
  }
}

TEST(Distribution, TheDefaultTypeIsDoubleWhereFloatWillNotDo) {
  EXPECT_FALSE(distribution_of("lognormal(0, 2)").shape().is_double);
  EXPECT_TRUE(distribution_of("normal(1.7e9, 60)").shape().is_double);
  EXPECT_TRUE(distribution_of("normal(0, 1e-40)").shape().is_double);
  EXPECT_TRUE(distribution_of("student_t(0.4)").shape().is_double);
  EXPECT_CONTAINS(distribution_of("poisson(2e7)").notes().at(0), "float cannot hold the outcome");
}

TEST(Distribution, AWiderToleranceGivesASmallerTable) {
  const Distribution fine = distribution_of("gamma(0.5, 1)", {{"type", "double"}});
  const Distribution coarse = distribution_of("pareto(1, 1)", {{"tolerance", "1e-3"}});
  EXPECT_LT(coarse.shape().entries, distribution_of("pareto(1, 1)").shape().entries);
  EXPECT_NEAR(coarse(0.9), 10, 1e-2);
  EXPECT_EQ(fine.shape().method, quantile::method::smooth);
}

TEST(OwnLaw, ADensityFormula) {
  expect_law("density",
             {"x < -1 ? 0 : (acos(-x) + x * sqrt(1 - x*x)) / pi", "x > 1 ? 0 : (acos(x) - x * sqrt(1 - x*x)) / pi"},
             {{"formula", "sqrt(1 - x^2)"}, {"domain", "-1,1"}});
  expect_law("density", {"gamma_p(1.5, x * x)", "gamma_q(1.5, x * x)"},
             {{"formula", "v^2 * exp(-v^2)"}, {"domain", "0,1e30"}});
  expect_law("density", {"x < 0.1 ? 0 : sqrt((x - 0.1) / 0.6)", "1 - sqrt((x - 0.1) / 0.6)"},
             {{"formula", "1 / sqrt(x - 0.1)"}, {"domain", "0.1,0.7"}});
}

TEST(OwnLaw, ANarrowPeakKeepsItsProbability) {
  const Distribution law = distribution_of(
      "density", {{"formula", "1 + 1e7 / sqrt(pi) * exp(-1e14 * (x - 0.3)^2)"}, {"domain", "0,1"}, {"type", "double"}});
  EXPECT_NEAR(law(0.1), 0.2, 1e-12);
  EXPECT_NEAR(law(0.4), 0.3, 1e-14);
  EXPECT_NEAR(law(0.9), 0.8, 1e-12);
}

TEST(OwnLaw, ACdfFormulaIsTakenOverItsDomain) {
  expect_law("cdf", {"expm1(-x) / expm1(-3)", "(exp(-x) - exp(-3)) / (1 - exp(-3))"},
             {{"formula", "-expm1(-x)"}, {"domain", "0,3"}});
  const Distribution atom =
      distribution_of("cdf", {{"formula", "x < 0.25 ? x : x + 1"}, {"domain", "0,1"}, {"type", "double"}});
  for (const double u : {0.126, 0.3, 0.5, 0.62}) EXPECT_EQ(atom(u), 0.25) << u;
  EXPECT_NEAR(atom(0.75), 0.5, 1e-12);
}

class SampledLaw : public ::testing::Test {
 protected:
  Keys file(const std::string& rows) {
    return {{"source", scratch_.write(fmt::format("t{}.csv", files_++), rows).string()}};
  }

 private:
  testing::Scratch scratch_;
  int files_ = 0;
};

TEST_F(SampledLaw, NoDrawFallsInAGapOfTheDensity) {
  const Keys keys = file("x,p\n0,1\n1,0\n2,0\n3,2\n");
  const std::string below = "x < 1 ? x * (2 - x) / 3 : x < 2 ? 1/3 : 1/3 + 2 * (x - 2)^2 / 3";
  expect_law("density", {below, "1 - (" + below + ")"}, keys);
  const Distribution law = distribution_of("density", keys);
  for (std::uint64_t word = 0x55555555 - 2000; word < 0x55555555 + 2000; ++word) {
    const double x = law.draw(word, 32);
    ASSERT_TRUE(x <= 1 || x >= 2) << x;
  }
}

TEST_F(SampledLaw, ADensityFollowsItsInterpolation) {
  Keys keys = file("x,p\n1,1\n10,0.01\n100,0.0001\n");
  keys.emplace_back("interpolation", "loglog");
  expect_law("density", {"(1 - 1 / x) / 0.99", "(1 / x - 0.01) / 0.99"}, keys);
}

TEST_F(SampledLaw, ACdfIsScaledToItsLastValueAndMayStartWithAnAtom) {
  Keys keys = file("x,percent\n1,20\n2,60\n4,60\n5,100\n");
  keys.emplace_back("type", "double");
  const Distribution law = distribution_of("cdf", keys);
  EXPECT_EQ(law(0.19), 1);
  EXPECT_NEAR(law(0.4), 1.5, 1e-12);
  EXPECT_NEAR(law(0.599), 1.9975, 1e-12);
  EXPECT_NEAR(law(0.601), 4.0025, 1e-12);
  EXPECT_CONTAINS(law.notes().back(), "ends at 100");
  expect_never_falls(law);
}

TEST_F(SampledLaw, EachOutcomeOfWeightsGetsExactlyItsWords) {
  for (const int outcomes : {2, 1000, 20000}) {
    std::mt19937 random(outcomes);
    std::string rows = "x,w\n";
    std::vector<read::Integer> reached;
    for (int i = 0; i < outcomes; ++i) {
      const std::uint32_t weight = i % 7 == 3 ? 0 : 1 + (random() >> (8 + random() % 24));
      rows += fmt::format("{},{}\n", 3 * i, weight);
      reached.push_back(weight + (i == 0 ? 0 : reached.back()));
    }
    const Distribution law = distribution_of("weights", file(rows));
    for (const int bits : {10, 30, 32, 64}) {
      for (std::size_t i = 0; i < reached.size(); i += 1 + reached.size() / 500) {
        const read::Integer border = (reached[i] << bits) / reached.back();
        for (read::Integer word = std::max<read::Integer>(border - 1, 0); word <= border + 1 && word >> bits == 0;
             ++word) {
          const auto is_short = [&](read::Integer sum) { return sum << (bits + 1) < (2 * word + 1) * reached.back(); };
          const auto wanted = std::ranges::partition_point(reached, is_short) - reached.begin();
          ASSERT_EQ(law.draw(static_cast<std::uint64_t>(word), bits), 3 * wanted) << bits << " bits, outcome " << i;
        }
      }
    }
  }
}

TEST_F(SampledLaw, ASingleColumnOfWeightsCountsFromZero) {
  const Distribution law = distribution_of("weights", file("1\n5\n0\n2\n"));
  EXPECT_EQ(law(0.1), 0);
  EXPECT_EQ(law(0.75), 1);
  EXPECT_EQ(law(0.76), 3);
}

TEST_F(SampledLaw, AHistogramIsADensityThatHoldsItsLastValue) {
  Keys keys = file("x,count\n0,1\n1,3\n2,0\n");
  keys.emplace_back("interpolation", "previous");
  expect_law("density", {"x < 1 ? x / 4 : (3 * x - 2) / 4", "x < 1 ? 1 - x / 4 : 3 * (2 - x) / 4"}, keys);
}

TEST(DiscreteLaw, NamedLawsAreExactOutToTheLastWord) {
  const std::pair<std::string, std::string> laws[] = {
      {"poisson(3.5)", "x < 0 ? 0 : gamma_q(x + 1, 3.5)"},
      {"poisson(900)", "gamma_q(x + 1, 900)"},
      {"binomial(50, 0.3)", "x < 0 ? 0 : x >= 50 ? 1 : ibetac(x + 1, 50 - x, 0.3)"},
      {"negative_binomial(2.5, 0.2)", "x < 0 ? 0 : ibeta(2.5, x + 1, 0.2)"}};
  for (const auto& [name, text] : laws) {
    const Distribution law = distribution_of(name);
    Inputs inputs;
    Formula cdf = built_in_formula(text, {}, inputs);
    for (const std::uint64_t word : words_in_both_tails(60)) {
      const Wide u = times_power_of_two(exact_sum(std::ldexp(word >> 32, 32), (word & UINT32_MAX) + 0.5), -64);
      const double x = law.draw(word, 64);
      EXPECT_TRUE(cdf.value_of(cdf.result, {x - 1}).value < u) << name << " gave " << x;
      EXPECT_FALSE(cdf.value_of(cdf.result, {x}).value < u) << name << " gave " << x;
    }
  }
}

TEST(DiscreteLaw, AUniformOnABorderBelongsToTheLowerOutcome) {
  const Distribution law = distribution_of("binomial(5, 0.5)");
  EXPECT_EQ(law(0.5), 2);
  EXPECT_EQ(law(std::nextafter(0.5, 1)), 3);
  EXPECT_EQ(distribution_of("binomial(7, 1)")(0.0), 7);
  EXPECT_EQ(distribution_of("binomial(7, 0)")(1.0), 0);
  const Distribution zipf = distribution_of("weights", {{"formula", "1 / k"}, {"domain", "1,3"}});
  EXPECT_EQ(zipf(0.54), 1);
  EXPECT_EQ(zipf(0.55), 2);
  EXPECT_EQ(zipf(0.82), 3);
}

TEST_F(SampledLaw, BadSamplesAreRefusedAtTheirRow) {
  EXPECT_CONTAINS(distribution_refusal("density", file("x,p\n0,1\n1,-0.5\n2,1\n")),
                  ".csv:3:3: error: the density is -0.5");
  EXPECT_CONTAINS(distribution_refusal("weights", file("x,w\n0,1\n1,2\n2,-1\n")), ".csv:4:3: error: the weight is -1");
  EXPECT_CONTAINS(distribution_refusal("cdf", file("x,F\n0,0\n1,0.7\n2,0.6\n3,1\n")), ".csv:4:3: error: the CDF falls");
  EXPECT_CONTAINS(distribution_refusal("weights", file("x,w\n5,0\n6,0\n")), "zero everywhere");
  EXPECT_CONTAINS(distribution_refusal("density", file("x,a,b\n5,1,2\n6,1,2\n")), "one input and one output");
}

TEST(DistributionRefuses, BadLawsAndFormulasByTheirPlace) {
  EXPECT_CONTAINS(distribution_refusal("gamma(2, -1)"), ":1:10: error: in gamma(shape, scale), scale must be above 0");
  EXPECT_CONTAINS(distribution_refusal("binomial(2.5, 0.5)"), ":1:10: error: in binomial(n, p), n must be a whole");
  EXPECT_CONTAINS(distribution_refusal("gamma(2)"), "takes 2 parameters, not 1");
  EXPECT_CONTAINS(distribution_refusal("uniform(2, 1)"), "low must be less than high");
  EXPECT_CONTAINS(distribution_refusal("gauss(0, 1)"), "there is no distribution 'gauss'");
  EXPECT_CONTAINS(distribution_refusal("student_t(0.01)"), "beyond the range of a double");
  EXPECT_CONTAINS(distribution_refusal("student_t(0.4)", {{"type", "float"}}), "outgrows a float");
  EXPECT_CONTAINS(distribution_refusal("normal(0, 1)", {{"domain", "0,1"}}), "domain");
  EXPECT_CONTAINS(distribution_refusal("density"), "needs a 'source' or a 'formula'");
  const auto of_formula = [](const std::string& content, const std::string& formula) {
    return distribution_refusal(content, {{"formula", formula}, {"domain", "0,1"}});
  };
  EXPECT_CONTAINS(of_formula("density", "(x - 0.5)^2 - 1e-12"), "is negative at x = 0.49999");
  EXPECT_CONTAINS(of_formula("density", "1 / x"), "no finite integral near x = 0");
  EXPECT_CONTAINS(of_formula("density", "1 / abs(x - 0.3)"), "no finite integral near x = 0.3");
  EXPECT_CONTAINS(of_formula("density", "sqrt(x - 0.5)"), "no value");
  EXPECT_CONTAINS(of_formula("cdf", "sin(2 * x)"), "the CDF falls after x = 0.785398");
  EXPECT_CONTAINS(of_formula("weights", "1 / x"), "the weight at x = 0 is inf");
}

}  // namespace
}  // namespace warptab::lut
