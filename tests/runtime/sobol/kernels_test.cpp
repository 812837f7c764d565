// The bodies of the fill kernels and of for_each_point, run on CPU warps of every size.
#include <algorithm>
#include <vector>
#include <warptab/detail/sobol/fill_tiles.hpp>
#include <warptab/sobol/integrate.hpp>

#include "large.cuh"
#include "linear.cuh"
#include "natural.cuh"
#include "plain.cuh"
#include "reference.hpp"
#include "single.cuh"
#include "support/support.hpp"
#include "tiny.cuh"
#include "wide.cuh"

namespace warptab::testing {
namespace {

constexpr u64 two_to_32 = u64{1} << 32;

/// Fills from `skew` elements past a line, and checks every element, the gaps and both ends included.
template <int WarpSize, class Word>
void check_fill(const sobol_view<Word>& table, range points, buffer_layout layout, u32 skew) {
  SCOPED_TRACE(::testing::Message() << points.count << " points from " << points.first << ", stride " << layout.stride
                                    << (layout.point_major ? " by point" : " by dimension"));
  const detail::fill_shape shape = detail::checked_shape(table, points, layout, sizeof(Word));
  std::vector<Word> memory(shape.extent + 1024, 0x5a5a5a5a);
  std::vector<Word> expected = memory;
  const u32 start = 512 - detail::lead_of(memory.data()) + skew;
  for (u64 i = 0; i < points.count * shape.dimensions; ++i) {
    const u64 point = i / shape.dimensions;
    const u32 d = i % shape.dimensions;
    expected[start + (layout.point_major ? point * shape.stride + d : d * shape.stride + point)] =
        defined_word(table, points.first + point, d);
  }

  auto plan = detail::plan_fill(memory.data() + start, shape, WarpSize, 6);
  // Large fills take another loop.
  plan.streaming = skew % 2 != 0;
  const auto same = [](Word word) { return word; };
  run_on_cpu(2, 2 * WarpSize, [&] {
    if (layout.point_major) return detail::fill_tiles<warp<WarpSize>, true>(table, plan, same);
    detail::fill_tiles<warp<WarpSize>, false>(table, plan, same);
  });
  EXPECT_EQ(std::ranges::mismatch(memory, expected).in1 - memory.begin(), memory.size());
}

/// Checks the aligned tile that starts at position `first`, in the table's last dimension.
template <int WarpSize, class Word>
void check_aligned_tile(const sobol_view<Word>& table, u64 first) {
  const u32 dimension = table.dimensions() - 1;
  std::vector<Word> tile(detail::aligned_length<Word>(WarpSize));
  run_on_cpu(1, WarpSize, [&] {
    detail::fill_aligned_tile<warp<WarpSize>>(table, dimension, first + table.convention.first_index, tile.data(),
                                              [](Word word) { return word; });
  });
  for (u64 i = 0; i < tile.size(); ++i) ASSERT_EQ(tile[i], defined_word(table, first + i, dimension)) << first + i;
}

struct Launch {
  u32 blocks;
  u32 block_size;
};

/// Checks that each position comes once, with the right words, to a body that returns early for some.
template <class Form, class Table>
void check_points(const Table& table, range points, Launch launch) {
  SCOPED_TRACE(::testing::Message() << points.count << " points from " << points.first << " on " << launch.blocks
                                    << " x " << launch.block_size << " threads");
  const auto view = table.view();
  std::vector<int> visits(points.count);
  u64 wrong = 0;
  run_on_cpu(launch.blocks, launch.block_size, [&] {
    for_each_point<Form>(table, points, [&](auto point) {
      ++visits.at(point.position() - points.first);
      if (point.position() % 7 == 3) return;
      for (u32 d = 0; d < table.dimensions(); ++d) wrong += point.word(d) != defined_word(view, point.position(), d);
    });
  });
  EXPECT_EQ(wrong, 0u);
  EXPECT_EQ(std::ranges::count(visits, 1), points.count);
}

template <class Form, class Table>
void check_launches(const Table& table) {
  const u64 last = table.rules().last_index - table.rules().first_index;
  const u64 count = std::min<u64>(last, 1500);
  for (const Launch launch : {Launch{1, 1}, Launch{1, 64}, Launch{2, 71}, Launch{3, 3}}) {
    check_points<Form>(table, {0, count}, launch);
    check_points<Form>(table, {last - count + 1, count}, launch);
  }
  check_points<Form>(table, {5, 1}, {2, 130});
  check_points<Form>(table, {5, 0}, {1, 2});
}

template <class Size>
class CpuWarp : public ::testing::Test {};
using Sizes = ::testing::Types<constant<4>, constant<8>, constant<16>, constant<32>, constant<64>>;
TYPED_TEST_SUITE(CpuWarp, Sizes);

TYPED_TEST(CpuWarp, FillsAnyRangeLayoutAndAlignment) {
  constexpr int size = TypeParam::value;
  for (const bool by_point : {false, true}) {
    const auto layout = [by_point](u64 gap, u64 count, u32 dimensions) {
      return buffer_layout{by_point, gap + (by_point ? dimensions : count), dimensions};
    };
    check_fill<size>(tested::plain<>::view(), {0, 1024}, layout(0, 1024, 2), 0);
    check_fill<size>(tested::plain<>::view(), {12345, 701}, layout(0, 701, 3), 1);
    check_fill<size>(tested::plain<>::view(), {two_to_32 - 9, 9}, layout(2, 9, 7), 31);
    check_fill<size>(tested::natural<>::view(), {2040, 130}, layout(5, 130, 5), 6);
    check_fill<size>(tested::tiny<>::view(), {1, 7}, layout(0, 7, 3), 3);
    check_fill<size>(tested::single<>::view(), 2, layout(0, 2, 2), 1);
    check_fill<size>(tested::wide<>::view(), {two_to_32 - 2, 4}, layout(0, 4, 3), 1);
    check_fill<size>(tested::wide<>::view(), {~u64{0} - 99, 100}, layout(1, 100, 2), 0);
    for (const scramble kind : {scramble::shift, scramble::lms, scramble::owen}) {
      check_fill<size>(tested::large<>::scrambled(kind, 9).view(), {77, 150}, layout(0, 150, 2), 2);
    }
  }
}

TYPED_TEST(CpuWarp, FillsAnAlignedTile) {
  constexpr int size = TypeParam::value;
  check_aligned_tile<size>(tested::plain<>::view(), 0);
  check_aligned_tile<size>(tested::plain<>::view(), two_to_32 - detail::aligned_length<u32>(size));
  check_aligned_tile<size>(tested::natural<>::view(), 5 * 1024 - 3);
  check_aligned_tile<size>(tested::wide<>::view(), 0 - u64{detail::aligned_length<u64>(size)});
  for (const scramble kind : {scramble::shift, scramble::lms, scramble::owen}) {
    check_aligned_tile<size>(tested::large<>::scrambled(kind, 9).view(), 3 * 1024);
  }
}

TYPED_TEST(CpuWarp, VisitsEachPointOnceFromRegisters) {
  check_launches<form::automatic>(tested::plain<3, TypeParam::value>{});
  check_launches<form::registers<4>>(tested::natural<2, TypeParam::value>{});
}

TEST(ForEachPoint, VisitsEachPointOnceFromSharedMemory) {
  check_launches<form::shared>(tested::plain<21>{});
  check_launches<form::shared>(tested::natural<2>{});
}

TEST(ForEachPoint, RefillsSharedMemoryForALongRange) {
  for (const Launch launch : {Launch{1, 96}, Launch{2, 71}}) {
    check_points<form::shared>(tested::plain<2>{}, {two_to_32 - 20001, 20001}, launch);
    check_points<form::shared>(tested::wide<1>{}, {two_to_32 - 9000, 20001}, launch);
    check_points<form::shared>(tested::linear<2>{}, {33, 3000}, launch);
  }
}

TEST(ForEachPoint, VisitsEachPointOnceWhenABodyStartsToConvertLate) {
  using Table = tested::plain<2, 4>;
  for (u64 start = 0; start < 140; ++start) {
    std::vector<int> visits(300);
    run_on_cpu(1, 4, [&] {
      for_each_point<Table, form::registers<8, 2>>(visits.size(), [&](auto point) {
        const u64 position = point.position();
        const bool right =
            position < start ? point.word(1) == defined_word(Table::view(), position, 1)
                             : point.template uniform<double>(1) == defined_word(Table::view(), position, 1) * 0x1p-32;
        visits.at(position) += right ? 1 : 2;
      });
    });
    ASSERT_EQ(std::ranges::count(visits, 1), visits.size()) << start;
  }
}

template <class Table>
void check_forms(const Table& table) {
  check_launches<form::registers<2>>(table);
  check_launches<form::shared>(table);
}

TEST(ForEachPoint, TakesTablesOfAnyWidthAndLength) {
  check_forms(tested::wide<3, 8>{});
  check_forms(tested::tiny<3, 32>{});
  check_points<form::automatic>(tested::single<>{}, 2, {2, 64});
  check_points<form::shared>(tested::single<>{}, 2, {2, 64});
}

TEST(ForEachPoint, TakesScrambledTables) {
  check_forms(tested::linear<5, 8>{});
  check_forms(tested::large<3, 8>::scrambled<scramble::lms>(11));
  for (const scramble kind : {scramble::shift, scramble::lms, scramble::owen}) {
    check_forms(tested::plain<2, 8>::scrambled(kind, 11));
  }
}

TEST(ForEachPoint, TakesDimensionsBeyondTheHeader) {
  check_points<form::shared>(tested::large<101, 4>{}, {3, 900}, {2, 200});
  check_points<form::registers<2>>(tested::large<66, 4>{}, {3, 200}, {2, 8});
  check_points<form::direct>(tested::large<101, 4>{}, {3, 200}, {2, 7});
}

/// Checks that each position comes once, though the threads for which `leaves` holds return before the call.
template <class Form, class Table, class Leaves>
void check_early_return(const Table& table, range points, Launch launch, Leaves leaves) {
  std::vector<int> visits(points.count);
  run_on_cpu(launch.blocks, launch.block_size, [&] {
    using detail::thread_grid;
    if (leaves(thread_grid::block() * thread_grid::block_size() + thread_grid::thread())) return;
    for_each_point<Form>(table, points, [&](auto point) {
      const bool right = point.word(1) == defined_word(table.view(), point.position(), 1);
      visits.at(point.position() - points.first) += right ? 1 : 2;
    });
  });
  EXPECT_EQ(std::ranges::count(visits, 1), points.count) << points.count << " points from " << points.first;
}

template <class Form, class Table>
void check_early_returns(const Table& table) {
  for (const range points : {range{0, 100}, range{1, 128}, range{45, 3}}) {
    // The usual guard, in a grid with blocks to spare.
    check_early_return<Form>(table, points, {5, 64}, [&](u64 i) { return i >= points.count; });
  }
  check_early_return<Form>(table, {7, 1000}, {2, 64}, [](u64 i) { return i >= 70; });
  check_early_return<Form>(table, {7, 1000}, {3, 50}, [](u64 i) { return i % 7 != 3; });
  check_early_return<Form>(table, {7, 100}, {2, 3}, [](u64 i) { return i % 3 == 0; });
}

TEST(ForEachPoint, VisitsEachPointOnceAfterAnEarlyReturn) {
  check_early_returns<form::automatic>(tested::plain<3>{});
  check_early_returns<form::shared>(tested::plain<21>{});
  check_early_returns<form::direct>(tested::plain<3>{});
  check_early_returns<form::shared>(tested::large<3, 8>::scrambled<scramble::lms>(11));
}

TEST(ForEachPoint, RefusesARangePastTheEndBeforeAnyCall) {
  int calls = 0;
  EXPECT_EQ(error_of([&] {
              for_each_point<tested::tiny<>>({4, 5}, [&](auto) { ++calls; });
            }),
            "5 points from position 4 go past the table's last position, 7");
  EXPECT_EQ(calls, 0);
}

TEST(Integrate, EveryLaunchGivesTheBitsOfOneThread) {
  using Table = tested::plain<3>;
  const auto body = [](auto point) {
    return std::ldexp(point.uniform(0) - 0.5, static_cast<int>(point.word(2) >> 25));
  };
  const detail::integration_job job{{5, 1500}, 3, 42};
  const replicate_sums expected = cpu::integrate_part<Table>(job.points, job.replicates, job.seed, body);
  for (const Launch launch : {Launch{1, 1}, Launch{2, 71}, Launch{4, 64}, Launch{11, 32}}) {
    replicate_sums sums(job.replicates);
    run_on_cpu(launch.blocks, launch.block_size, [&] {
      detail::sum_share_of_grid<detail::integration_of<Table>>(Table{}, job, detail::totals_of(sums), body);
    });
    detail::set_counts(sums, job.points.count);
    for (int r = 0; r < job.replicates; ++r) EXPECT_EQ(sums.mean(r), expected.mean(r)) << launch.block_size;
  }
}

TEST(Stage, SharedCopyGivesTheSameWords) {
  using Large = tested::large<50>;
  std::vector<u32> shared(Large::shared_bytes / sizeof(u32));
  auto* bytes = reinterpret_cast<unsigned char*>(shared.data());
  run_on_cpu(1, 7, [&] { Large::copy_to_shared({}, bytes); });
  const auto staged = Large::attach({}, bytes);
  for (u32 d = 0; d < 50; ++d) EXPECT_EQ(staged.word(0xaaaaaaaa, d), Large::word(0xaaaaaaaa, d));
  EXPECT_EQ(staged.words, shared.data());
}

TEST(Stage, TablesThatFoundNoRoomReadGlobalMemory) {
  using Large = tested::large<50>;
  const auto table = Large::attach({}, nullptr, false);
  const auto floats = normals<float>::attach({}, nullptr, false);
  const auto doubles = normals<double>::attach({}, nullptr, false);
  for (u32 d = 0; d < 50; ++d) {
    const u32 word = table.word(0xaaaaaaaa, d);
    EXPECT_EQ(word, Large::word(0xaaaaaaaa, d));
    EXPECT_EQ(floats.of(table, word), Large::normal<float>(0xaaaaaaaa, d));
    EXPECT_EQ(doubles.of(table, word), Large::normal<double>(0xaaaaaaaa, d));
  }
}

TEST(FillShape, RefusesWhatCannotBeWritten) {
  const auto refusal = [](range points, buffer_layout layout) {
    return error_of([&] { detail::checked_shape(tested::wide<>{}, points, layout, 8); });
  };
  EXPECT_CONTAINS(refusal({~u64{0}, 2}, {}), "go past the table's last position");
  EXPECT_CONTAINS(refusal(u64{1} << 62, {}), "overflows");
  EXPECT_CONTAINS(refusal(3, point_major(u64{1} << 63)), "overflows");
  EXPECT_EQ(refusal(10, dimension_major(9)), "a stride of 9 is shorter than a row, of 10 elements");
  EXPECT_EQ(refusal(10, point_major().leading(4)), "cannot fill 4 dimensions: the table has 3");
}

}  // namespace
}  // namespace warptab::testing
