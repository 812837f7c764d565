// Fills and kernels on a real GPU, against cuRAND, published words and the host.
#include <curand.h>

#include <algorithm>
#include <warptab/launch.cuh>

#include "flags/values.hpp"
#include "rounded.cuh"
#include "support/gpu.cuh"

namespace warptab::testing {
namespace {

using All = tested::all<>;
using Word64 = unsigned long long;
constexpr u64 two_to_32 = u64{1} << 32;

template <class T>
std::size_t first_difference(const std::vector<T>& a, const std::vector<T>& b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

#define EXPECT_SAME(actual, expected) EXPECT_EQ(first_difference(actual, expected), (expected).size())

template <class Call>
status refusal(Call call) {
  try {
    call();
  } catch (const error& refused) {
    return refused.code();
  }
  return status::ok;
}

TEST(JoeKuo, EqualsCurandsDirectionVectors) {
  curandDirectionVectors32_t* theirs = nullptr;
  ASSERT_EQ(curandGetDirectionVectors32(&theirs, CURAND_DIRECTION_VECTORS_32_JOEKUO6), CURAND_STATUS_SUCCESS);
  for (u32 i = 0; i < 20000 * 32; ++i) ASSERT_EQ(All::direction(i / 32, i % 32), theirs[i / 32][i % 32]) << i;
  EXPECT_EQ(All::word(1000, 40), 0xe9c00000u);
  EXPECT_EQ(All::word(1000, 1111), 0x4cc00000u);
  EXPECT_EQ(All::word(1000, 21200), 0x15400000u);
  EXPECT_EQ(refusal([] { All::word(1000, 21201); }), status::out_of_range);
}

TEST(ForEachPoint, IsAPlainLoopOnTheHost) {
  u64 next = two_to_32 - 300;
  for_each_point<tested::all<200>>({next, 300}, [&](auto point) {
    EXPECT_EQ(point.position(), next);
    EXPECT_EQ(point.word(199), All::word(next++, 199));
  });
  EXPECT_EQ(next, two_to_32);
}

std::vector<u64> host_values(Variant* variant) {
  std::vector<u64> values(value_inputs * value_kinds);
  variant(values.data());
  return values;
}

TEST(Flags, ContractionOnTheHostChangesNoBit) {
#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
  if (!__builtin_cpu_supports("fma")) GTEST_SKIP() << "this processor has no fused multiply-add";
#endif
  const std::vector<u64> expected = host_values(host_strict);
  EXPECT_SAME(host_values(host_contracted), expected);
}

TEST(Fill, RefusesBadArgumentsWithOrWithoutAGpu) {
  u32 host[8] = {};
  EXPECT_EQ(refusal([] { fill(All{}, static_cast<u32*>(nullptr), 1); }), status::invalid_argument);
  EXPECT_EQ(refusal([&] { fill(All{}, host, {two_to_32 - 1, 2}); }), status::out_of_range);
  EXPECT_EQ(refusal([&] { fill(tested::curand64<>{}, host, 1); }), status::invalid_argument);
  if (!reads_pageable_memory()) {
    EXPECT_EQ(refusal([&] { fill(tested::curand32<>{}, host, 1); }),
              has_gpu() ? status::invalid_argument : status::no_device);
  }
  EXPECT_EQ(std::count(host, host + 8, 0u), 8);
}

using OnGpu = GpuTest;

TEST_F(OnGpu, NoFlagChangesABit) {
  const std::vector<u64> expected = host_values(host_strict);
  for (Variant* variant : {device_default, device_unfused, device_fast}) {
    const DeviceArray<u64> values(expected.size());
    variant(values.data());
    EXPECT_SAME(values.read(), expected) << "modulo " << value_kinds << ", the place tells the kind of value";
  }
}

/// `draw` is one of cuRAND's functions, and `own` the fill that must give its bits.
template <class T, class Draw, class Own>
void check_against_curand(curandRngType_t kind, u32 dimensions, range points, Draw draw, Own own) {
  const DeviceArray<T> theirs(dimensions * points.count), ours(dimensions * points.count);
  curandGenerator_t generator = nullptr;
  ASSERT_EQ(curandCreateGenerator(&generator, kind), CURAND_STATUS_SUCCESS);
  curandSetQuasiRandomGeneratorDimensions(generator, dimensions);
  curandSetGeneratorOffset(generator, points.first);
  EXPECT_EQ(draw(generator, theirs.data(), dimensions * points.count), CURAND_STATUS_SUCCESS);
  own(ours.data(), points, dimension_major().leading(dimensions));
  const std::vector<T> expected = theirs.read();
  EXPECT_SAME(ours.read(), expected);
  curandDestroyGenerator(generator);
}

template <class Table>
auto filler(Table table) {
  return [table](auto* buffer, range points, buffer_layout layout) { fill(table, buffer, points, nullptr, layout); };
}

TEST_F(OnGpu, FillEqualsCurand) {
  constexpr curandRngType_t narrow = CURAND_RNG_QUASI_SOBOL32, wide = CURAND_RNG_QUASI_SOBOL64;
  check_against_curand<u32>(narrow, 20000, {999, 37}, curandGenerate, filler(All{}));
  check_against_curand<u32>(narrow, 3, {0, 1 << 19}, curandGenerate, filler(All{}));
  check_against_curand<u32>(narrow, 5000, {1024, 512}, curandGenerate, filler(All{}));
  check_against_curand<float>(narrow, 7, {512, 11 * 512}, curandGenerateUniform, filler(tested::curand32<>{}));
  check_against_curand<Word64>(wide, 3, {two_to_32 - 256, 768}, curandGenerateLongLong, filler(tested::curand64<>{}));
  check_against_curand<float>(narrow, 7, {5, 3001}, curandGenerateUniform, filler(tested::curand32<>{}));
  check_against_curand<double>(narrow, 7, {5, 3001}, curandGenerateUniformDouble, filler(tested::curand32<>{}));
  check_against_curand<Word64>(wide, 3, {two_to_32 - 1000, 3001}, curandGenerateLongLong, filler(tested::curand64<>{}));
  check_against_curand<float>(
      narrow, 7, {0, 3002},
      [](auto generator, float* to, u64 size) { return curandGenerateNormal(generator, to, size, 0, 1); },
      [](float* to, range points, buffer_layout) { fill_normal(tested::curand32<>{}, to, points); });
}

TEST_F(OnGpu, FillGivesThePublishedWords) {
  const DeviceArray<Word64> wide(12);
  fill(tested::curand64<>{}, wide.data(), {two_to_32 - 2, 4}, nullptr, point_major());
  const std::vector<Word64> words = wide.read();
  EXPECT_EQ(words[6], 0x0000000180000000u);
  EXPECT_EQ(words[7], 0x7fffffff80000000u);
  EXPECT_EQ(words[8], 0xad80d55580000000u);

  const DeviceArray<u32> point(21201);
  fill(All{}, point.data(), {1000, 1});
  EXPECT_EQ(point.read().back(), 0x15400000u);
  fill(All{}, point.data(), {two_to_32 - 1, 1}, nullptr, point_major());
  EXPECT_EQ(point.read()[2], 0xc5005555u);
}

TEST_F(OnGpu, FillRoundsIndexZeroAloneUnderFirstPoint) {
  const double tail = 0x1p-32;
  const DeviceArray<double> values(4);
  fill(tested::rounded<>{}, values.data(), 2);
  EXPECT_EQ(values.read(), (std::vector{0.5, tail, 0.25, 0.75 + tail}));
  fill(tested::rounded<>{}, values.data(), 2, nullptr, point_major());
  EXPECT_EQ(values.read(), (std::vector{0.5, 0.25, tail, 0.75 + tail}));
  fill(tested::rounded<>{}, values.data(), {1, 1});
  EXPECT_EQ(values.read()[1], 0.75 + tail);
}

/// Checks both layouts from `skew` elements into a buffer, with gaps that must stay as they were.
template <class T, bool Normal = false, class Table>
void check_against_host(const Table& table, range points, u32 skew = 1) {
  const u32 dimensions = table.dimensions();
  const auto view = table.view();
  for (const buffer_layout layout : {dimension_major(points.count + 3), dimension_major(points.count + 4),
                                     point_major(), point_major(dimensions + 2)}) {
    const u64 stride = layout.stride != 0 ? layout.stride : dimensions;
    std::vector<T> expected((layout.point_major ? points.count : dimensions) * stride + skew + 1, 7);
    const DeviceArray<T> buffer(expected);
    for (u64 i = 0; i < points.count * dimensions; ++i) {
      const u64 point = i / dimensions, d = i % dimensions;
      expected[skew + (layout.point_major ? point * stride + d : d * stride + point)] =
          detail::converted<T, Normal>(view, view.word(points.first + point, d));
    }
    if constexpr (Normal) {
      fill_normal(table, buffer.data() + skew, points, nullptr, layout);
    } else {
      fill(table, buffer.data() + skew, points, nullptr, layout);
    }
    EXPECT_SAME(buffer.read(), expected) << "stride " << stride;
  }
}

TEST_F(OnGpu, FillEqualsTheHostAtEveryWarpSize) {
  check_against_host<u32>(tested::all<5, 4>{}, {4093, 2500});
  check_against_host<u32>(tested::all<101, 16>{}, {two_to_32 - 300, 300});
  check_against_host<double>(tested::custom<3, 64>{}, {1, 2500});
  for (const scramble kind : {scramble::shift, scramble::lms, scramble::owen}) {
    check_against_host<Word64>(tested::curand64<>::scrambled(kind, 42), {two_to_32 - 77, 1500});
  }
}

TEST_F(OnGpu, AlignedFillEqualsTheHost) {
  for (const u32 skew : {4, 1}) {
    check_against_host<u32>(tested::all<5, 4>{}, {64, 67 * 64}, skew);
    check_against_host<u32>(tested::all<101, 16>{}, {two_to_32 - 256, 256}, skew);
    check_against_host<double>(tested::custom<3, 64>{}, {256, 9 * 256}, skew);
    check_against_host<Word64>(tested::curand64<>::scrambled(scramble::lms, 42), {0 - u64{512}, 512}, skew);
  }
}

TEST_F(OnGpu, NormalsEqualTheHostsWhetherStagedOrNot) {
  for (const u64 count : {u64{1001}, u64{(32 << 20) / 12 + 1}}) {
    check_against_host<float, true>(tested::all<3>{}, count);
    check_against_host<double, true>(tested::all<3>{}, count);
  }
}

/// Compares every element with random access.
template <class Table>
__global__ void count_wrong(const u32* words, range points, bool by_point, Word64* wrong) {
  for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < points.count; i += gridDim.x * blockDim.x) {
    for (u32 d = 0; d < Table::dimensions(); ++d) {
      const u32 word = words[by_point ? i * Table::dimensions() + d : d * points.count + i];
      if (word != Table::word(points.first + i, d)) atomicAdd(wrong, 1);
    }
  }
}

template <class Table>
void check_huge_fill(range points) {
  const DeviceArray<u32> words(points.count * Table::dimensions() + 1);
  for (const buffer_layout layout : {dimension_major(), point_major()}) {
    const DeviceArray<Word64> wrong(std::vector<Word64>{0});
    check(cudaMemset(words.data(), 0xff, points.count * Table::dimensions() * sizeof(u32)));
    fill(Table{}, words.data(), points, nullptr, layout);
    count_wrong<Table><<<4096, 256>>>(words.data(), points, layout.point_major, wrong.data());
    EXPECT_EQ(wrong.read().front(), 0u) << (layout.point_major ? "by point" : "by dimension");
    u32 after = 0;
    check(cudaMemcpy(&after, words.data() + points.count * Table::dimensions(), sizeof after, cudaMemcpyDeviceToHost));
    EXPECT_EQ(after, 0xffffffffu);
  }
}

TEST_F(OnGpu, FillWritesMoreThanTwoToThe32Elements) {
  std::size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total));
  if (free < 9 * two_to_32) GTEST_SKIP() << "this test needs 36 GiB of free GPU memory";
  check_huge_fill<tested::curand32<>>({3, two_to_32 / 6 + 1});
  check_huge_fill<tested::all<2>>(two_to_32);
}

