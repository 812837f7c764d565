// What the kernels of `warptab tune` share.
//
// Each adds the bits of its results into one word. The sum does not depend on the launch shape, so equal results
// give equal sums.
#pragma once

#include <warptab/detail/tune/entry.hpp>
#include <warptab/launch.cuh>
#include <warptab/static_for.hpp>

namespace warptab::detail {

inline constexpr u32 trial_block = 512;

template <class Value>
__device__ u32 trial_bits(Value value) {
  if constexpr (sizeof value == 8) {
    return static_cast<u32>(bit_cast<u64>(value) ^ bit_cast<u64>(value) >> 32);
  } else if constexpr (sizeof value == 4) {
    return bit_cast<u32>(value);
  } else {
    return value;
  }
}

template <class T>
T* trial_allocate(u64 count) {
  T* data = nullptr;
  check_cuda(cudaMalloc(&data, count * sizeof(T)), "allocate the trial's memory");
  return data;
}

inline u32* cleared_total() {
  static u32* const total = trial_allocate<u32>(1);
  check_cuda(cudaMemsetAsync(total, 0, sizeof *total), "clear the trial's sum");
  return total;
}

}  // namespace warptab::detail
