// The mathematics that each scramble promises.
#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <vector>
#include <warptab/detail/sobol/scramble.hpp>

#include "sobol/old_program.hpp"

namespace warptab::testing {
namespace {

/// The words of the first points in the first three dimensions of Joe and Kuo's table.
const std::vector<std::array<u32, 3>>& net() {
  static const auto points = [] {
    const OldProgram old = OldProgram::joe_kuo(3);
    std::vector<std::array<u32, 3>> words(1024);
    for (std::size_t p = 0; p < words.size(); ++p) {
      for (std::size_t d = 0; d < 3; ++d) words[p][d] = old.word(p, d);
    }
    return words;
  }();
  return points;
}

double coordinate(scramble kind, u64 seed, std::size_t point, u32 d) {
  return (detail::scrambler(seed, d).apply(kind, net()[point][d], 32) + 0.5) * 0x1p-32;
}

/// Of the mean of the product of 2x over some dimensions, whose integral is 1.
double integration_error(scramble kind, u64 seed, std::size_t points, u32 dimensions) {
  double sum = 0;
  for (std::size_t p = 0; p < points; ++p) {
    double product = 1;
    for (u32 d = 0; d < dimensions; ++d) product *= 2 * coordinate(kind, seed, p, d);
    sum += product;
  }
  return sum / static_cast<double>(points) - 1;
}

double error_moment(int power, scramble kind, int seeds, std::size_t points, u32 dimensions) {
  double sum = 0;
  for (int seed = 0; seed < seeds; ++seed) sum += std::pow(integration_error(kind, seed, points, dimensions), power);
  return sum / seeds;
}

class Scramble : public ::testing::TestWithParam<scramble> {};

TEST_P(Scramble, KeepsOnePointInEveryElementaryInterval) {
  for (const u64 seed : {u64{0}, u64{1}, ~u64{0}}) {
    for (int x_bits = 0; x_bits <= 8; ++x_bits) {
      std::set<std::pair<int, int>> cells;
      for (std::size_t p = 0; p < 256; ++p) {
        cells.emplace(std::ldexp(coordinate(GetParam(), seed, p, 0), x_bits),
                      std::ldexp(coordinate(GetParam(), seed, p, 1), 8 - x_bits));
      }
      EXPECT_EQ(cells.size(), 256U);
    }
  }
}

TEST_P(Scramble, MakesEachPointUniformOverConsecutiveSeeds) {
  constexpr int seeds = 1 << 14;
  for (const std::size_t point : {0, 1, 700}) {
    for (const int skipped_bits : {0, 28}) {
      std::array<int, 256> counts{};
      for (u64 seed = 0; seed < seeds; ++seed) {
        const auto nibble = [&](u32 d) {
          return detail::scrambler(seed, d).apply(GetParam(), net()[point][d], 32) >> skipped_bits & 15;
        };
        ++counts.at(nibble(0) * 16 + nibble(1));
      }
      double chi_square = 0;
      for (const int count : counts) chi_square += std::pow(count - seeds / 256.0, 2) / (seeds / 256.0);
      // Four standard deviations, at 255 degrees of freedom.
      EXPECT_NEAR(chi_square, 255, 90);
    }
  }
}

TEST_P(Scramble, GivesUnbiasedMeans) {
  constexpr int seeds = 4000;
  const double standard_error = std::sqrt(error_moment(2, GetParam(), seeds, 5, 3) / seeds);
  EXPECT_NEAR(error_moment(1, GetParam(), seeds, 5, 3), 0, 4 * standard_error);
}

TEST_P(Scramble, AgreesOnTheLeadingBitsAtEveryWidth) {
  for (u64 i = 0; i < 200; ++i) {
    const detail::scrambler keys(i, i % 7);
    const u64 word = i * 0x9e3779b97f4a7c15;
    const u64 wide = keys.apply(GetParam(), word, 64);
    for (const int bits : {1, 30, 32}) {
      EXPECT_EQ(keys.apply(GetParam(), static_cast<u32>(word >> (64 - bits)), bits), wide >> (64 - bits));
    }
    for (const int bits : {30, 53}) EXPECT_EQ(keys.apply(GetParam(), word >> (64 - bits), bits), wide >> (64 - bits));
  }
}

INSTANTIATE_TEST_SUITE_P(Kinds, Scramble, ::testing::Values(scramble::shift, scramble::lms, scramble::owen));

// Owen, Annals of Statistics 25 (1997): on a smooth integrand the error falls as n^-3/2, apart from logarithms.
// A shift alone gives 1/n.
TEST(ScrambleError, FallsAtTheExpectedRate) {
  const auto rate = [](scramble kind) {
    return std::log2(error_moment(2, kind, 200, 16, 2) / error_moment(2, kind, 200, 1024, 2)) / 2 / 6;
  };
  EXPECT_NEAR(rate(scramble::shift), 1, 0.1);
  EXPECT_NEAR(rate(scramble::owen), 1.42, 0.1);
  EXPECT_GT(rate(scramble::lms), 1.3);
}

// In one dimension a nested scramble is stratified sampling, with independent strata: the error is nearly normal,
// with the variance 1 / (3 n^3). A linear scramble has that variance too, but a kurtosis in the tens.
TEST(ScrambleError, OfOwensHashIsThatOfATrueNestedScramble) {
  for (const double points : {16, 128}) {
    const double variance = error_moment(2, scramble::owen, 4000, static_cast<std::size_t>(points), 1);
    EXPECT_NEAR(variance * 3 * std::pow(points, 3), 1, 0.1);
    EXPECT_NEAR(error_moment(4, scramble::owen, 4000, static_cast<std::size_t>(points), 1) / (variance * variance), 3,
                0.6);
  }
}

}  // namespace
}  // namespace warptab::testing