TEST_F(OnGpu, FillIsCapturedInAGraph) {
  const DeviceArray<u32> point(21201);
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  check(cudaStreamCreate(&stream));
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  u32* graphs_own = nullptr;
  u32 host = 0;
  check(cudaMallocAsync(&graphs_own, 21201 * sizeof(u32), stream));
  fill(All{}, graphs_own, {1000, 1}, stream);
  EXPECT_EQ(refusal([&] { fill(All{}, graphs_own + 1, 1, stream); }), status::invalid_argument);
  if (!reads_pageable_memory()) {
    EXPECT_EQ(refusal([&] { fill(tested::curand32<>{}, &host, 1, stream); }), status::invalid_argument);
  }
  check(cudaMemcpyAsync(point.data(), graphs_own, 21201 * sizeof(u32), cudaMemcpyDeviceToDevice, stream));
  check(cudaFreeAsync(graphs_own, stream));
  fill(tested::curand32<>{}, point.data(), {1, 1}, stream);
  check(cudaStreamEndCapture(stream, &graph));
  EXPECT_EQ(point.read().back(), 0xffffffffu);
  check(cudaGraphInstantiate(&ready, graph));
  check(cudaGraphLaunch(ready, stream));
  EXPECT_EQ(point.read().front(), 0x80000000u);
  EXPECT_EQ(point.read().back(), 0x15400000u);
  check(cudaGraphExecDestroy(ready));
  check(cudaGraphDestroy(graph));
  check(cudaStreamDestroy(stream));
}

