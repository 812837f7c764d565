#include <cmath>
#include <set>
#include <warptab/sobol/pixel_sampler.hpp>

#include "few.cuh"
#include "points.cuh"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

using Sampler = pixel_sampler<tested::points<>>;

/// The root mean square error, over many pixels, of the mean of a function whose integral is 1.
template <class Function>
double pixel_error(u32 samples, Function function) {
  constexpr u32 pixels = 64;
  double squares = 0;
  for (u32 pixel = 0; pixel < pixels; ++pixel) {
    double sum = 0;
    for (u32 sample = 0; sample < samples; ++sample) sum += function(Sampler(pixel, sample));
    squares += std::pow(sum / samples - 1, 2);
  }
  return std::sqrt(squares / pixels);
}

/// The exponent of the error's fall from 16 samples to 4096.
template <class Function>
double rate_of(Function function) {
  return std::log(pixel_error(16, function) / pixel_error(4096, function)) / std::log(256);
}

TEST(PixelSampler, TheErrorOfOneBounceFallsAsThatOfAScrambledNet) {
  // A smooth function's falls as n^-1.5, less a logarithm.
  const double rate =
      rate_of([](Sampler sampler) { return 4.0 * sampler.point(2).uniform(0) * sampler.point(2).uniform(1); });
  EXPECT_NEAR(rate, 1.4, 0.15);
}

TEST(PixelSampler, TheErrorOverTwoBouncesFallsAsThatOfIndependentSamples) {
  const double rate = rate_of([](Sampler sampler) {
    return 1 + 12 * (sampler.point(0).uniform(0) - 0.5) * (sampler.point(1).uniform(0) - 0.5);
  });
  EXPECT_NEAR(rate, 0.5, 0.1);
}

TEST(PixelSampler, EveryPowerOfTwoOfSamplesIsANet) {
  for (int bits = 1; bits <= 9; ++bits) {
    for (int across = 0; across <= bits; ++across) {
      std::set<std::pair<u64, u64>> cells;
      for (u32 sample = 0; sample < 1u << bits; ++sample) {
        const auto point = Sampler(123456, sample, 9).point(3);
        cells.emplace(u64{point.word(0)} >> (32 - across), u64{point.word(1)} >> (32 - bits + across));
      }
      ASSERT_EQ(cells.size(), 1u << bits) << across;
    }
  }
}

TEST(PixelSampler, PixelsBouncesAndSeedsAllDiffer) {
  std::set<u32> words;
  for (u32 i = 0; i < 512; ++i) words.insert(Sampler(i % 8, 0, i / 8 % 8).point(i / 64).word(0));
  EXPECT_EQ(words.size(), 512u);
}

TEST(PixelSampler, ASampleOrDimensionPastTheEndIsAnError) {
  using Few = pixel_sampler<tested::few<>>;
  EXPECT_EQ(error_of([] { Few(0, 15).point(0).word(1); }), "no error");
  EXPECT_CONTAINS(error_of([] { Few(0, 16); }), "sample 16 is past");
  EXPECT_CONTAINS(error_of([] { Few(0, 0).point(0).word(2); }), "dimension 2");
}

}  // namespace
}  // namespace warptab::testing
