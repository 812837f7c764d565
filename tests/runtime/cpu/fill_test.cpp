// CPU fills against the accessors, which compute each coordinate alone.
#include <pthread.h>

#include <random>
#include <stdexcept>
#include <vector>

#include "support.hpp"

namespace warptab::testing {
namespace {

/// Random matrices: a fill may rely on nothing but linearity.
template <class Word>
struct RandomTable {
  RandomTable(u32 dimensions, int columns, int bits) : words(dimensions * (columns + 1)) {
    std::mt19937_64 random(dimensions);
    for (Word& word : words) word = random() >> (64 - bits);
    detail::convention rules{bits, detail::order::gray, 0, ~u64{0} >> (64 - columns)};
    view = {{words.data() + dimensions, 1, dimensions, dimensions, columns, words.data(), rules}};
  }

  Fenced<Word> words;
  sobol_view<Word> view;
};

/// Fills a buffer that starts `skew` elements off its alignment, and checks every `step`th point and all the gaps.
template <class T, class Fill, class Expected>
void check_buffer(u32 dimensions, range points, buffer_layout layout, Fill fill, Expected expected, u64 step) {
  const u64 skew = 16 + (points.first + points.count) % 16;
  const u64 rows = layout.point_major ? points.count : dimensions;
  const u64 length = layout.point_major ? dimensions : points.count;
  const u64 stride = layout.stride != 0 ? layout.stride : length;
  const T untouched = 77;
  std::vector<T> buffer(skew + rows * stride + 16, untouched);
  fill(buffer.data() + skew);
  for (u64 i = 0; i < buffer.size(); ++i) {
    const u64 row = (i - skew) / stride, column = (i - skew) % stride;
    const u64 point = layout.point_major ? row : column, d = layout.point_major ? column : row;
    const bool inside = i >= skew && row < rows && column < length;
    if (inside && point % step != 0 && point + 1 != points.count) continue;
    const T wanted = inside ? expected(points.first + point, d) : untouched;
    if (bits_of(buffer[i]) == bits_of(wanted)) continue;
    FAIL() << "element " << i << " is " << buffer[i] << ", not " << wanted << ": point " << point << " of "
           << points.count << " from " << points.first << ", dimension " << d << " of " << dimensions << ", stride "
           << layout.stride << (layout.point_major ? ", point-major" : "");
  }
}

/// The bytes of a new thread's stack that `call` writes to, beyond those that an idle thread does.
std::size_t stack_used_by(void* (*call)(void*)) {
  const auto depth = [](void* (*run)(void*)) {
    const Fenced<char> stack(4 << 20);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack.data(), stack.size());
    pthread_t thread;
    if (pthread_create(&thread, &attributes, run, nullptr) != 0) throw std::runtime_error("no thread");
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    return stack.end() - std::ranges::find_if(stack, [](char byte) { return byte != 0; });
  };
  return depth(call) - depth([](void* nothing) { return nothing; });
}

class CpuFill : public EveryTarget {
 protected:
  template <class T, class Table>
  static void check_words(const Table& table, range points, buffer_layout layout, unsigned threads = 1, u64 step = 1) {
    check_buffer<T>(
        layout.dimensions != 0 ? layout.dimensions : table.dimensions(), points, layout,
        [&](T* out) { cpu::fill(table, out, points, layout, on_threads(threads)); },
        [&](u64 position, u64 d) { return table.word(position, d); }, step);
  }

  template <class Real, class Table>
  static void check_reals(const Table& table, range points, buffer_layout layout) {
    check_buffer<Real>(
        table.dimensions(), points, layout,
        [&](Real* out) { cpu::fill_uniform(table, out, points, layout, on_threads(1)); },
        [&](u64 position, u64 d) { return table.template uniform<Real>(position, d); }, 1);
    check_buffer<Real>(
        table.dimensions(), points, layout,
        [&](Real* out) { cpu::fill_normal(table, out, points, layout, on_threads(1)); },
        [&](u64 position, u64 d) { return table.template normal<Real>(position, d); }, 1);
  }

  template <class Word>
  static void check_every_type(const sobol_view<Word>& table, range points = {5, 700}) {
    for (const buffer_layout layout : {dimension_major(), point_major()}) {
      if (table.rules().bits <= 32) check_words<u32>(table, points, layout);
      check_words<u64>(table, points, layout);
      check_reals<float>(table, points, layout);
      check_reals<double>(table, points, layout);
    }
  }

