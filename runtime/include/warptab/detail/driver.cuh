// Finds a function of the CUDA driver, with no need to link it.
#pragma once

#include <warptab/detail/device.cuh>

namespace warptab::detail {

template <class Function>
WARPTAB_HIDDEN Function* driver_function(const char* name) {
  void* address = nullptr;
#if CUDART_VERSION >= 12050
  check_cuda(cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault), "use the GPU");
#else
  check_cuda(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault), "use the GPU");
#endif
  if (address == nullptr) throw error(status::cuda_error, "the CUDA driver has no function %s", name);
  return reinterpret_cast<Function*>(address);
}

}  // namespace warptab::detail
