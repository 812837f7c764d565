// The C API on a GPU, through a shared library as its users have it.
#include <cstdint>
#include <thread>
#include <vector>

#include <warptab/detail/device_of.cuh>

#include "model.h"
#include "support/gpu.cuh"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

using CApiOnGpu = GpuTest;

const warptab_table* table(const char* name) {
  const warptab_table* found = nullptr;
  EXPECT_EQ(model_find(name, &found), WARPTAB_OK);
  return found;
}

warptab_points some_points(std::uint64_t first, std::uint64_t count) {
  warptab_points points{};
  points.first = first;
  points.count = count;
  return points;
}

template <class T>
void expect_the_cpus_fill(const warptab_points& points, warptab_type type, cudaStream_t stream = nullptr) {
  std::vector<T> expected(points.count * 16);
  const DeviceArray<T> found(expected.size());
  check(cudaDeviceSynchronize());
  ASSERT_EQ(warptab_fill(table("paths"), &points, type, expected.data(), expected.size(), 1), WARPTAB_OK);
  ASSERT_EQ(warptab_fill_cuda(table("paths"), &points, type, found.data(), expected.size(), stream), WARPTAB_OK)
      << warptab_last_error();
  EXPECT_TRUE(found.read() == expected) << "type " << type << ", scramble " << points.scramble;
}

TEST_F(CApiOnGpu, EveryFillHasTheBitsOfTheCpu) {
  warptab_points points = some_points(77, 1001);
  for (const int layout : {WARPTAB_DIMENSION_MAJOR, WARPTAB_POINT_MAJOR}) {
    for (const int scramble : {WARPTAB_TABLE_SCRAMBLE, WARPTAB_SHIFT, WARPTAB_LMS, WARPTAB_OWEN}) {
      points.layout = layout;
      points.seed = points.scramble = scramble;
      points.output = WARPTAB_TABLE_OUTPUT;
      expect_the_cpus_fill<std::uint32_t>(points, WARPTAB_UINT32);
      expect_the_cpus_fill<std::uint64_t>(points, WARPTAB_UINT64);
      for (const int output : {WARPTAB_UNIFORM, WARPTAB_NORMAL}) {
        points.output = output;
        expect_the_cpus_fill<float>(points, WARPTAB_FLOAT);
        expect_the_cpus_fill<double>(points, WARPTAB_DOUBLE);
      }
    }
  }
}

TEST_F(CApiOnGpu, LookupsInPlaceHaveTheBitsOfTheCpu) {
  std::vector<float> numbers(1001);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = 275 + 0.04f * i;
  const DeviceArray<float> found(numbers);
  ASSERT_EQ(warptab_evaluate_cuda(table("vapour"), 0, WARPTAB_FLOAT, found.data(), found.data(), 1001, nullptr),
            WARPTAB_OK);
  ASSERT_EQ(warptab_evaluate(table("vapour"), 0, WARPTAB_FLOAT, numbers.data(), numbers.data(), 1001, 1), WARPTAB_OK);
  EXPECT_EQ(found.read(), numbers);
  EXPECT_EQ(numbers.back(), 6230);
}

TEST_F(CApiOnGpu, ThreadsFillOnTheirOwnStreams) {
  std::vector<std::thread> threads;
  for (int number = 0; number < 4; ++number) {
    threads.emplace_back([number] {
      cudaStream_t stream = nullptr;
      check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
      expect_the_cpus_fill<float>(some_points(number, 50000), WARPTAB_FLOAT, stream);
      check(cudaStreamDestroy(stream));
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_F(CApiOnGpu, AFillRunsOnTheDeviceOfItsBuffer) {
  if (cudaSetDevice(1) != cudaSuccess) {
    cudaGetLastError();
    GTEST_SKIP() << "only one GPU";
  }
  const DeviceArray<float> buffer(32);
  const warptab_points points = some_points(1, 2);
  check(cudaSetDevice(0));
  EXPECT_EQ(warptab_fill_cuda(table("paths"), &points, WARPTAB_FLOAT, buffer.data(), 32, nullptr), WARPTAB_OK);
  int device = -1;
  check(cudaGetDevice(&device));
  EXPECT_EQ(device, 0);
  check(cudaSetDevice(1));
  EXPECT_EQ(buffer.read()[1], 0.75f);
  check(cudaSetDevice(0));
}

TEST_F(CApiOnGpu, AThreadWithNoContextIsLeftWithNone) {
  const DeviceArray<float> buffer(32);
  const auto get_context = detail::driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  std::thread([&] {
    const warptab_points points = some_points(1, 2);
    EXPECT_EQ(warptab_fill_cuda(table("paths"), &points, WARPTAB_FLOAT, buffer.data(), 32, nullptr), WARPTAB_OK);
    CUcontext context = nullptr;
    EXPECT_EQ(get_context(&context), CUDA_SUCCESS);
    EXPECT_EQ(context, nullptr);
  }).join();
  EXPECT_EQ(buffer.read()[1], 0.75f);
}

TEST_F(CApiOnGpu, PageableMemoryIsFilledWhereTheGpuReadsIt) {
  if (!reads_pageable_memory()) GTEST_SKIP() << "this GPU cannot read pageable memory";
  const warptab_points points = some_points(1, 2);
  std::vector<float> host(32);
  ASSERT_EQ(warptab_fill_cuda(table("paths"), &points, WARPTAB_FLOAT, host.data(), 32, nullptr), WARPTAB_OK);
  check(cudaDeviceSynchronize());
  EXPECT_EQ(host[1], 0.75f);
}

TEST_F(CApiOnGpu, HostAndNullPointersAreRefused) {
  const warptab_points one = some_points(1, 1);
  std::vector<float> host(16);
  const DeviceArray<float> device(16);
  EXPECT_EQ(warptab_fill_cuda(table("paths"), &one, WARPTAB_FLOAT, nullptr, 16, nullptr), WARPTAB_INVALID_ARGUMENT);
  EXPECT_CONTAINS(warptab_last_error(), "null");
  if (reads_pageable_memory()) return;
  EXPECT_EQ(warptab_fill_cuda(table("paths"), &one, WARPTAB_FLOAT, host.data(), 16, nullptr), WARPTAB_INVALID_ARGUMENT);
  EXPECT_CONTAINS(warptab_last_error(), "host pointer");
  EXPECT_EQ(warptab_evaluate_cuda(table("vapour"), 0, WARPTAB_FLOAT, host.data(), device.data(), 16, nullptr),
            WARPTAB_INVALID_ARGUMENT);
  EXPECT_CONTAINS(warptab_last_error(), "inputs is a host pointer");
  EXPECT_EQ(host, std::vector<float>(16));
}

TEST(CApiWithoutGpu, SaysSo) {
  if (has_gpu()) GTEST_SKIP() << "there is a GPU";
  const warptab_points one = some_points(1, 1);
  float buffer[16];
  EXPECT_EQ(warptab_fill_cuda(table("paths"), &one, WARPTAB_FLOAT, buffer, 16, nullptr), WARPTAB_NO_DEVICE);
  EXPECT_CONTAINS(warptab_last_error(), "no usable GPU");
}

}  // namespace
}  // namespace warptab::testing