  template <class Check>
  static void for_every_width(Check check) {
    for (const int bits : {12, 30, 32}) check(RandomTable<u32>(3, 12, bits).view);
    for (const int bits : {32, 52, 64}) check(RandomTable<u64>(3, 12, bits).view);
  }
};

TEST_P(CpuFill, EveryShapeMatchesTheAccessors) {
  for (const u32 dimensions : {1, 2, 3, 7, 15, 16, 17, 32, 101}) {
    RandomTable<u32> table(dimensions, 32, 32);
    for (const detail::order sequence : {detail::order::gray, detail::order::natural}) {
      table.view.convention.order = sequence;
      for (const range points :
           {range(1), range(3, 15), range(16, 16), range(1021, 37), range(77, 5000 / dimensions)}) {
        for (const buffer_layout layout :
             {dimension_major(), point_major(), dimension_major(points.count + 3), point_major(dimensions + 1)}) {
          check_words<u32>(table.view, points, layout);
        }
      }
    }
  }
}

TEST_P(CpuFill, RandomShapesMatchTheAccessors) {
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    const u32 dimensions = 1 + random() % (round % 10 == 0 ? 600 : 40);
    RandomTable<u32> table(dimensions, 20, 30);
    table.view.convention.order = static_cast<detail::order>(random() % 2);
    table.view.chosen = {static_cast<scramble>(random() % 4), 5};
    if (random() % 2 == 0) {
      table.view.dimension_stride = 20;
      table.view.column_stride = 1;
    }
    const range points(random() % 500000, 1 + random() % (1 + (64 << random() % 10) / dimensions));
    const buffer_layout layouts[] = {point_major(), point_major(dimensions + 5), dimension_major(points.count + 1)};
    check_words<u32>(table.view, points, layouts[round % 3], 1, table.view.chosen.kind == scramble::lms ? 7 : 1);
  }
}

TEST_P(CpuFill, WideTablesAreFilledInStrips) {
  check_words<u32>(RandomTable<u32>(2500, 32, 32).view, {1000, 41}, point_major());
  check_words<u64>(RandomTable<u64>(700, 64, 64).view, {(u64{1} << 63) - 9, 20}, point_major());
  check_words<u64>(RandomTable<u32>(700, 32, 32).view, {3, 20}, point_major(705).leading(699));
}

TEST_P(CpuFill, ReachesTheLastIndexOfAnyTable) {
  for (const int columns : {1, 3, 30, 33, 64}) {
    RandomTable<u64> table(5, columns, 64);
    table.view.convention.first_index = 1;
    const u64 positions = table.view.rules().last_index, count = std::min<u64>(positions, 600);
    check_words<u64>(table.view, {positions - count, count}, dimension_major());
    check_words<u64>(table.view, {positions - count, count}, point_major());
  }
}

TEST_P(CpuFill, EveryNormalMethodMatchesAtEveryWidth) {
  for_every_width([](auto table) {
    for (const detail::normal_method method :
         {detail::normal_method::table, detail::normal_method::curand, detail::normal_method::acklam}) {
      table.convention.normal = method;
      check_every_type(table);
    }
  });
}

TEST_P(CpuFill, EveryScrambleMatchesAtEveryWidth) {
  for_every_width([](auto table) {
    table.convention.first_dimension = 4;
    for (const scramble kind : {scramble::shift, scramble::lms, scramble::owen}) {
      table.chosen = {kind, 2027};
      check_every_type(table, {5, 150});
      check_words<u64>(table.scrambled(kind, 9), {5, 150}, point_major());
    }
  });
}

TEST_P(CpuFill, EveryMappingStepMatchesAtEveryWidth) {
  using enum detail::mapping::operation;
  const detail::mapping mappings[] = {
      {3, {{to_float}, {multiply_add, 0, 0x1p-64, 0x1p-33}, {minimum, 0, 0x1p-12}}},
      {5, {{to_double}, {add, 0, 0.5}, {divide, 0, 3e19}, {to_float}, {maximum, 0, 0x1p-40}}},
      {6, {{shift_right, 2}, {bit_and, 0xfffffff0}, {bit_or, 3}, {add_integer, 1}, {to_float}, {multiply, 0, 0x1p-32}}},
  };
  for_every_width([&](auto table) {
    for (const detail::mapping& steps : mappings) {
      table.convention.to_float = table.convention.to_double = steps;
      check_every_type(table, {0, 300});
    }
  });
}

