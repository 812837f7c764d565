// Generated headers on the host, and their staging and shuffles through the CPU warp.
#include "all_tables.hpp"

namespace warptab::testing {
namespace {

template <class T>
class CpuWarp : public ::testing::Test {};
TYPED_TEST_SUITE(CpuWarp, twins::All);

TYPED_TEST(CpuWarp, StagedTableGivesTheBitsOfThePlainOne) {
  using Table = typename TypeParam::Table;
  // In a block of 40 the last warp is short, and cannot shuffle.
  for (const u32 threads : {64, 40}) {
    auto probes = awkward_probes<Table>();
    probes.resize(8 * threads);
    std::vector<Answer<Table>> answers(probes.size());
    // No more than was asked for, so that a sanitizer sees an overrun.
    std::vector<unsigned char> shared(tables<Table>::shared_bytes, 0xff);
    run_on_cpu(1, threads, [&] {
      const auto [table] = tables<Table>::on_device().stage_in(shared.data());
      answer_all<Table>(table, probes.data(), answers.data(), probes.size());
    });
    expect_same_bits<Table, typename TypeParam::Reference>(probes, answers);
  }
}

TEST(Staging, SeveralTablesEachGetTheirOwnSharedMemory) {
  using Tables = tables<lookups::family, lookups::crc_warp, lookups::crc_shared, lookups::even_copies>;
  static_assert(Tables::shared_bytes ==
                lookups::family::shared_bytes + lookups::crc_shared::shared_bytes + lookups::even_copies::shared_bytes);
  std::vector<unsigned char> shared(Tables::shared_bytes);
  run_on_cpu(1, 32, [&] {
    const auto [family, nibbles, crc, even] = Tables::on_device().stage_in(shared.data());
    EXPECT_EQ(family(2, 3.5), lookups::family{}(2, 3.5));
    EXPECT_EQ(check_value<4>(nibbles), 0xCBF43926U);
    EXPECT_EQ(check_value<8>(crc), 0xCBF43926U);
    EXPECT_EQ(even(5.9), lookups::even{}(5.9));
  });
}

TEST(GeneratedTable, CallsNeedNoSetUp) {
  EXPECT_EQ(lookups::ends{}(1.5), 30);
  EXPECT_EQ(lookups::ends{}.derivative(9), 20);
  EXPECT_EQ(lookups::row{}(0)[2], 100);
  EXPECT_EQ(lookups::plane{}(2.5, 3)[1], 8.5F);
  EXPECT_FLOAT_EQ(lookups::plane{}.derivative<1>(2.5, 0.5)[1], 2.5F);
  EXPECT_EQ(check_value<8>(lookups::crc_texture{}), 0xCBF43926U);
}

TEST(GeneratedTable, FloatsCompileToTheirOwnBits) {
  const u32 expected[] = {0x4885abd1, 0x3f800000, 0x2edbe6ff, 0x3dcccccd, 0x80000000, 0x00000001};
  for (int i = 0; i < 6; ++i) EXPECT_EQ(detail::bit_cast<u32>(lookups::floats{}(i)), expected[i]);
  EXPECT_TRUE(std::isnan(lookups::floats{}(6)));
  EXPECT_TRUE(std::isnan(lookups::floats{}(-1)));
}

TEST(GeneratedTable, LongIntegersSurvive) {
  EXPECT_EQ(lookups::longs{}(0), (i64{1} << 53) + 1);
  EXPECT_EQ(lookups::longs{}(1), INT64_MIN);
  EXPECT_EQ(lookups::longs{}(2), INT64_MAX);
}

TEST(GeneratedTable, AnIndexOfAnyTypeAndSizeStaysInside) {
  const lookups::longs longs;
  EXPECT_EQ(longs(i64{1} << 32), -1);
  EXPECT_EQ(longs(UINT64_MAX), -1);
  EXPECT_EQ(longs(INT64_MIN), longs(0));
  EXPECT_EQ(longs(i8{-1}), longs(0));
  EXPECT_EQ(lookups::bytes{}(-10, 16), 127);
  EXPECT_EQ(lookups::bytes{}(i64{10} << 40, -15), -128);
}

TEST(GeneratedTable, AMemberThatIsLackingGivesTheNearest) {
  const lookups::family family;
  EXPECT_NE(family(1, 4), family(3, 4));
  EXPECT_EQ(family(0, 4), family(1, 4));
  EXPECT_EQ(family(-7, 4), family(1, 4));
  EXPECT_EQ(family(u64{1} << 32, 4), family(3, 4));
}

}  // namespace
}  // namespace warptab::testing
