// What the benchmarks against cuRAND share.
#pragma once

#include <curand.h>
#include <curand_kernel.h>

#include "harness/gpu.cuh"

namespace warptab::bench {

inline void check_curand(curandStatus_t status) { require(status == CURAND_STATUS_SUCCESS, "a cuRAND call failed"); }

/// 32 direction numbers for each dimension, in device memory.
inline std::shared_ptr<unsigned> curand_directions(curandDirectionVectorSet_t set, int dimensions) {
  const auto directions = device_array<unsigned>(32 * dimensions);
  curandDirectionVectors32_t* on_host = nullptr;
  check_curand(curandGetDirectionVectors32(&on_host, set));
  check(cudaMemcpy(directions.get(), on_host, dimensions * sizeof *on_host, cudaMemcpyHostToDevice));
  return directions;
}

/// Adds every thread's `sum` to `total`. Every thread of a warp calls it.
template <class Real>
__device__ void add_to(double* total, Real sum) {
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

}  // namespace warptab::bench
