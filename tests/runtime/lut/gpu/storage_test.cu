// Every storage and layout on a GPU, against the CPU's bits.
#include "all_tables.hpp"
#include "second_file.cuh"
#include "support/gpu.cuh"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

template <class Table>
__global__ void answer_kernel(tables<Table> held, const Probe<Table>* probes, Answer<Table>* answers, u32 count) {
  const auto [table] = held.stage();
  answer_all<Table>(table, probes, answers, count);
}

template <class Table>
std::vector<Answer<Table>> gpu_answers(const std::vector<Probe<Table>>& probes, launch_config config = {2, 64}) {
  const DeviceArray<Probe<Table>> in(probes);
  const DeviceArray<Answer<Table>> out(probes.size());
  launch(answer_kernel<Table>, config, in.data(), out.data(), probes.size());
  return out.read();
}

template <class T>
class EveryStorage : public GpuTest {};
TYPED_TEST_SUITE(EveryStorage, twins::All);

TYPED_TEST(EveryStorage, GivesTheBitsOfTheCpu) {
  using Table = typename TypeParam::Table;
  const auto probes = awkward_probes<Table>();
  // The second shape has short warps, and warps that diverge at the end.
  for (const launch_config config : {launch_config{2, 64}, launch_config{3, dim3(7, 5, 2), 20}}) {
    expect_same_bits<Table, typename TypeParam::Reference>(probes, gpu_answers(probes, config));
  }
}

using Lookups = GpuTest;

TEST_F(Lookups, EndsClampAndNanStaysNan) {
  const auto y = gpu_answers<lookups::ends>({{0, {2}}, {0, {9}}, {0, {INFINITY}}, {0, {-INFINITY}}, {0, {NAN}}});
  for (int i = 0; i < 3; ++i) EXPECT_EQ(y[i].value[0], 40);
  EXPECT_EQ(y[3].value[0], 10);
  EXPECT_EQ(detail::bit_cast<u32>(y[4].value[0]), 0x7fffffffU);
}

TEST_F(Lookups, ATextureIsFetchedExactly) {
  const auto y = gpu_answers<lookups::ramp>({{0, {0.25F}}, {0, {0.001F}}, {0, {1e9F}}, {0, {1e30F}}});
  EXPECT_EQ(y[0].value[0], 0.25F);
  EXPECT_EQ(y[1].value[0], 0.001F);
  EXPECT_EQ(y[2].value[0], 1);
  EXPECT_EQ(y[3].value[0], 1);
}

template <class Table>
double largest_filter_error() {
  const auto probes = awkward_probes<Table>();
  const auto answers = gpu_answers(probes);
  double largest = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    for (int output = 0; output < Table::outputs; ++output) {
      const float exact = Table{}.at(0, probes[i].x)[output];
      EXPECT_EQ(std::isnan(answers[i].value[output]), std::isnan(exact));
      largest = std::fmax(largest, std::abs(answers[i].value[output] - exact));
    }
  }
  return largest;
}

TEST_F(Lookups, AFilteredTextureErrsByNoMoreThanItsHeaderSays) {
  EXPECT_LE(largest_filter_error<lookups::filtered>(), lookups::filtered::filter_error);
  EXPECT_GT(largest_filter_error<lookups::filtered>(), lookups::filtered::filter_error / 2);
  EXPECT_LE(largest_filter_error<lookups::filtered_box>(), lookups::filtered_box::filter_error);
  EXPECT_GT(largest_filter_error<lookups::filtered_box>(), lookups::filtered_box::filter_error / 8);
}

using namespace lookups;

/// Each lane takes its own path, and so meets the warp's table both with and without its neighbours.
__global__ void crc_kernel(tables<crc_constexpr, crc_constant, crc_global, crc_texture, crc_shared, crc_warp> held,
                           u32* sums) {
  extern __shared__ u32 own[];
  own[threadIdx.x] = threadIdx.x;
  const auto [in_code, in_constant, in_global, in_texture, in_shared, in_warp] = held.stage();
  u32* mine = sums + 8 * own[threadIdx.x];
  mine[0] = check_value<8>(in_code);
  mine[1] = check_value<8>(in_constant);
  mine[2] = check_value<8>(in_global);
  mine[3] = check_value<8>(in_texture);
  mine[4] = check_value<8>(in_shared);
  mine[5] = check_value<4>(in_warp);
  mine[6] = check_value<8>(crc_shared{});
  for (u32 turn = 0; turn <= threadIdx.x % 3; ++turn) mine[7] = check_value<4>(in_warp);
}

TEST_F(Lookups, Crc32HoldsInEveryStorageBesideTheKernelsOwnSharedMemory) {
  const DeviceArray<u32> sums(8 * 70);
  // With the tables, this is over the 48 KiB that a kernel gets unasked.
  launch(crc_kernel, {1, 70, 40001}, sums.data());
  EXPECT_EQ(sums.read(), std::vector<u32>(8 * 70, 0xCBF43926U));
}

TEST_F(Lookups, TooMuchSharedMemoryIsRefusedWithTheSizes) {
  EXPECT_CONTAINS(error_of([] { launch(crc_kernel, {1, 32, 1 << 20}, nullptr); }), "the kernel needs 10485");
}

TEST_F(Lookups, EverySourceFileSeesTheSameTablesAndUploads) {
  const float values[] = {1, 2, 4};
  check(cudaMemcpyToSymbol(uploaded_values, values, sizeof values));
  EXPECT_EQ(direct_calls_in_second_file(1.5F), (std::vector<float>{even{}(1.5F), even{}(1.5F), 3}));
  EXPECT_EQ(gpu_answers<lookups::uploaded>({{0, {1.5F}}})[0].value[0], 3);
}

template <class Table>
void expect_array_equals_calls(std::size_t count, std::size_t skipped, int member) {
  std::vector<typename Table::input_type> x(skipped * Table::inputs);
  std::vector<typename Table::value_type> expected;
  for (std::size_t i = 0; i < count; ++i) {
    for (int k = 0; k < Table::inputs; ++k) x.push_back(0.37F * ((i + 3 * k) % 31));
    const auto outputs = Table{}.at(member, &x[x.size() - Table::inputs]);
    for (int output = 0; output < Table::outputs; ++output) expected.push_back(outputs[output]);
  }
  const DeviceArray<typename Table::input_type> in(x);
  const DeviceArray<typename Table::value_type> out(expected.size());
  evaluate(Table{}, in.data() + skipped * Table::inputs, out.data(), count, nullptr, member);
  EXPECT_EQ(out.read(), expected);
}

TEST_F(Lookups, ArraysOfAnyLengthAndAlignmentEqualSingleCalls) {
  for (const std::size_t count : {1, 4, 10003}) {
    for (const std::size_t skipped : {0, 1}) {
      expect_array_equals_calls<family>(count, skipped, 2);
      expect_array_equals_calls<plane_cells>(count, skipped, 0);
    }
  }
}

TEST_F(Lookups, ArraysRefuseHostPointersAndLackingMembers) {
  float on_host = 0;
  const DeviceArray<float> y(1);
  if (!reads_pageable_memory()) {
    EXPECT_CONTAINS(error_of([&] { evaluate(family{}, &on_host, y.data(), 1); }), "inputs is a host pointer");
  }
  EXPECT_CONTAINS(error_of([&] { evaluate(family{}, y.data(), y.data(), 1, nullptr, 4); }), "members are 1 to 3");
}

}  // namespace
}  // namespace warptab::testing
