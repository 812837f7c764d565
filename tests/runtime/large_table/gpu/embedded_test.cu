#include <gtest/gtest.h>

#include "support/gpu.cuh"
#include "words.cuh"

namespace warptab::testing {

constexpr unsigned entries = 1u << 21;

void look_up_all(unsigned* results, cudaStream_t stream) {
  for_each<large::words>(entries, stream, [=] __device__(std::size_t i, auto words) { results[i] = words[i]; });
}

using EmbeddedTable = GpuTest;

TEST_F(EmbeddedTable, IsCopiedAtItsFirstUseInEachContextEvenDuringACapture) {
  for (int context = 0; context < 2; ++context) {
    unsigned* results = nullptr;
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    ASSERT_EQ(cudaMallocManaged(&results, entries * sizeof *results), cudaSuccess);
    ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    look_up_all(results, stream);
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiateWithFlags(&runnable, graph, 0), cudaSuccess);
    ASSERT_EQ(cudaGraphLaunch(runnable, stream), cudaSuccess);
    ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    for (unsigned i = 0; i < entries; ++i) ASSERT_EQ(results[i], 3 * i + 1);
    ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
  }
}

}  // namespace warptab::testing
