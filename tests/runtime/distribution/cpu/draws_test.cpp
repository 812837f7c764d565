// Generated distributions on the host: direct calls, fills and the C API.
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "arrivals.cuh"
#include "paths.cuh"
#include "speed.cuh"
#include "tent.cuh"
#include "test_law_library.h"
#include "waiting.cuh"

namespace warptab {
namespace {

const warptab_table* found(const char* name) {
  const warptab_table* table = nullptr;
  EXPECT_EQ(test_law_library_find(name, &table), WARPTAB_OK);
  return table;
}

TEST(Draws, HeadersGiveTheQuantiles) {
  // From SciPy: gamma(2.5).ppf, maxwell(scale=0.5**0.5).ppf and poisson(3.5).ppf.
  EXPECT_NEAR(laws::waiting{}(0.3), 1.4999540663799533, 4e-7);
  EXPECT_NEAR(laws::waiting{}(0.999), 10.257502826216436, 3e-6);
  EXPECT_NEAR(laws::speed{}(0.5), 1.0876520317581673, 1e-12);
  EXPECT_EQ(laws::arrivals{}(0.3F), 2);
  EXPECT_EQ(laws::arrivals{}(0.999), 11);
  // The area up to the peak is 0.255 of 0.71.
  EXPECT_NEAR(laws::tent{}(0.255 / 0.71), 0.3, 1e-7);
}

TEST(Draws, AWordStandsForTheMiddleOfItsCell) {
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    const auto word = random();
    const double u = (static_cast<double>(word) + 0.5) * 0x1p-32;
    ASSERT_EQ(laws::speed{}.draw(word, 32), laws::speed{}(u));
    ASSERT_EQ(laws::arrivals{}.draw(static_cast<u32>(word), 32), laws::arrivals{}(u));
  }
  EXPECT_THROW(laws::speed{}.draw(1U, 33), error);
}

TEST(Draws, TheFloatsZeroAndOneAreNoOutliers) {
  EXPECT_EQ(laws::waiting{}(1.0F), laws::waiting{}(1 - 0x1p-25));
  EXPECT_EQ(laws::waiting{}(0.0F), laws::waiting{}(0x1p-25));
}

TEST(Draws, MomentsOfAFillConvergeToThoseOfTheLaw) {
  constexpr u64 count = 1 << 16;
  std::vector<float> draws(count);
  cpu::fill_draws(laws::paths<1>{}, laws::waiting{}, draws.data(), count);
  double mean = 0;
  double variance = 0;
  for (const double x : draws) {
    mean += x / count;
    variance += (x - 2.5) * (x - 2.5) / count;
  }
  EXPECT_NEAR(mean, 2.5, 3e-4);
  EXPECT_NEAR(variance, 2.5, 4e-3);
}

template <class Law>
void expect_fills_match_generators(Law law) {
  const auto table = laws::paths<>::scrambled<scramble::owen>(5);
  const range points(37, 4100);
  for (const buffer_layout layout : {dimension_major(4101), point_major(71)}) {
    std::vector<typename Law::value_type> draws(4101 * 71, -1);
    cpu::fill_draws(table, law, draws.data(), points, layout, {2});
    for (u64 d = 0; d < 70; ++d) {
      sobol_generator generator(table, d, points.first);
      for (u64 i = 0; i < points.count; ++i) {
        ASSERT_EQ(draws[layout.point_major ? i * 71 + d : d * 4101 + i], generator.draw(law)) << d << ", " << i;
      }
    }
    EXPECT_EQ(draws[layout.point_major ? 70 : 4100], -1);
  }
}

TEST(Draws, FillsGiveTheBitsOfTheGenerator) {
  expect_fills_match_generators(laws::speed{});
  expect_fills_match_generators(laws::tent{});
  expect_fills_match_generators(laws::arrivals{});
}

TEST(Draws, AShuffledStreamKeepsItsOrder) {
  auto table = laws::paths<3>::view();
  table.convention.shuffled = true;
  std::vector<u32> words(300);
  std::vector<float> draws(300);
  cpu::fill(table, words.data(), 100);
  cpu::fill_draws(table, laws::waiting{}, draws.data(), 100);
  for (std::size_t i = 0; i < words.size(); ++i) ASSERT_EQ(draws[i], laws::waiting{}.draw(words[i], 32)) << i;
}

TEST(Draws, TheCApiFillsAndEvaluates) {
  warptab_points points{};
  points.count = 50;
  points.dimensions = 2;
  std::vector<float> draws(100);
  std::vector<float> wanted(100);
  ASSERT_EQ(warptab_fill_draws(found("paths"), found("waiting"), &points, WARPTAB_FLOAT, draws.data(), 100, 1),
            WARPTAB_OK);
  cpu::fill_draws(laws::paths<2>{}, laws::waiting{}, wanted.data(), 50);
  EXPECT_EQ(draws, wanted);

  double numbers[] = {0.25, 0.5};
  ASSERT_EQ(warptab_evaluate(found("speed"), 0, WARPTAB_DOUBLE, numbers, numbers, 2, 1), WARPTAB_OK);
  EXPECT_EQ(numbers[1], laws::speed{}(0.5));
  warptab_info info{};
  ASSERT_EQ(warptab_describe(found("speed"), &info), WARPTAB_OK);
  EXPECT_EQ(info.output_type, WARPTAB_DOUBLE);
}

TEST(Draws, TheCApiRefusesMisuse) {
  warptab_points points{};
  points.count = 1;
  float draws[70];
  const auto status_of = [&](const char* table, const char* law, warptab_type type, u64 size) {
    return warptab_fill_draws(found(table), found(law), &points, type, draws, size, 1);
  };
  EXPECT_EQ(status_of("paths", "speed", WARPTAB_FLOAT, 70), WARPTAB_INVALID_ARGUMENT);
  EXPECT_STREQ(warptab_last_error(), "the type of speed is WARPTAB_DOUBLE");
  EXPECT_EQ(status_of("paths", "paths", WARPTAB_FLOAT, 70), WARPTAB_INVALID_ARGUMENT);
  EXPECT_EQ(status_of("waiting", "waiting", WARPTAB_FLOAT, 70), WARPTAB_INVALID_ARGUMENT);
  EXPECT_EQ(status_of("paths", "waiting", WARPTAB_FLOAT, 69), WARPTAB_INVALID_ARGUMENT);
  EXPECT_EQ(warptab_evaluate(found("waiting"), 1, WARPTAB_FLOAT, draws, draws, 1, 1), WARPTAB_OUT_OF_RANGE);
  EXPECT_EQ(warptab_evaluate(found("waiting"), 0, WARPTAB_FLOAT, draws, draws + 1, 2, 1), WARPTAB_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace warptab