/// Sums each point's words, but leaves early where the first word says so.
template <class Point>
WARPTAB_HOST_DEVICE void add_words(const Point& point, u32 dimensions, u64& sum) {
  if (point.word(0) % 3 == 0) return;
  WARPTAB_UNROLL
  for (u32 d = 0; d < dimensions; ++d) sum += (2 * d + 1) * u64{point.word(d)};
}

template <class Table>
__global__ void sum_points(Table table, range points, u64* sums) {
  for_each_point(table, points,
                 [&](auto point) { add_words(point, Table::dimensions(), sums[point.position() - points.first]); });
}

template <class Table>
void check_points(const Table& table, range points) {
  std::vector<u64> expected(points.count);
  for_each_point<form::direct>(table.view(), points, [&](auto point) {
    add_words(point, table.dimensions(), expected[point.position() - points.first]);
  });
  const std::pair<dim3, dim3> launches[] = {{1, 3}, {2, 64}, {{2, 1, 2}, {5, 7, 3}}, {1, 768}};
  for (const auto& [blocks, threads] : launches) {
    const DeviceArray<u64> sums(std::vector<u64>(points.count));
    sum_points<<<blocks, threads>>>(table, points, sums.data());
    EXPECT_SAME(sums.read(), expected) << threads.x << " threads across";
  }
}

