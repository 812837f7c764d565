// Sampled tables that a tolerance lets warptab replace.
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

class Refit : public ::testing::Test {
 protected:
  /// Rows of x, y and -y at 1025 knots of [0, 1].
  std::string write(const std::string& name, const std::function<double(int, double)>& y) const {
    std::string text;
    for (int knot = 0; knot <= 1024; ++knot) {
      text += fmt::format("{0},{1},{2}\n", knot / 1024.0, y(knot, knot / 1024.0), -y(knot, knot / 1024.0));
    }
    return scratch_.write(name, text).string();
  }

  /// Compares the table with the straight lines between the samples.
  static void expect_close(const Table& table, int member, const std::function<double(int, double)>& y,
                           double tolerance) {
    const Form& form = table.form;
    const Evaluator evaluate(form);
    for (int eighths = 0; eighths < 8 * 1024; ++eighths) {
      const int knot = eighths / 8;
      const double wanted = std::lerp(y(knot, knot / 1024.0), y(knot + 1, (knot + 1) / 1024.0), eighths % 8 / 8.0);
      const std::vector<double> found = evaluate(std::array{eighths / 8192.0}, member);
      ASSERT_NEAR(found[0], wanted, tolerance) << form.method;
      ASSERT_NEAR(found[1], -wanted, tolerance) << form.method;
    }
  }

  testing::Scratch scratch_;
};

TEST_F(Refit, ShrinksAFamilyAndKeepsASpikeOfOneSample) {
  const auto smooth = [](int /*knot*/, double x) { return std::sin(3 * x); };
  const auto spiked = [](int knot, double x) { return knot == 333 ? 2 : std::cos(x); };
  const Table table = table_of({{"source", write("a.csv", smooth) + "," + write("b.csv", spiked)},
                                {"tolerance", "1e-5"},
                                {"spacing", "adaptive"}});
  EXPECT_LT(table.form.main.values.size(), table.samples->values.size() * sizeof(float) / 4);
  expect_close(table, static_cast<int>(table.form.first_member), smooth, 1e-5);
  expect_close(table, static_cast<int>(table.form.first_member) + 1, spiked, 1e-5);
}

TEST_F(Refit, ALargerFamilyTakesAHigherDegreeToStaySmall) {
  const std::string source = write("a.csv", [](int /*knot*/, double x) { return 2 + std::sin(4 * x); });
  const auto record_bytes = [&](int members) {
    const std::string sources = fmt::to_string(fmt::join(std::vector(members, source), ","));
    const Grid pieces = table_of({{"source", sources}, {"tolerance", "1e-5"}}).form.main;
    return pieces.terms * size_of(pieces.type);
  };
  EXPECT_EQ(record_bytes(2), 8U);
  EXPECT_EQ(record_bytes(24), 16U);
}

TEST_F(Refit, ARelativeToleranceHoldsBesideAZeroBetweenTwoKnots) {
  const auto curve = [](int /*knot*/, double x) { return std::tanh(x - 0.3); };
  const Table table = table_of({{"source", write("a.csv", curve)}, {"relative_tolerance", "1e-3"}});
  const Form& form = table.form;
  const Evaluator evaluate(form);
  for (int step = -50; step <= 50; ++step) {
    const double x = 0.3F + std::ldexp(step, -25);
    const double wanted = std::lerp(curve(0, 307 / 1024.0), curve(0, 308 / 1024.0), 1024 * x - 307);
    ASSERT_NEAR(evaluate(std::array{x})[0], wanted, 1e-3 * std::abs(wanted)) << form.method;
  }
}

TEST_F(Refit, KeepsNoiseThatIsAboveTheTolerance) {
  const auto noisy = [](int knot, double x) { return x + 1e-3 * (knot * knot % 7); };
  const std::string source = write("a.csv", noisy);
  const Table kept = table_of({{"source", source}, {"tolerance", "1e-5"}});
  EXPECT_EQ(kept.form.main.method, lookup::method::linear);
  EXPECT_CONTAINS(kept.notes.back(), "kept exact");
  const Table smoothed = table_of({{"source", source}, {"tolerance", "4e-3"}});
  EXPECT_LE(smoothed.form.main.values.size(), 256U);
  expect_close(smoothed, 0, noisy, 4e-3);
}

TEST_F(Refit, ApproximatesNothingWithoutAToleranceAndNeverMissesOne) {
  const std::string source = write("a.csv", [](int /*knot*/, double x) { return std::exp(x); });
  const Table exact = table_of({{"source", source}});
  EXPECT_FALSE(exact.form.error);
  EXPECT_CONTAINS(testing::error_of([&] {
                    table_of({{"source", source}, {"tolerance", "1e-9"}});
                  }),
                  "the best that can be had");
  EXPECT_CONTAINS(testing::error_of([&] { table_of({{"source", source}, {"degree", "3"}}); }), "no tolerance");
}

}  // namespace
}  // namespace warptab::lut