/// Each column has one bit, so the points are the tails' words, and those on which rounding twice would show.
TEST_P(CpuFill, ExtremeWordsMatch) {
  const u64 directions[] = {1, u64{1} << 63, u64{1} << 39, u64{1} << 40, u64{1} << 10, u64{1} << 32, ~u64{0}};
  sobol_view<u64> table{{directions, 7, 1, 1, 7, nullptr, {64, detail::order::natural, 0, 127}}};
  table.convention.to_float = {
      2, {{detail::mapping::operation::to_float}, {detail::mapping::operation::multiply, 0, 0x1p-64}}};
  for (const detail::normal_method method :
       {detail::normal_method::table, detail::normal_method::curand, detail::normal_method::acklam}) {
    table.convention.normal = method;
    check_every_type(table, 128);
  }
}

TEST_P(CpuFill, ThreadsChangeNothing) {
  const RandomTable<u32> few(3, 32, 32), many(1500, 32, 32);
  for (const buffer_layout layout : {dimension_major(), point_major()}) {
    check_words<u32>(few.view, {11, 140001}, layout, 3, 7);
    check_words<u32>(many.view, {11, 301}, layout, 0, 7);
  }
}

TEST_P(CpuFill, ALargeBufferIsWrittenAroundTheCache) {
  const RandomTable<u32> table(3, 32, 32);
  check_words<u64>(table.view, {1, 1400001}, point_major(), 2, 101);
  check_words<u64>(RandomTable<u32>(1501, 32, 32).view, {1, 2801}, point_major(), 1, 101);
  const range points(1, 2800001);
  check_buffer<float>(
      3, points, {}, [&](float* out) { cpu::fill_normal(table.view, out, points, {}, on_threads(1)); },
      [&](u64 position, u64 d) { return table.view.normal<float>(position, d); }, 101);
}

TEST_P(CpuFill, TheTablesOutputChoosesWhatFillWrites) {
  RandomTable<u32> table(1, 32, 32);
  float value = 0;
  cpu::fill(table.view, &value, {9, 1}, {}, on_threads(1));
  EXPECT_EQ(value, table.view.uniform<float>(9, 0));
  table.view.convention.output = detail::output::normal_double;
  cpu::fill(table.view, &value, {9, 1}, {}, on_threads(1));
  EXPECT_EQ(value, table.view.normal<float>(9, 0));
}

TEST_P(CpuFill, TakesUnder100KilobytesOfStack) {
  static constexpr auto deepest_fill = [](void* /*unused*/) -> void* {
    RandomTable<u32> table(3, 32, 32);
    table.view.chosen = {scramble::owen, 1};
    std::vector<double> values(4000);
    cpu::fill_normal(table.view, values.data(), 1000, point_major(4), on_threads(1));
    return nullptr;
  };
  EXPECT_LT(stack_used_by(deepest_fill), 100000U);
}

INSTANTIATE_TEST_SUITE_P(On, CpuFill, targets, target_name);

TEST(CpuFillErrors, ComeBeforeAnythingIsWritten) {
  const RandomTable<u64> table(2, 10, 40);
  std::vector<u64> buffer(64, 77);
  const auto refusal = [&](auto* out, range points, buffer_layout layout = {}) {
    return error_of([&] { cpu::fill(table.view, out, points, layout); });
  };
  EXPECT_CONTAINS(refusal(buffer.data(), {1020, 5}), "past the table's last position, 1023");
  EXPECT_CONTAINS(refusal(buffer.data(), {2, ~u64{0}}), "past the table's last position");
  EXPECT_CONTAINS(refusal(buffer.data(), 4, dimension_major(3)), "shorter than a row");
  EXPECT_CONTAINS(refusal(buffer.data(), 4, point_major(u64{1} << 62)), "overflows");
  EXPECT_CONTAINS(refusal(buffer.data(), 4, point_major().leading(3)), "the table has 2");
  EXPECT_CONTAINS(refusal(reinterpret_cast<u32*>(buffer.data()), 4), "40 bits");
  EXPECT_CONTAINS(refusal(static_cast<u64*>(nullptr), 4), "null");
  EXPECT_EQ(refusal(static_cast<u64*>(nullptr), 0), "no error");
  EXPECT_EQ(buffer, std::vector<u64>(64, 77));
}

TEST(CpuFillErrors, ATargetThatTheProcessorLacksIsRefused) {
  const cpu::target absent = cpu::supports(cpu::target::neon) ? cpu::target::avx2 : cpu::target::neon;
  u32 word = 0;
  EXPECT_CONTAINS(error_of([&] {
                    cpu::fill(RandomTable<u32>(1, 4, 32).view, &word, 1, {}, {1, absent});
                  }),
                  "cannot run");
}

}  // namespace
}  // namespace warptab::testing
