// The GPU's copy of a table that is too large to be compiled into device code.
#pragma once

#include <warptab/detail/per_context.cuh>

namespace warptab::detail {

class WARPTAB_HIDDEN device_copy {
 public:
  /// The address of the data on the current device. The first call there allocates and copies, and waits for that.
  const void* of(const void* host_data, u64 bytes) {
    return copies_.find([&](cudaStream_t stream) {
      void* copy = nullptr;
      check_cuda(cudaMalloc(&copy, bytes), "allocate a table on the GPU");
      check_cuda(cudaMemcpyAsync(copy, host_data, bytes, cudaMemcpyHostToDevice, stream), "copy a table to the GPU");
      return copy;
    });
  }

 private:
  per_context<const void*> copies_;
};

}  // namespace warptab::detail
