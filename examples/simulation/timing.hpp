// Runs a body for each item, on the GPU if there is one and otherwise on the CPU, and times it.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>
#include <warptab/for_each.hpp>

#ifdef __CUDACC__

inline bool has_gpu() {
  int devices = 0;
  return cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;
}

inline void check(cudaError_t code) {
  if (code != cudaSuccess) throw warptab::error(warptab::status::cuda_error, "%s", cudaGetErrorString(code));
}

template <class Body>
__global__ void plain_kernel(std::size_t count, Body body) {
  const std::size_t item = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (item < count) body(item);
}

#else

inline bool has_gpu() { return false; }

#endif

/// A copy that both the host and the bodies can use.
template <class T>
std::shared_ptr<T[]> shared_copy(const std::vector<T>& values) {
  std::shared_ptr<T[]> copy(new T[values.size()]);
#ifdef __CUDACC__
  if (T* managed = nullptr; has_gpu()) {
    check(cudaMallocManaged(&managed, values.size() * sizeof(T)));
    copy.reset(managed, [](T* memory) { cudaFree(memory); });
  }
#endif
  std::copy(values.begin(), values.end(), copy.get());
  return copy;
}

/// With tables, the body gets them from warptab::for_each. Without any, it runs in a plain kernel or loop.
template <class... Tables, class Body>
void run(std::size_t count, Body body) {
#ifdef __CUDACC__
  if (has_gpu()) {
    if constexpr (sizeof...(Tables) == 0) {
      plain_kernel<<<(count + 255) / 256, 256>>>(count, body);
    } else {
      warptab::for_each<Tables...>(count, nullptr, body);
    }
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    return;
  }
#endif
  for (std::size_t item = 0; item < count; ++item) body(item, Tables{}...);
}

/// The least of a few timings of run().
template <class... Tables, class Body>
double seconds_of(std::size_t count, Body body) {
  double least = HUGE_VAL;
  for (int repeat = 0; repeat < 3; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    run<Tables...>(count, body);
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return least;
}

/// A pseudo-random number in [0, 1), which advances the state.
WARPTAB_HOST_DEVICE float next_uniform(unsigned& state) {
  state = state * 1664525U + 1013904223U;
  return static_cast<float>(state >> 8) * 0x1p-24F;
}

/// The largest relative difference between two lists of results, or NaN if one has a NaN.
inline double largest_difference(const float* one, const float* other, std::size_t count) {
  double largest = 0;
  for (std::size_t i = 0; i < count && !std::isnan(largest); ++i) {
    const double difference = std::abs(one[i] / other[i] - 1.0);
    if (!(difference <= largest)) largest = difference;
  }
  return largest;
}
