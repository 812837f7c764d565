// Random access, the generator and the compile-time loops, through generated headers.
#include <cmath>
#include <string>

#include "large.cuh"
#include "linear.cuh"
#include "natural.cuh"
#include "nested.cuh"
#include "plain.cuh"
#include "reference.hpp"
#include "rounded.cuh"
#include "support/support.hpp"
#include "tiny.cuh"
#include "torch.cuh"
#include "wide.cuh"

namespace warptab::testing {
namespace {

using Plain = tested::plain<>;
using Wide = tested::wide<>;
constexpr u64 two_to_32 = u64{1} << 32;

TEST(RandomAccess, LastIndexHasItsKnownWordsAndTheNextIsAnError) {
  EXPECT_EQ(Plain::word(two_to_32 - 1, 0), 0x00000001u);
  EXPECT_EQ(Plain::word(two_to_32 - 1, 1), 0xffffffffu);
  EXPECT_EQ(Plain::word(two_to_32 - 1, 2), 0xc5005555u);
  EXPECT_EQ(error_of([] { Plain::word(two_to_32, 0); }), "position 4294967296 is past the table's last, 4294967295");
}

TEST(RandomAccess, FirstIndexCountsTowardsTheEnd) {
  using Natural = tested::natural<>;
  EXPECT_EQ(Natural::last_position, (1u << 30) - 4);
  EXPECT_EQ(Natural::word(Natural::last_position, 0), (1u << 30) - 1);
  EXPECT_CONTAINS(error_of([] { Natural::word(Natural::last_position + 1, 0); }), "past the table's last");
  EXPECT_CONTAINS(error_of([] { Natural::word(~u64{0}, 0); }), "past the table's last");
}

TEST(RandomAccess, DimensionPastTheTemplateArgumentIsAnError) {
  EXPECT_CONTAINS(error_of([] { tested::plain<4>::word(0, 4); }), "past the table's 4 dimensions");
  EXPECT_CONTAINS(error_of([] { Plain::word(0, two_to_32); }), "past the table's 37 dimensions");
}

TEST(RandomAccess, OrdersStartAsPublished) {
  const double gray[] = {0, 0.5, 0.75, 0.25};
  for (u64 i = 0; i < 4; ++i) EXPECT_EQ(Plain::value(i, 0), gray[i]);
  // Indices 3 and 4.
  EXPECT_EQ(tested::natural<>::value(0, 0), 0.75);
  EXPECT_EQ(tested::natural<>::value(1, 0), 0.125);
}

TEST(RandomAccess, HeaderKeepsItsMapping) {
  EXPECT_EQ(Plain::word(22369621, 0), 0xffffff80u);
  EXPECT_LT(Plain::uniform<float>(22369621, 0), 1.0f);
  EXPECT_EQ(tested::torch<>::uniform<float>(22369621, 0), 1.0f);
  EXPECT_TRUE(std::isfinite(Plain::normal<float>(0, 0)));
}

TEST(RandomAccess, RunTimeSeedGivesTheManifestsBits) {
  for (u64 position = 0; position < 50000; position += 997) {
    const u32 d = position % 5;
    EXPECT_EQ(Plain::scrambled(scramble::lms, 7).word(position, d), tested::linear<>::word(position, d));
    EXPECT_EQ(Plain::scrambled<scramble::owen>(7).word(position, d), tested::nested<>::word(position, d));
    EXPECT_EQ(Plain::scrambled(scramble::shift, 7).word(position, d), tested::large<5>::word(position, d));
    EXPECT_EQ(Plain::scrambled(scramble::owen, 7).view().word(position, d), tested::nested<>::word(position, d));
    EXPECT_NE(Plain::scrambled(scramble::owen, 8).word(position, d), tested::nested<>::word(position, d));
  }
}

TEST(RandomAccess, LargeTableAgreesWithItsHeader) {
  for (u32 d = 0; d < 64; ++d) EXPECT_EQ(tested::large<>::word(0x87654321, d), tested::large<64>::word(0x87654321, d));
  EXPECT_EQ(tested::large<>::word(1000, 40) ^ tested::large<>::word(0, 40), 0xe9c00000u);
  EXPECT_EQ(tested::large<>::word(0, 100), detail::scrambler(7, 100).shift<u32>(32));
}

TEST(FirstPoint, EveryAccessorRoundsIndexZeroAlone) {
  using Rounded = tested::rounded<>;
  const double expected[] = {0.25, 0.75 + 0x1p-32};
  sobol_generator<Rounded> generator(1);
  for_each_point<Rounded>(2, [&](auto point) {
    const u64 position = point.position();
    EXPECT_EQ(point.template uniform<double>(1), expected[position]);
    EXPECT_EQ(Rounded::uniform<double>(position, 1), expected[position]);
    EXPECT_EQ(Rounded::value(position, 1), expected[position]);
    EXPECT_EQ(Rounded::view().uniform<double>(position, 1), expected[position]);
    EXPECT_EQ(generator.uniform<double>(), expected[position]);
  });
  EXPECT_EQ(Rounded::word(0, 1), 0x40000001u);
}

TEST(Generator, StepsAndSkipsAcrossTwoToThe32) {
  const u64 known[] = {0x0000000180000000, 0x7fffffff80000000, 0xad80d55580000000};
  for (u32 d = 0; d < 3; ++d) {
    EXPECT_EQ(Wide::word(two_to_32, d), known[d]);
    sobol_generator<Wide> stepping(d, two_to_32 - 1);
    stepping.word();
    EXPECT_EQ(stepping.word(), known[d]);
    sobol_generator<Wide> skipping(d, 5);
    skipping.skip(two_to_32 - 5);
    EXPECT_EQ(skipping.word(), known[d]);
  }
}

TEST(Generator, DrawsTheDefinedStream) {
  const auto table = tested::natural<>::scrambled(scramble::owen, 3);
  sobol_generator generator(table, 4, 11);
  for (u64 position = 11; position < 300; ++position)
    ASSERT_EQ(generator.word(), defined_word(table.view(), position, 4));
  EXPECT_EQ(generator.uniform(), table.uniform<float>(300, 4));
  EXPECT_EQ(generator.normal<double>(), table.normal<double>(301, 4));
}

TEST(Generator, GivesTheLastNumberAndNeverWraps) {
  sobol_generator<Wide> last(0, ~u64{0});
  EXPECT_EQ(last.word(), 1u);
  EXPECT_CONTAINS(error_of([&] { last.word(); }), "past the table's last position");

  sobol_generator<tested::tiny<>> skipped(1, 2);
  skipped.skip(~u64{0});
  EXPECT_CONTAINS(error_of([&] { skipped.word(); }), "past the table's last position, 7");
}

TEST(StaticFor, PassesEachIndexAsAConstantInOrder) {
  std::string seen;
  static_for<11>([&](auto i) {
    if constexpr (i % 2 == 0) seen += std::to_string(constant<i>::value);
  });
  static_for<0>([&](auto) { seen += '!'; });
  EXPECT_EQ(seen, "0246810");
}

TEST(Dispatch, TurnsAnIndexIntoAConstant) {
  const auto square = [](auto i) { return constant<i * i>::value; };
  for (int i = 0; i < 7; ++i) EXPECT_EQ(dispatch<7>(i, square), i * i);
  for (const i64 outside : {i64{-1}, i64{7}, i64{1} << 32}) {
    EXPECT_EQ(error_of([&] { dispatch<7>(outside, square); }), "dispatch: the index must be from 0 to 6");
  }
}

}  // namespace
}  // namespace warptab::testing
