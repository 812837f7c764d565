// for_each, and the other ways to start a kernel, on tables whose layout each launch chooses.
#include <warptab/for_each.hpp>
#include <warptab/sobol.hpp>

#include "crc.cuh"
#include "crc_shared.cuh"
#include "curve.cuh"
#include "even_texture.cuh"
#include "linked.cuh"
#include "long_curve.cuh"
#include "points.cuh"
#include "ramp.cuh"
#include "support/gpu.cuh"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

using Launches = GpuTest;

/// Exact, so that --use_fast_math leaves the GPU with the inputs that the CPU has.
WARPTAB_HOST_DEVICE float input_of(std::size_t i) { return static_cast<float>(i * 7919 % 16384) * 0x1p-14F; }

/// Not a template: the staged types serve the GPU and the CPU.
struct TwoCurves {
  float* out;

  WARPTAB_HOST_DEVICE void operator()(std::size_t i, const staged<chosen::curve>& curve,
                                      const staged<chosen::long_curve>& long_curve) const {
    if (i % 5 == 3) return;
    out[i] += curve(6 * input_of(i)) - long_curve(input_of(i));
  }
};

/// Each item adds to its own zero, so one that ran twice would show.
void expect_gpu_equals_cpu(std::size_t count) {
  std::vector<float> expected(count + 1);
  const DeviceArray<float> out(expected);
  for_each<chosen::curve, chosen::long_curve>(count, nullptr, TwoCurves{out.data()});
  cpu::for_each<chosen::curve, chosen::long_curve>(count, TwoCurves{expected.data()});
  EXPECT_TRUE(out.read() == expected) << count << " items";
}

TEST_F(Launches, ForEachRunsEveryItemOnce) {
  for (const std::size_t count : {0, 1, 257, 40001, 300007, 3000017}) expect_gpu_equals_cpu(count);
}

/// Its copies displace blocks, so items are dealt out in runs.
void count_visits(std::size_t count, u32* visits) {
  for_each<lookups::crc_shared, lookups::crc_shared, lookups::crc_shared, lookups::crc_shared>(
      count, nullptr,
      [=] __device__(std::size_t i, auto a, auto, auto, auto d) { visits[i] += 1 + a[i & 255] - d[i & 255]; });
}

TEST_F(Launches, ForEachRunsEveryItemOnceWhenTablesDisplaceBlocks) {
  std::vector<u32> expected(2000003, 1);
  expected.back() = 0;
  const DeviceArray<u32> visits(std::vector<u32>(expected.size()));
  count_visits(expected.size() - 1, visits.data());
  EXPECT_TRUE(visits.read() == expected);
}

void add_last_items(std::size_t count, unsigned long long* sums) {
  for_each<chosen::crc>(count, nullptr, [=] __device__(std::size_t i, auto crc) {
    if (i + 10 >= count) atomicAdd(sums, i + crc[0]);
  });
  for_each<>(count, nullptr, [=] __device__(std::size_t i) {
    if (i + 10 >= count) atomicAdd(sums + 1, i);
  });
}

TEST_F(Launches, ForEachTakesMoreThanFourBillionItems) {
  constexpr unsigned long long count = (1ULL << 32) + 5;
  const DeviceArray<unsigned long long> sums(std::vector<unsigned long long>(2));
  add_last_items(count, sums.data());
  EXPECT_EQ(sums.read(), std::vector<unsigned long long>(2, 10 * count - 55));
}

void draw_normals(std::size_t count, double* out) {
  for_each<chosen::points<4>, normals<double>, chosen::crc>(
      count, nullptr, [=] __device__(std::size_t i, auto points, auto normals, auto crc) {
        out[i] = normals.of(points, points.word(i, crc[i % 256] % 4));
      });
}

__global__ void long_curve_kernel(tables<chosen::long_curve> held, float* out, u32 count) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count || i % 7 == 2) return;
  const auto [curve] = held.stage();
  out[i] = curve(input_of(i));
}

