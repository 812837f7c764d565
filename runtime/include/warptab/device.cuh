// What host code checks before and after it starts work on a GPU.
#pragma once

#include <cuda_runtime.h>

#include <warptab/error.hpp>

namespace warptab::detail {

/// Throws unless `code` is success. `action` completes "cannot ...".
inline void check_cuda(cudaError_t code, const char* action) {
  if (code == cudaSuccess) return;
  if (code == cudaErrorNoDevice || code == cudaErrorInsufficientDriver || code == cudaErrorStubLibrary) {
    throw error(status::no_device, "cannot %s: there is no usable GPU (%s)", action, cudaGetErrorString(code));
  }
  throw error(status::cuda_error, "cannot %s: %s (%s)", action, cudaGetErrorString(code), cudaGetErrorName(code));
}

inline int current_device() {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "find the current device");
  return device;
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, attribute, current_device()), "query the device");
  return value;
}

/// Throws unless the current device can reach `data` as device, managed or mapped memory. `name` is the argument's.
template <class T>
void check_device_pointer(const T* data, const char* name) {
  if (data == nullptr) throw error(status::invalid_argument, "%s is null; pass memory from cudaMalloc", name);
  if (reinterpret_cast<u64>(data) % alignof(T) != 0) {
    throw error(status::invalid_argument, "%s is not aligned to its elements, of %zu bytes", name, sizeof(T));
  }
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, data), "use the GPU");
  if (attributes.type == cudaMemoryTypeUnregistered ||
      (attributes.type == cudaMemoryTypeHost && attributes.devicePointer != data)) {
    throw error(status::invalid_argument, "%s is a host pointer; pass memory from cudaMalloc", name);
  }
  if (attributes.devicePointer == nullptr) {
    throw error(status::invalid_argument,
                "%s is on device %d, which the current device cannot reach; call cudaSetDevice", name,
                attributes.device);
  }
}

/// The same for the first and the last of `count` elements, which catches most buffers that are far too short.
template <class T>
void check_device_array(const T* data, u64 count, const char* name) {
  check_device_pointer(data, name);
  if (count < 2) return;
  cudaPointerAttributes last{};
  check_cuda(cudaPointerGetAttributes(&last, data + (count - 1)), "use the GPU");
  if (last.type == cudaMemoryTypeUnregistered) {
    throw error(status::invalid_argument, "%s is too short for %llu elements", name,
                static_cast<unsigned long long>(count));
  }
}

/// Where the current device keeps a __device__ or __constant__ variable.
template <class Variable>
const void* device_address(const Variable& variable) {
  void* address = nullptr;
  check_cuda(cudaGetSymbolAddress(&address, variable), "find a table on the GPU");
  return address;
}

template <class T>
using as_given = conditional<true, T, T>;

/// Starts a kernel, and throws this launch's own error. An earlier one stays for cudaGetLastError to report.
template <class... Parameters>
void launch_kernel(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, u64 shared_bytes, cudaStream_t stream,
                   as_given<Parameters>... arguments) {
  const auto* function = reinterpret_cast<const void*>(kernel);
  // The default limit, 48 KiB, counts the kernel's static shared memory too.
  if (shared_bytes > 32 * 1024) {
    check_cuda(
        cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shared_bytes)),
        "reserve shared memory");
  }
  void* addresses[] = {&arguments..., nullptr};
  check_cuda(cudaLaunchKernel(function, blocks, threads, addresses, shared_bytes, stream), "launch a kernel");
}

}  // namespace warptab::detail
