// Draws on the GPU, staged and not, must have the bits of the host's.
#include <cmath>
#include <cstring>
#include <warptab/launch.cuh>

#include "arrivals.cuh"
#include "paths.cuh"
#include "speed.cuh"
#include "support/gpu.cuh"
#include "tent.cuh"
#include "test_law_library.h"
#include "waiting.cuh"

__global__ void wait_kernel(warptab::tables<laws::paths<3>, laws::waiting> tables, warptab::range points, float* out) {
  const auto [paths, waiting] = tables.stage();
  warptab::for_each_point(paths, points,
                          [&, waiting = waiting](auto point) { out[point.position()] = point.draw(2, waiting); });
}

namespace warptab {
namespace {

using testing::DeviceArray;
using DrawsOnGpu = testing::GpuTest;

/// `draws` holds one dimension of the first points.
template <class Law, class Real>
void expect_host_draws(Law law, const Real* draws, u64 dimension, u64 count, u64 stride = 1) {
  sobol_generator<laws::paths<>> generator(dimension);
  for (u64 i = 0; i < count; ++i) ASSERT_EQ(draws[i * stride], law.draw(generator.word(), 32)) << "point " << i;
}

TEST_F(DrawsOnGpu, InForEachPoint) {
  constexpr u64 count = 300000;
  const DeviceArray<float> draws(count);
  launch(wait_kernel, {}, range(count), draws.data());
  expect_host_draws(laws::waiting{}, draws.read().data(), 2, count);
}

/// A large fill stages the law, and a small one does not.
template <class Law>
void expect_fills(Law law) {
  for (const u64 count : {1001, 2000001}) {
    const DeviceArray<typename Law::value_type> draws(3 * count);
    fill_draws(laws::paths<3>{}, law, draws.data(), count);
    expect_host_draws(law, draws.read().data() + count, 1, count);
    fill_draws(laws::paths<3>{}, law, draws.data(), count, nullptr, point_major());
    expect_host_draws(law, draws.read().data() + 2, 2, count, 3);
  }
}

TEST_F(DrawsOnGpu, InFills) {
  expect_fills(laws::speed{});
  expect_fills(laws::arrivals{});
}

template <class Law>
void expect_quantiles(Law law) {
  using Real = typename Law::value_type;
  std::vector<Real> uniforms = {0, 1, -1, 2, NAN, Real(1e-40)};
  for (int i = 1; i < 70000; ++i) uniforms.insert(uniforms.end(), {std::exp2(Real(-i) / 1000), Real(i) / 70000});
  const DeviceArray<Real> numbers(uniforms);
  quantiles(law, numbers.data(), numbers.data(), uniforms.size());
  const std::vector<Real> draws = numbers.read();
  for (std::size_t i = 0; i < draws.size(); ++i) {
    const Real wanted = law(uniforms[i]);
    ASSERT_EQ(std::memcmp(&draws[i], &wanted, sizeof wanted), 0) << "u = " << uniforms[i];
  }
}

TEST_F(DrawsOnGpu, FromAnArrayOfUniforms) {
  expect_quantiles(laws::waiting{});
  expect_quantiles(laws::speed{});
  expect_quantiles(laws::tent{});
  expect_quantiles(laws::arrivals{});
}

TEST_F(DrawsOnGpu, ThroughTheCApi) {
  const warptab_table* paths = nullptr;
  const warptab_table* tent = nullptr;
  ASSERT_EQ(test_law_library_find("paths", &paths), WARPTAB_OK);
  ASSERT_EQ(test_law_library_find("tent", &tent), WARPTAB_OK);
  warptab_points points{};
  points.count = 5000;
  points.dimensions = 2;
  const DeviceArray<float> draws(10000);
  ASSERT_EQ(warptab_fill_draws_cuda(paths, tent, &points, WARPTAB_FLOAT, draws.data(), 10000, nullptr), WARPTAB_OK);
  expect_host_draws(laws::tent{}, draws.read().data() + 5000, 1, 5000);

  const DeviceArray<float> numbers(std::vector{0.75F});
  ASSERT_EQ(warptab_evaluate_cuda(tent, 0, WARPTAB_FLOAT, numbers.data(), numbers.data(), 1, nullptr), WARPTAB_OK);
  EXPECT_EQ(numbers.read()[0], laws::tent{}(0.75F));
}

}  // namespace
}  // namespace warptab
