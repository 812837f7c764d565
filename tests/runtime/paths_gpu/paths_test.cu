// integrate, bridges, the pixel sampler, seeded streams and early returns on a real GPU, against the host.
#include <warptab/exact_math.hpp>
#include <warptab/sobol/bridge.hpp>
#include <warptab/sobol/integrate.hpp>
#include <warptab/sobol/pixel_sampler.hpp>
#include <warptab/sobol/seeded_stream.hpp>

#include "points.cuh"
#include "scipy.cuh"
#include "support/gpu.cuh"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

using PathsOnGpu = GpuTest;
using Four = tested::points<4>;

/// Two values with both signs, over hundreds of binades.
struct WideValues {
  template <class Point>
  WARPTAB_HOST_DEVICE values<double, 2> operator()(const Point& point) const {
    const double size = exact::exp(exact::mul(point.template uniform<double>(3), 300.0));
    const double centred = exact::sub(point.template uniform<double>(0), 0.5);
    return {exact::mul(centred, size), centred};
  }
};

TEST_F(PathsOnGpu, IntegrateGivesTheBitsOfTheCpuForAnyLaunchAndSplit) {
  const range points{3, 5001};
  const auto expected = cpu::integrate<Four, outputs<2>>(points, 5, 42, WideValues{});
  for (const launch_config config : {launch_config{}, {1, 1}, {7, 71}, {{2, 1, 2}, {8, 4, 3}}, {3000, 64}}) {
    replicate_sums sums = cpu::integrate_part<Four, outputs<2>>(split(points, 0, 3), 5, 42, WideValues{});
    for (const int part : {1, 2})
      sums += integrate_part<Four, outputs<2>>(split(points, part, 3), 5, 42, WideValues{}, config);
    for (const int output : {0, 1}) {
      EXPECT_EQ(sums.result()[output].mean, expected[output].mean) << config.block.x;
      EXPECT_EQ(sums.result()[output].error, expected[output].error) << config.block.x;
    }
  }
}

/// Holds more than a kernel's arguments can under CUDA 12.0.
struct SquaredPath {
  brownian_bridge<double, 250> bridge;
  double padding[20] = {};

  template <class Point>
  WARPTAB_HOST_DEVICE double operator()(const Point& point, const normals<double>& staged) const {
    double sum = 0;
    bridge.walk([&](auto d) { return point.normal(d, staged); },
                [&](int, double value) { sum = exact::fma(value, value, sum); });
    return sum;
  }
};

TEST_F(PathsOnGpu, ALongBridgeGivesTheBitsOfTheCpu) {
  const SquaredPath body{brownian_bridge<double, 250>::until(1)};
  const estimate found = integrate<tested::points<>, normals<double>>(1024, 4, 7, body);
  EXPECT_EQ(found.mean, (cpu::integrate<tested::points<>, normals<double>>(1024, 4, 7, body).mean));
  // The variance at a date is its time.
  EXPECT_NEAR(found.mean, 251 / 2.0, 1);

  // A T4 has no room for the normal's table.
  detail::imitated_architecture = 75;
  EXPECT_EQ((integrate<tested::points<>, normals<double>>(1024, 4, 7, body).mean), found.mean);
  detail::imitated_architecture = 0;
}

__global__ void draw_samples(float* numbers) {
  numbers[threadIdx.x] = pixel_sampler<Four>(threadIdx.x, 1000 * threadIdx.x, 5).point(2).uniform(threadIdx.x % 4);
}

TEST_F(PathsOnGpu, ThePixelSamplerGivesTheBitsOfTheHost) {
  const DeviceArray<float> numbers(256);
  draw_samples<<<1, 256>>>(numbers.data());
  std::vector<float> expected;
  for (u32 i = 0; i < 256; ++i) expected.push_back(pixel_sampler<Four>(i, 1000 * i, 5).point(2).uniform(i % 4));
  EXPECT_EQ(numbers.read(), expected);
}

// The expected points are 0 and 5 of PyTorch's SobolEngine(3, scramble=True, seed=2027), in float64.
TEST_F(PathsOnGpu, AFillTakesALibrarysSeed) {
  const DeviceArray<double> points(18);
  fill(seeded_stream(tested::scipy<>{}, library_seed::pytorch, 2027, 3), points.data(), 6, nullptr, point_major());
  const std::vector<double> found = points.read();
  EXPECT_EQ(std::vector(&found[0], &found[3]), (std::vector{0x1.c9fd86p-3, 0x1.87e1ep-2, 0x1.f952dp-3}));
  EXPECT_EQ(std::vector(found.begin() + 15, found.end()), (std::vector{0x1.ab762f6p-1, 0x1.e2c8b37p-1, 0x1.8699e8p-6}));
}

/// Only every `period`-th of the first `limit` threads asks for points.
template <class Form>
__global__ void add_words_after_returns(range points, u32 limit, u32 period, u32* sums) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= limit || i % period != 0) return;
  for_each_point<Four, Form>(points,
                             [&](auto point) { atomicAdd(sums + (point.position() - points.first), point.word(3)); });
}

template <class Form>
void expect_every_point_after_returns() {
  const range points{1, 1000};
  std::vector<u32> expected;
  for (u32 i = 0; i < points.count; ++i) expected.push_back(Four::word(points.first + i, 3));
  for (const auto [blocks, limit, period] : {std::array<u32, 3>{9, 1000, 1}, {2, 300, 1}, {3, 768, 7}}) {
    const DeviceArray<u32> sums(std::vector<u32>(points.count));
    add_words_after_returns<Form><<<blocks, 256>>>(points, limit, period, sums.data());
    EXPECT_TRUE(sums.read() == expected) << blocks << " blocks";
  }
}

TEST_F(PathsOnGpu, AnEarlyReturnBeforeForEachPointLosesNoPoint) {
  expect_every_point_after_returns<form::automatic>();
  expect_every_point_after_returns<form::shared>();
  expect_every_point_after_returns<form::direct>();
}

TEST_F(PathsOnGpu, IntegrateWorksAfterADeviceReset) {
  const double before = integrate<Four, outputs<2>>(100, 2, 1, WideValues{})[0].mean;
  check(cudaDeviceReset());
  EXPECT_EQ((integrate<Four, outputs<2>>(100, 2, 1, WideValues{})[0].mean), before);
}

}  // namespace
}  // namespace warptab::testing
