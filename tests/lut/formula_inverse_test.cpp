// The inverse of a formula, against inverses in closed form.
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <random>

#include "lut/evaluator.hpp"
#include "lut/table_of.hpp"
#include "support/support.hpp"

namespace warptab::lut {
namespace {

Table inverse_of_formula(const std::string& formula, const std::string& domain, Keys keys) {
  keys.insert(keys.end(), {{"formula", formula}, {"domain", domain}, {"inverse", "1"}});
  return table_of(keys);
}

/// Tries the table's whole range, and every scale around its ends and around `spot`.
void expect_inverse(const Table& table, const std::function<long double(long double)>& inverse, double absolute,
                    double relative = 0, double spot = 0) {
  const Form& form = table.form;
  const Evaluator evaluate(form);
  const double low = form.input_axis(0).low;
  const double high = form.input_axis(0).high;
  std::mt19937_64 random(9);
  std::uniform_real_distribution<double> share;
  for (int i = 0; i < 1000; ++i) {
    const double reach = (high - low) * std::exp2(-40 * share(random) * share(random));
    for (const double wanted_at : {low + reach, high - reach, spot - reach, spot + reach}) {
      const double y = rounded(std::clamp(wanted_at, low, high), form.is_double);
      const long double x = inverse(y);
      ASSERT_LE(std::abs(evaluate({&y, 1})[0] - x), absolute + relative * std::abs(x)) << "at " << y;
    }
  }
}

TEST(FormulaInverse, MeetsItsToleranceWhetherTheFormulaRisesOrFalls) {
  expect_inverse(inverse_of_formula("sinh(x)", "-2,3", {{"tolerance", "1e-5"}}), ::asinhl, 1e-5);
  const Table falling = inverse_of_formula("exp(-t)", "0,5", {{"tolerance", "1e-11"}, {"type", "double"}});
  expect_inverse(
      falling, [](long double y) { return -logl(y); }, 1e-11);
  EXPECT_EQ(falling.output_names.front(), "t");
}

TEST(FormulaInverse, HoldsWhereItsSlopeIsInfinite) {
  expect_inverse(inverse_of_formula("x^3", "-1,2", {{"tolerance", "1e-4"}}), ::cbrtl, 1e-4);
}

TEST(FormulaInverse, KeepsARelativeToleranceThroughItsZero) {
  expect_inverse(inverse_of_formula("exp(x)", "-1,1", {{"relative_tolerance", "1e-5"}}), ::logl, 0x1p-126, 1e-5, 1);
}

TEST(FormulaInverse, AFlatStretchGivesItsUpperEndAndAJumpItsPlace) {
  const Table table = inverse_of_formula("x < 1 ? x : x < 2 ? 1 : x", "0,3", {{"tolerance", "1e-5"}});
  expect_inverse(
      table, [](long double y) { return y < 1 ? y : std::max(y, 2.0L); }, 1e-5, 0, 1);
}

TEST(FormulaInverse, RefusesAFormulaThatHasNone) {
  const auto refusal_of = [](const std::string& formula, const std::string& domain) {
    return testing::error_of([&] { inverse_of_formula(formula, domain, {{"tolerance", "1e-4"}}); });
  };
  EXPECT_CONTAINS(refusal_of("sin(x)", "0,3"), "it falls after x = 1.57079633");
  EXPECT_CONTAINS(refusal_of("x - 1e-5 * exp(-1e12 * (x - 0.3)^2)", "0,1"), "it falls after x = 0.2999");
  EXPECT_CONTAINS(refusal_of("0 * x + 2", "0,1"), "runs from 2 to 2");
  EXPECT_CONTAINS(refusal_of("x + y", "0,1,0,1"), "one variable");
}

}  // namespace
}  // namespace warptab::lut