TEST_F(OnGpu, ForEachPointTakesAnyLaunchAndADivergentBody) {
  check_points(tested::all<5>{}, {two_to_32 - 5000, 5000});
  check_points(tested::all<20, 64>{}, {77, 5000});
  check_points(tested::custom<3, 8>{}, {77, 5000});
  check_points(tested::curand64<>::scrambled(scramble::shift, 3), {two_to_32 - 999, 5000});
  check_points(tested::all<6>::scrambled<scramble::lms>(3), {77, 2000});
  check_points(tested::all<131>{}, {77, 2000});
  check_points(tested::all<256, 16>{}, {77, 9000});
  check_points(tested::all<130>::scrambled<scramble::lms>(3), {two_to_32 - 2000, 2000});
  check_points(tested::all<41>::scrambled<scramble::owen>(3), {77, 2000});
}

__global__ void draw_normals(tables<normals<float>> staging, float* values) {
  const auto staged = staging.stage().get<0>();
  for_each_point<tested::all<2>>(256, [&](auto point) { values[point.position()] = point.normal(1, staged); });
  sobol_generator<tested::all<2>> generator(1, threadIdx.x);
  generator.skip(threadIdx.x);
  values[256 + 2 * threadIdx.x] = generator.normal();
  values[256 + 2 * threadIdx.x + 1] = generator.normal();
}

TEST_F(OnGpu, StagedNormalsAndGeneratorsEqualTheHost) {
  std::vector<float> expected(512);
  for (u32 i = 0; i < 512; ++i) expected[i] = All::normal<float>(i % 256, 1);
  const DeviceArray<float> values(512);
  launch(draw_normals, {1, 128}, values.data());
  EXPECT_SAME(values.read(), expected);
}

__global__ void read_word(u64 position, u32 dimension, u64* word) { *word = tested::all<5>::word(position, dimension); }

using OnGpuDeathTest = GpuTest;

TEST_F(OnGpuDeathTest, PastTheEndIsATrap) {
  const DeviceArray<u64> words(2);
  expect_trap([&] { read_word<<<1, 1>>>(two_to_32, 0, words.data()); });
  expect_trap([&] { read_word<<<1, 1>>>(0, 5, words.data()); });
  expect_trap([&] { sum_points<<<1, 32>>>(tested::all<5>{}, {two_to_32 - 1, 2}, words.data()); });
}

}  // namespace
}  // namespace warptab::testing
