// Generated headers on the host, and their staging and shuffles through the CPU warp.
#include "all_tables.hpp"
#include "knotted.cuh"
#include "long_curve.cuh"
#include "surface.cuh"

namespace warptab::testing {
namespace {

/// Runs one block, whose threads from `present` on return before they stage the table.
template <class Table, class Reference>
void expect_staged_bits(int option, u32 threads, u32 present) {
  auto probes = awkward_probes<Table>();
  probes.resize(8 * threads);
  std::vector<Answer<Table>> answers(probes.size());
  answer_all<Table>(Reference{}, probes.data(), answers.data(), probes.size());
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (i % threads < present) answers[i] = {};
  }
  const auto set = detail::table_set<Table>::with(&option, 0);
  // No more than was asked for, so that a sanitizer sees an overrun.
  std::vector<unsigned char> shared(set.dynamic_bytes(), 0xff);
  run_on_cpu(1, threads, [&] {
    if (detail::thread_grid::thread() >= present) return;
    const auto [table] = set.stage_in(shared.data());
    answer_all<Table>(table, probes.data(), answers.data(), probes.size());
  });
  expect_same_bits<Table, Reference>(probes, answers);
}

template <class T>
class CpuWarp : public ::testing::Test {};
TYPED_TEST_SUITE(CpuWarp, twins::All);

TYPED_TEST(CpuWarp, EveryOptionGivesTheBitsOfThePlainTable) {
  using Table = typename TypeParam::Table;
  for (int option = 0; option < detail::staging<Table>::option_count; ++option) {
    // In a block of 40 the last warp is short, and cannot shuffle.
    for (const u32 threads : {64, 40})
      expect_staged_bits<Table, typename TypeParam::Reference>(option, threads, threads);
  }
}

template <class Table>
void expect_every_option_with_early_returns() {
  ASSERT_GT(detail::staging<Table>::option_count, 1);
  for (int option = 0; option < detail::staging<Table>::option_count; ++option) {
    expect_staged_bits<Table, Table>(option, 64, 21);
  }
}

TEST(Staging, ThreadsThatReturnEarlyLeaveNoPartUncopied) {
  expect_every_option_with_early_returns<chosen::long_curve>();
  expect_every_option_with_early_returns<chosen::knotted>();
  expect_every_option_with_early_returns<chosen::surface>();
}

template <class... Table>
auto largest_options() {
  const int options[] = {detail::staging<Table>::option_count - 1 ...};
  return detail::table_set<Table...>::with(options, 20);
}

TEST(Staging, SeveralTablesEachGetTheirOwnSharedMemory) {
  const auto set = largest_options<lookups::family, lookups::crc_warp, lookups::crc_shared, lookups::even_copies>();
  std::vector<unsigned char> shared(set.dynamic_bytes(), 7);
  run_on_cpu(1, 32, [&] {
    const auto [family, nibbles, crc, even] = set.stage_in(shared.data());
    EXPECT_EQ(family(2, 3.5), lookups::family{}(2, 3.5));
    EXPECT_EQ(check_value<4>(nibbles), 0xCBF43926U);
    EXPECT_EQ(check_value<8>(crc), 0xCBF43926U);
    EXPECT_EQ(even(5.9), lookups::even{}(5.9));
  });
  EXPECT_EQ(std::vector(shared.begin(), shared.begin() + 20), std::vector<unsigned char>(20, 7));
}

TEST(ForEach, TheHostFormTakesAPlainLambdaWithStagedTypes) {
  std::vector<float> values;
  cpu::for_each<lookups::ends>(3, [&](std::size_t i, const staged<lookups::ends>& ends) { values.push_back(ends(i)); });
  EXPECT_EQ(values, (std::vector<float>{10, 20, 40}));
}

TEST(GeneratedTable, AnIndexTableTakesSubscripts) {
  constexpr lookups::crc_global crc;
  EXPECT_EQ(crc[1], 0x77073096U);
  EXPECT_EQ(crc[1000], 0x2d02ef8dU);
  EXPECT_EQ(lookups::bytes{}[-10][16], 127);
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
