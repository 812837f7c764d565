// The CPU's short cut to a cell, against the product in double, where it is exact.
#include <gtest/gtest.h>

#include <cmath>
#include <warptab/detail/lut/locate.hpp>

namespace warptab::detail::lookup {
namespace {

TEST(PlacedInside, GivesTheExactFloorOrDeclinesOnBothSidesOfEveryKnot) {
  axis along;
  along.records = 1001;
  along.even.cells = 1000;
  int taken = 0;
  for (int knot = -1; knot <= 1001; ++knot) {
    const float near = static_cast<float>(knot) / 1000;
    for (const float x : {std::nextafter(near, -1.0F), near, std::nextafter(near, 2.0F), near + 0.0004F}) {
      exact::whole_and_part<float> place{};
      if (!placed_inside(along, x, place)) continue;
      ++taken;
      ASSERT_TRUE(x >= 0 && x < 1) << x;
      ASSERT_EQ(place.whole, std::floor(1000.0 * x)) << x;
      ASSERT_EQ(place.part, static_cast<float>(1000.0 * x - place.whole)) << x;
    }
  }
  EXPECT_GT(taken, 2000);
  exact::whole_and_part<float> place{};
  for (const float x : {NAN, INFINITY, -INFINITY, 1e9F}) EXPECT_FALSE(placed_inside(along, x, place));
}

}  // namespace
}  // namespace warptab::detail::lookup
