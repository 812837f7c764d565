#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <vector>
#include <warptab/detail/sobol/normal_table.hpp>

namespace warptab::detail {
namespace {

template <class Real>
class TableNormal : public ::testing::Test {};
using Reals = ::testing::Types<float, double>;
TYPED_TEST_SUITE(TableNormal, Reals);

template <class Real>
constexpr double stated_error = is_same<Real, float> ? 3e-7 : 7e-16;

template <class Real>
Real normal_of(u64 word, int bits) {
  return table_normal<Real>(word << (64 - bits), bits);
}

/// The error of z over max(1, |z|), by one step of Newton's method on the C library's erfc.
double scaled_error(long double z, u64 lower_word, int bits) {
  const long double tail = std::ldexp(lower_word + 0.5L, -bits);
  const long double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi_v<long double>);
  return static_cast<double>(std::abs(std::erfc(-z / std::sqrt(2.0L)) / 2 - tail) / density / std::max(1.0L, -z));
}

/// Words of the lower half: the least, some of every size, and those on both sides of every knot.
std::vector<u64> telling_words(int bits) {
  std::vector<u64> words;
  std::mt19937_64 random(bits);
  for (int size = 1; size < bits; ++size) {
    for (int i = 0; i < 100; ++i) words.push_back(random() >> (64 - size));
    for (u64 piece = 16; piece <= 32; ++piece) {
      const u64 knot = size >= 5 ? piece << (size - 5) : piece >> (5 - size);
      // Neighbouring floats and doubles lie many words apart.
      for (const int digits : {24, 53, 64}) {
        for (int step = -3; step <= 3; ++step) words.push_back(knot + step * (u64{1} << std::max(size - digits, 0)));
      }
    }
  }
  words.push_back(0);
  std::erase_if(words, [&](u64 word) { return word >> (bits - 1) != 0; });
  std::ranges::sort(words);
  return words;
}

TYPED_TEST(TableNormal, IsAccurateMonotoneAndOddAtEveryWidth) {
  for (const int bits : {1, 2, 8, 24, 30, 31, 32, 33, 52, 53, 63, 64}) {
    TypeParam previous = -10;
    for (const u64 word : telling_words(bits)) {
      const auto z = normal_of<TypeParam>(word, bits);
      ASSERT_LE(scaled_error(z, word, bits), stated_error<TypeParam>) << word << " of " << bits << " bits";
      ASSERT_TRUE(previous <= z && z <= 0) << word << " of " << bits << " bits";
      ASSERT_EQ(normal_of<TypeParam>(~word, bits), -z) << word << " of " << bits << " bits";
      previous = z;
    }
  }
}

TYPED_TEST(TableNormal, DoesNotDependOnTheTypeThatHoldsTheWord) {
  for (const int bits : {20, 32}) {
    for (const u64 word : telling_words(bits)) {
      ASSERT_EQ(table_normal<TypeParam>(static_cast<u32>(word << (32 - bits)), bits), normal_of<TypeParam>(word, bits));
    }
  }
}

TYPED_TEST(TableNormal, StagedCopiesGiveTheSameBits) {
  using Staged = staged_normal_records<TypeParam>;
  std::vector<normal_chunk> shared(Staged::shared_bytes / 16);
  std::vector<Staged> threads;
  for (u32 thread = 0; thread < 12; ++thread) {
    threads.push_back(Staged::stage(reinterpret_cast<unsigned char*>(shared.data()), thread, 12));
  }
  for (const u64 word : telling_words(64)) {
    const auto narrow = static_cast<u32>(word >> 32);
    ASSERT_EQ(table_normal<TypeParam>(word, 64, threads[word % 12]), table_normal<TypeParam>(word, 64));
    ASSERT_EQ(table_normal<TypeParam>(narrow, 32, threads[word % 12]), table_normal<TypeParam>(narrow, 32));
  }
}

// Takes a minute, so run it after refitting: --gtest_also_run_disabled_tests.
TYPED_TEST(TableNormal, DISABLED_NeverFallsOverAll32BitWords) {
  TypeParam previous = -10;
  for (u64 word = 0; word >> 32 == 0; ++word) {
    const auto z = table_normal<TypeParam>(static_cast<u32>(word), 32);
    if (!(previous <= z)) FAIL() << word;
    previous = z;
  }
}

}  // namespace
}  // namespace warptab::detail
