// Device memory and event timing, for benchmarks on a GPU.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>

#include "harness/harness.hpp"

namespace warptab::bench {

inline void check(cudaError_t code) {
  if (code == cudaErrorNoDevice || code == cudaErrorInsufficientDriver) throw Skip{"no GPU"};
  if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorString(code));
}

/// Every byte starts as 0xff, so that an element left unwritten shows.
template <class T>
std::shared_ptr<T> device_array(std::size_t size) {
  T* data = nullptr;
  check(cudaMalloc(&data, size * sizeof(T)));
  check(cudaMemset(data, 0xff, size * sizeof(T)));
  return {data, cudaFree};
}

/// Median time between two events around `launch`, on the default stream.
inline double gpu_seconds(const std::function<void()>& launch, int runs = 9) {
  cudaEvent_t begin, end;
  check(cudaEventCreate(&begin));
  check(cudaEventCreate(&end));
  const double seconds = median(
      [&] {
        check(cudaEventRecord(begin));
        launch();
        check(cudaEventRecord(end));
        check(cudaEventSynchronize(end));
        check(cudaGetLastError());
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, begin, end));
        return 1e-3 * milliseconds;
      },
      runs);
  check(cudaEventDestroy(begin));
  check(cudaEventDestroy(end));
  return seconds;
}

inline double memset_seconds(void* buffer, std::size_t bytes) {
  return gpu_seconds([&] { check(cudaMemsetAsync(buffer, 0x5a, bytes)); });
}

}  // namespace warptab::bench
