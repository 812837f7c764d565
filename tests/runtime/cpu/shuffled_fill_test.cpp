#include <gtest/gtest.h>

#include <array>
#include <vector>
#include <warptab/cpu.hpp>

namespace warptab::testing {
namespace {

TEST(ShuffledFill, GivesTheAccessorsValuesInEitherLayout) {
  constexpr u32 dimensions = 3;
  std::array<u32, dimensions * 32> directions{};
  for (u32 i = 0; i < directions.size(); ++i) directions[i] = (i * 0x9e3779b9U | 1) << (31 - i % 32);
  const std::array<u32, dimensions> seeds = {11, 22, 33};
  const detail::convention rules{
      .bits = 32, .order = detail::order::natural, .last_index = UINT32_MAX, .shuffled = true, .shuffle_seed = 44};
  const sobol_view<u32> table{{directions.data(), 32, 1, dimensions, 32, seeds.data(), rules}};

  const range points(1000, 50);
  std::vector<u32> words(points.count * dimensions);
  std::vector<double> normals(words.size());
  cpu::fill(table, words.data(), points, {.point_major = true});
  cpu::fill_normal(table, normals.data(), points, {.point_major = false});
  for (u64 i = 0; i < words.size(); ++i) {
    EXPECT_EQ(words[i], table.word(points.first + i / dimensions, i % dimensions));
    EXPECT_EQ(normals[i], table.normal<double>(points.first + i % points.count, i / points.count));
  }
}

}  // namespace
}  // namespace warptab::testing
