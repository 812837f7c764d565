#include <warptab/launch.cuh>

#include "support/gpu.cuh"
#include "words.cuh"

namespace warptab::testing {
namespace {

std::vector<u32> host_words() {
  std::vector<u32> words(query_count * table_count);
  read_in_plain_cpp(words.data());
  return words;
}

TEST(Storage, NeverChangesAWordOnTheHost) {
  const std::vector<u32> words = host_words();
  for (std::size_t i = 0; i < words.size(); ++i) EXPECT_EQ(words[i], words[i - i % table_count]);
  EXPECT_EQ(stored::in_constant<>::word(1000, 40), 0xe9c00000u);
  EXPECT_EQ(stored::large<>::word(1000, 40), 0xe9c00000u);
  EXPECT_EQ(stored::large_uploaded<>::word(1000, 40), 0xe9c00000u);
}

void upload() {
  check(cudaMemcpyToSymbol(stored::uploaded_directions, stored::uploaded<>::view().directions, 5 * 32 * 4));
  check(cudaMemcpyToSymbolAsync(stored::large_uploaded_directions, stored::large_uploaded<>::view().directions,
                                sizeof stored::large_uploaded_directions));
}

using StorageOnGpu = GpuTest;

TEST_F(StorageOnGpu, EveryFileReadsTheHostsWordsAfterOneUpload) {
  upload();
  for (const int kernel : {0, 1, 2, 3}) {
    const DeviceArray<u32> words(query_count * table_count);
    if (kernel < 2) (kernel == 1 ? read_on_device<1> : read_on_device<0>)<<<1, query_count>>>(words.data());
    if (kernel >= 2) read_in_other_file(words.data(), kernel == 2);
    EXPECT_EQ(words.read(), host_words()) << "kernel " << kernel;
  }
}

/// Writes the last dimension of each point.
template <class Table>
__global__ void last_dimension(tables<Table> staging, range points, u32* words) {
  const auto [table] = staging.stage();
  for_each_point(table, points, [&](auto point) { words[point.position()] = point.word(Table::dimensions() - 1); });
}

template <class Table>
void check_launch_and_fill() {
  constexpr u32 count = 1500;
  constexpr u32 last = Table::dimensions() - 1;
  const DeviceArray<u32> made(count);
  launch(last_dimension<Table>, {3, 96}, range(count), made.data());
  const DeviceArray<u32> filled(count * Table::dimensions());
  fill(Table{}, filled.data(), count);

  std::vector<u32> expected(count);
  for (u32 i = 0; i < count; ++i) expected[i] = Table::word(i, last);
  const std::vector<u32> rows = filled.read();
  EXPECT_EQ(made.read(), expected);
  EXPECT_EQ(std::vector<u32>(rows.end() - count, rows.end()), expected);
}

TEST_F(StorageOnGpu, OneKernelServesEveryStorage) {
  upload();
  check_launch_and_fill<stored::in_constant<>>();
  check_launch_and_fill<stored::in_global<>>();
  check_launch_and_fill<stored::in_shared<>>();
  check_launch_and_fill<stored::uploaded<>>();
  check_launch_and_fill<stored::large<>>();
}

#ifdef __CUDACC_RDC__
__global__ void beyond_the_header(u32* word) { *word = stored::large<>::word(1000, 40 + threadIdx.x); }

TEST_F(StorageOnGpu, RelocatableKernelNeedsNoStage) {
  const DeviceArray<u32> word(1);
  beyond_the_header<<<1, 1>>>(word.data());
  EXPECT_EQ(word.read()[0], 0xe9c00000u);
}
#endif

using StorageDeathTest = GpuTest;

TEST_F(StorageDeathTest, ForgottenUploadTraps) {
  const DeviceArray<u32> words(2 * table_count);
  expect_trap([&] { fill(stored::uploaded<>{}, words.data(), 2); });
  expect_trap([&] { read_on_device<1><<<1, 2>>>(words.data()); });
}

}  // namespace
}  // namespace warptab::testing
