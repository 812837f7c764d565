// Results by name, by subscript and by structured binding.
#include <gtest/gtest.h>

// A macro that is spelled as an output must not break the header, and must outlive it.
#define elastic 42
#include "own.cuh"
static_assert(elastic == 42);
#undef elastic

#include "colour.cuh"
#include "plane.cuh"

namespace warptab::testing {
namespace {

TEST(LookupResults, OutputsHaveNamesAndUnpack) {
  const auto found = lookups::own{}(2, 4);
  const auto [total, elastic] = found;
  EXPECT_EQ(total, 7);
  EXPECT_EQ(elastic, 3);
  EXPECT_EQ(found.total, 7);
  EXPECT_EQ(found[1], 3);
}

TEST(LookupResults, AGradientHasEachOutputsDerivativeByEachInput) {
  const lookups::plane wing;
  const auto [value, gradient] = wing.with_gradient(0.5, 1.25);
  EXPECT_EQ(value.drag, wing(0.5, 1.25).drag);
  EXPECT_EQ(gradient.lift.angle, wing.derivative<1>(0.5, 1.25).lift);
  // In the first rows of the file, drag is 1 + speed * angle.
  EXPECT_EQ(gradient.drag.speed, 1.25);
  EXPECT_EQ(gradient[1][1], 0.5);
}

TEST(LookupResults, AGradientPassesThroughShapers) {
  const lookups::colour look;
  const auto [value, gradient] = look.with_gradient(0.2, 0.4, 0.7);
  EXPECT_EQ(value.blue, look(0.2, 0.4, 0.7).blue);
  EXPECT_EQ(gradient.red.green, look.derivative<1>(0.2, 0.4, 0.7).red);
  EXPECT_EQ(gradient.blue.blue, look.derivative<2>(0.2, 0.4, 0.7).blue);
}

}  // namespace
}  // namespace warptab::testing