void expect_long_curve(const DeviceArray<float>& out) {
  const std::vector<float> found = out.read();
  for (u32 i = 0; i < found.size(); ++i) {
    if (i % 7 != 2) ASSERT_EQ(found[i], chosen::long_curve{}(input_of(i))) << i;
  }
}

TEST_F(Launches, OneProgramKeepsWithinEveryGpusLimits) {
  for (const detail::gpu_profile& gpu : detail::gpu_profiles) {
    detail::imitated_architecture = gpu.architecture;
    EXPECT_LE(prepare(long_curve_kernel, {}).shared_bytes, gpu.block_shared_bytes);
    EXPECT_GT(prepare(long_curve_kernel, {}).shared_bytes, 0U);
    expect_gpu_equals_cpu(300007);
    const DeviceArray<double> out(100000);
    draw_normals(100000, out.data());
    const std::vector<double> found = out.read();
    for (u32 i = 0; i < found.size(); i += 97) {
      ASSERT_EQ(found[i], chosen::points<4>::normal<double>(i, chosen::crc{}[i % 256] % 4));
    }
  }
  detail::imitated_architecture = 0;
}

TEST_F(Launches, ThreadsMayReturnBeforeStage) {
  const auto whole = prepare(long_curve_kernel, {0, 256});
  ASSERT_GT(whole.shared_bytes, 0U);
  for (const u32 count : {3, 1000}) {
    const DeviceArray<float> out(count);
    long_curve_kernel<<<whole.grid, whole.block, whole.shared_bytes>>>(whole.tables, out.data(), count);
    expect_long_curve(out);
  }
}

TEST_F(Launches, AGridOfShortBlocksStagesNothing) {
  EXPECT_EQ(prepare(long_curve_kernel, {100001, 256}).shared_bytes, 0U);
}

TEST_F(Launches, TablesThatDoNotFitAreReadThroughTheCache) {
  const DeviceArray<float> out(1000);
  launch(long_curve_kernel, {0, 0, detail::current_gpu().block_shared_bytes - 1024}, out.data(), 1000);
  expect_long_curve(out);
}

TEST_F(Launches, TooLittleSharedMemoryInALaunchByHandIsATrap) {
  expect_trap([] { long_curve_kernel<<<1, 32>>>(prepare(long_curve_kernel, {}).tables, nullptr, 1); });
}

__global__ void handles_kernel(tables<tight::linked, lookups::even_texture, lookups::crc_shared> held,
                               device_table<tight::linked> passed, float* out) {
  const auto [linked, texture, crc] = held.stage();
  out[0] = linked(1.5F);
  out[1] = texture(1.5F);
  out[2] = static_cast<float>(crc[1]);
  out[3] = passed(2.5F);
}

TEST_F(Launches, EmptyBracesAndADeviceTableReachDataThatOnlyTheHostCanFind) {
  const DeviceArray<float> out(4);
  handles_kernel<<<1, 1>>>({}, on_device<tight::linked>(), out.data());
  EXPECT_EQ(out.read(), (std::vector<float>{tight::linked{}(1.5F), lookups::even_texture{}(1.5F),
                                            static_cast<float>(0x77073096U), tight::linked{}(2.5F)}));
}

void read_ramp(cudaStream_t stream, float* out) {
  for_each<lookups::ramp, tight::linked, lookups::crc_shared, normals<double>>(
      4, stream, [=] __device__(std::size_t i, auto ramp, auto, auto, auto) { out[i] = ramp(0.25F * i); });
}

TEST_F(Launches, ATextureIsCapturedOnABlockingStreamFromItsFirstUse) {
  check(cudaDeviceReset());
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  for (int capture = 0; capture < 2; ++capture) {
    const DeviceArray<float> out(4);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t program = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    read_ramp(stream, out.data());
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&program, graph));
    check(cudaGraphLaunch(program, stream));
    EXPECT_EQ(out.read(), (std::vector<float>{0, 0.25F, 0.5F, 0.75F}));
    check(cudaGraphExecDestroy(program));
    check(cudaGraphDestroy(graph));
  }
  check(cudaStreamDestroy(stream));
}

}  // namespace
}  // namespace warptab::testing
