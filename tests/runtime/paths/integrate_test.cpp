#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <warptab/sobol/integrate.hpp>

#include "few.cuh"
#include "points.cuh"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

using Points = tested::points<>;

/// Its mean over the unit cube is (e - 1)^2.
constexpr auto smooth = [](auto point) {
  return std::exp(point.template uniform<double>(0) + point.template uniform<double>(3));
};
const double smooth_mean = std::expm1(1.0) * std::expm1(1.0);

/// The mean of a list, summed in `parts` parts.
template <class Real>
double mean_of_list(const std::vector<Real>& numbers, u64 parts = 1) {
  replicate_sums sums(1);
  for (u64 part = 0; part < parts; ++part) {
    sums += cpu::integrate_part<Points>(split(numbers.size(), part, parts), 1, 0,
                                        [&](auto point) { return numbers[point.position()]; });
  }
  return sums.result().mean;
}

TEST(Integrate, TheErrorDescribesTheSpreadOfTheMean) {
  double squares = 0;
  for (u64 seed = 0; seed < 60; ++seed) {
    const auto [mean, error] = cpu::integrate<Points>(256, 16, seed, smooth);
    ASSERT_LT(error, 1e-3);
    squares += std::pow((mean - smooth_mean) / error, 2) / 60;
  }
  EXPECT_GT(squares, 0.5);
  EXPECT_LT(squares, 2);
}

template <scramble Kind>
void expect_the_textbook_estimate() {
  std::vector<double> means(5);
  for (u64 r = 0; r < 5; ++r) {
    for_each_point(Points::scrambled<Kind>(7 + (r << 32)), {3, 100},
                   [&](auto point) { means[r] += smooth(point) / 100; });
  }
  double mean = 0, squares = 0;
  for (const double one : means) mean += one / 5;
  for (const double one : means) squares += (one - mean) * (one - mean);
  const estimate found = cpu::integrate<Points, scrambled_by<Kind>>({3, 100}, 5, 7, smooth);
  EXPECT_NEAR(found.mean, mean, 1e-14);
  EXPECT_NEAR(found.error, std::sqrt(squares / 4 / 5), 1e-14);
}

TEST(Integrate, AReplicateIsTheTableUnderItsOwnSeed) {
  expect_the_textbook_estimate<scramble::lms>();
  expect_the_textbook_estimate<scramble::owen>();
  expect_the_textbook_estimate<scramble::shift>();
}

TEST(Integrate, TakesSeveralOutputsAndOtherTables) {
  const auto [first, second] =
      cpu::integrate<Points, normals<float>, outputs<2>>(4096, 8, 1, [](auto point, auto staged) {
        const float z = point.normal(1, staged);
        return values{z, z * z};
      });
  EXPECT_NEAR(first.mean, 0, 1e-3);
  EXPECT_NEAR(second.mean, 1, 2e-3);
}

TEST(Values, NumbersOfSeveralTypesKeepAllTheirDigits) {
  EXPECT_EQ((values{1, 0.1}[1]), 0.1);
  EXPECT_EQ((values{0.5f, 0.1}[1]), 0.1);
}

TEST(Integrate, TakesAnIntegerBesideARealAsThatReal) {
  const auto integrate_with = [](auto one) {
    return cpu::integrate<Points, outputs<2>>(64, 2, 1, [=](auto point) { return values{one, point.normal(1)}; });
  };
  EXPECT_EQ(integrate_with(1)[0].mean, 1);
  EXPECT_EQ(integrate_with(1)[1].mean, integrate_with(1.0f)[1].mean);
}

TEST(Integrate, WithoutAScrambleThereIsOneReplicateAndNoError) {
  const auto [mean, error] = cpu::integrate<Points, scrambled_by<scramble::none>>(
      16, 1, 0, [](auto point) { return point.uniform(2) < 0.25f; });
  EXPECT_EQ(mean, 0.25);
  EXPECT_TRUE(std::isnan(error));
}

TEST(Integrate, AConstantHasNoError) {
  const auto [mean, error] = cpu::integrate<Points>(1 << 16, 3, 0, [](auto) { return -0.1; });
  EXPECT_EQ(mean, -0.1);
  EXPECT_EQ(error, 0);
}

TEST(Integrate, NoOrderOrSplitChangesABit) {
  std::mt19937_64 random(1);
  for (const int binades : {5, 70, 200, 2000}) {
    std::vector<double> numbers(500);
    for (double& x : numbers) {
      x = std::ldexp(static_cast<i64>(random()) * 0x1p-63, static_cast<int>(random() % binades) - binades / 2);
    }
    // The largest cancel, so that the low bins decide the result.
    std::ranges::sort(numbers, {}, [](double x) { return -std::abs(x); });
    for (int i = 0; i < 100; ++i) numbers.push_back(-numbers[i]);
    const double expected = mean_of_list(numbers);
    for (const u64 parts : {1, 2, 7, 700}) {
      std::ranges::shuffle(numbers, random);
      EXPECT_EQ(mean_of_list(numbers, parts), expected) << binades << " binades in " << parts << " parts";
    }
  }
}

TEST(Integrate, TheSumIsRoundedOnce) {
  EXPECT_EQ(mean_of_list<double>({0x1p90, 1, -0x1p90, 1}), 0.5);
  EXPECT_EQ(mean_of_list<double>({1, 0x1p-53, 0x1p-90, 0}), (1 + 0x1p-52) / 4);
  EXPECT_EQ(mean_of_list<double>({-1, -0x1p-53, 0x1p-90, 0}), -0.25);
  EXPECT_EQ(mean_of_list<float>({0x1p24f, 1, -3, 0x1p-20f}), (0x1p24 - 2 + 0x1p-20) / 4);
}

TEST(Integrate, TakesTheWholeRangeOfEachType) {
  constexpr double largest = std::numeric_limits<double>::max(), infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(mean_of_list<double>({largest, largest}), largest);
  EXPECT_EQ(mean_of_list<double>({-largest, -largest}), -largest);
  EXPECT_EQ(mean_of_list<double>({0x1p-1074, 0x5p-1074}), 0x3p-1074);
  EXPECT_EQ(mean_of_list<float>({0x1p-149f, -0.0f}), 0x1p-150);
  EXPECT_EQ(mean_of_list<double>({1, -infinity}), -infinity);
  EXPECT_TRUE(std::isnan(mean_of_list<double>({infinity, -infinity}, 2)));
  EXPECT_TRUE(std::isnan(mean_of_list<float>({1, NAN})));
}

TEST(Integrate, RefusesWhatHasNoAnswer) {
  const auto one = [](auto) { return 1.0f; };
  EXPECT_CONTAINS(error_of([&] { cpu::integrate<Points>(8, 0, 0, one); }), "at least one replicate");
  EXPECT_CONTAINS(error_of([&] { cpu::integrate<Points>(0, 2, 0, one); }), "at least one point");
  EXPECT_CONTAINS(error_of([&] { cpu::integrate<tested::few<>>(17, 2, 0, one); }), "past the table's last position");
  EXPECT_CONTAINS(error_of([&] { cpu::integrate<Points, scrambled_by<scramble::none>>(8, 2, 0, one); }), "the same");
  EXPECT_CONTAINS(error_of([] { replicate_sums(2) += replicate_sums(3); }), "3 replicates to those of 2");
}

}  // namespace
}  // namespace warptab::testing
