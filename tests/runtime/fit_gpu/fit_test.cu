// Fitted tables and the default normal give a GPU the CPU's bits, even under --use_fast_math.
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <warptab/detail/sobol/normal_table.hpp>
#include <warptab/launch.cuh>

#include "both_ends.cuh"
#include "nested_both_ends.cuh"
#include "one_piece.cuh"
#include "packed_double.cuh"
#include "packed_float.cuh"
#include "support/gpu.cuh"
#include "surface.cuh"
#include "through_zero.cuh"

namespace warptab::testing {
namespace {

using FitGpu = GpuTest;
constexpr u32 count = 1 << 14;

template <class Real>
void expect_same_bits(const std::vector<Real>& found, const std::vector<Real>& wanted) {
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    ASSERT_EQ(std::memcmp(&found[i], &wanted[i], sizeof(Real)), 0) << i << ": " << found[i] << " for " << wanted[i];
  }
}

/// The second input, where there is one, is the next point's first.
template <class Table, class Real>
WARPTAB_HOST_DEVICE Real look_up(const Table& table, const Real* x) {
  return table.at(0, x)[0];
}

template <class Table, class Real>
__global__ void look_up_all(tables<Table> held, const Real* x, Real* staged, Real* direct) {
  auto [table] = held.stage();
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  staged[i] = look_up(table, x + i);
  direct[i] = look_up(Table{}, x + i);
}

template <class Table>
void expect_same_as_cpu() {
  using Real = typename Table::real;
  using limits = std::numeric_limits<Real>;
  const Real low = Table::low(0);
  const Real high = Table::high(0);
  std::vector<Real> x = {low, high, 0, -limits::denorm_min(), limits::infinity(), -limits::max(), limits::quiet_NaN()};
  std::mt19937 random(1);
  while (x.size() <= count) {
    const Real reach = (high - low) * std::uniform_real_distribution<Real>(-0.05, 1)(random);
    const Real near = std::ldexp(reach, -static_cast<int>(random() % 40));
    x.insert(x.end(), {low + reach, low + near, high - near, -near});
  }
  std::vector<Real> wanted;
  for (u32 i = 0; i < count; ++i) wanted.push_back(look_up(Table{}, &x[i]));

  const DeviceArray<Real> inputs(x);
  const DeviceArray<Real> staged(count);
  const DeviceArray<Real> direct(count);
  launch(look_up_all<Table, Real>, {count / 256, 256}, inputs.data(), staged.data(), direct.data());
  expect_same_bits(staged.read(), wanted);
  expect_same_bits(direct.read(), wanted);
}

TEST_F(FitGpu, PackedFloats) { expect_same_as_cpu<fitted::packed_float>(); }
TEST_F(FitGpu, PackedDoubles) { expect_same_as_cpu<fitted::packed_double>(); }
TEST_F(FitGpu, BinadesFromBothEnds) { expect_same_as_cpu<fitted::both_ends>(); }
TEST_F(FitGpu, NestedDoublesFromBothEnds) { expect_same_as_cpu<fitted::nested_both_ends>(); }
TEST_F(FitGpu, OnePiece) { expect_same_as_cpu<fitted::one_piece>(); }
TEST_F(FitGpu, AdaptiveKnotsThroughZero) { expect_same_as_cpu<fitted::through_zero>(); }
TEST_F(FitGpu, TwoVariables) { expect_same_as_cpu<fitted::surface>(); }

template <class Real, class Word>
__global__ void normals(const Word* words, Real* staged, Real* direct) {
  using Records = detail::staged_normal_records<Real, 6>;
  alignas(16) __shared__ unsigned char shared[Records::shared_bytes];
  const Records records = Records::stage(shared, threadIdx.x, blockDim.x);
  __syncthreads();
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  staged[i] = detail::table_normal<Real>(words[i], 8 * sizeof(Word), records);
  direct[i] = detail::table_normal<Real>(words[i], 8 * sizeof(Word));
}

template <class Real, class Word>
void expect_same_normals() {
  constexpr int bits = 8 * sizeof(Word);
  std::mt19937_64 random(2);
  std::vector<Word> words;
  std::vector<Real> wanted;
  for (u32 i = 0; i < count; ++i) {
    const Word word = static_cast<Word>(random()) >> random() % bits;
    words.push_back(i % 2 == 0 ? word : ~word);
    wanted.push_back(detail::table_normal<Real>(words.back(), bits));
  }
  const DeviceArray<Word> inputs(words);
  const DeviceArray<Real> staged(count);
  const DeviceArray<Real> direct(count);
  normals<<<count / 256, 256>>>(inputs.data(), staged.data(), direct.data());
  expect_same_bits(staged.read(), wanted);
  expect_same_bits(direct.read(), wanted);
}

TEST_F(FitGpu, DefaultNormal) {
  expect_same_normals<float, u32>();
  expect_same_normals<float, u64>();
  expect_same_normals<double, u32>();
  expect_same_normals<double, u64>();
}

}  // namespace
}  // namespace warptab::testing
