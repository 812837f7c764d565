#include <warptab/sobol/split.hpp>

#include "support.hpp"

namespace warptab::testing {
namespace {

TEST(Split, PartsHoldEveryPositionOnceAndEvenly) {
  for (const u64 count : {u64{0}, u64{1}, u64{10}, u64{1000}, ~u64{0} - 5}) {
    for (const u64 parts : {1, 2, 3, 7, 64}) {
      for (const u64 granule : {1, 32, 1000}) {
        u64 next = 5;
        for (u64 part = 0; part < parts; ++part) {
          const range share = split({5, count}, part, parts, granule);
          ASSERT_EQ(share.first, next);
          ASSERT_TRUE(share.count == 0 || (share.first - 5) % granule == 0);
          ASSERT_LE(std::max(share.count, count / parts) - std::min(share.count, count / parts), 2 * granule - 1);
          next += share.count;
        }
        ASSERT_EQ(next - 5, count);
      }
    }
  }
}

TEST(Split, TheFirstPartsAreTheLonger) {
  EXPECT_EQ(split(10, 0, 3).count, 4u);
  EXPECT_EQ(split(10, 2, 3).first, 7u);
}

TEST(Split, APartThatDoesNotExistIsRefused) {
  EXPECT_CONTAINS(error_of([] { split(10, 3, 3); }), "no part 3");
  EXPECT_CONTAINS(error_of([] { split(10, 0, 0); }), "no part 0");
  EXPECT_CONTAINS(error_of([] { split(10, 0, 1, 0); }), "granule");
  EXPECT_CONTAINS(error_of([] { split({2, ~u64{0}}, 0, 1); }), "overflow");
}

}  // namespace
}  // namespace warptab::testing
