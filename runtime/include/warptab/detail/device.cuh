// What host code checks before and after it starts work on a GPU.
#pragma once

#include <cuda_runtime.h>

#include <warptab/error.hpp>

namespace warptab::detail {

/// Throws unless `code` is success. `action` completes "cannot ...".
WARPTAB_HIDDEN inline void check_cuda(cudaError_t code, const char* action) {
  if (code == cudaSuccess) return;
  if (code == cudaErrorNoDevice || code == cudaErrorInsufficientDriver || code == cudaErrorStubLibrary) {
    throw error(status::no_device, "cannot %s: there is no usable GPU (%s)", action, cudaGetErrorString(code));
  }
  throw error(status::cuda_error, "cannot %s: %s (%s)", action, cudaGetErrorString(code), cudaGetErrorName(code));
}

WARPTAB_HIDDEN inline int current_device() {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "find the current device");
  return device;
}

WARPTAB_HIDDEN inline int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, attribute, current_device()), "query the device");
  return value;
}

/// Throws if `stream` is being captured. `user` names a call that reads or writes the host's memory.
WARPTAB_HIDDEN inline void refuse_capture(cudaStream_t stream, const char* user) {
  cudaStreamCaptureStatus capture{};
  check_cuda(cudaStreamIsCapturing(stream, &capture), "use the GPU");
  if (capture != cudaStreamCaptureStatusNone) {
    throw error(status::invalid_argument, "%s uses host memory, so it cannot be captured in a graph", user);
  }
}

/// The bytes from `data` to the end of its allocation, if the graph that `stream` is capturing made that, or else 0.
/// CUDA knows nothing of such memory until the graph runs.
WARPTAB_HIDDEN inline u64 captured_bytes(const void* data, cudaStream_t stream) {
  cudaStreamCaptureStatus capture{};
  cudaGraph_t graph = nullptr;
  check_cuda(cudaStreamGetCaptureInfo(stream, &capture, nullptr, &graph), "inspect the stream");
  if (capture != cudaStreamCaptureStatusActive) return 0;
  size_t count = 0;
  check_cuda(cudaGraphGetNodes(graph, nullptr, &count), "inspect the graph");
  if (count == 0) return 0;
  // Not a std::vector, whose header would add to every file's compile time.
  const struct node_list {
    cudaGraphNode_t* at;
    ~node_list() { delete[] at; }
  } nodes{new cudaGraphNode_t[count]};
  check_cuda(cudaGraphGetNodes(graph, nodes.at, &count), "inspect the graph");
  u64 most = 0;
  for (size_t i = 0; i < count; ++i) {
    cudaGraphNodeType type{};
    check_cuda(cudaGraphNodeGetType(nodes.at[i], &type), "inspect the graph");
    if (type != cudaGraphNodeTypeMemAlloc) continue;
    cudaMemAllocNodeParams allocation{};
    check_cuda(cudaGraphMemAllocNodeGetParams(nodes.at[i], &allocation), "inspect the graph");
    // A graph may give out an address again once it is freed.
    const u64 offset = reinterpret_cast<u64>(data) - reinterpret_cast<u64>(allocation.dptr);
    if (offset < allocation.bytesize && allocation.bytesize - offset > most) most = allocation.bytesize - offset;
  }
  return most;
}

/// Throws unless work in `stream` on the current device can reach the first and the last of `count` elements, as
/// device, managed or mapped memory, or as any host memory on a GPU that reads that. This catches most buffers that are
/// far too short. `name` is the argument's.
template <class T>
WARPTAB_HIDDEN void check_device_array(const T* data, u64 count, const char* name, cudaStream_t stream) {
  if (data == nullptr) throw error(status::invalid_argument, "%s is null; pass memory from cudaMalloc", name);
  if (reinterpret_cast<u64>(data) % alignof(T) != 0) {
    throw error(status::invalid_argument, "%s is not aligned to its elements, of %zu bytes", name, sizeof(T));
  }
  cudaPointerAttributes first{};
  check_cuda(cudaPointerGetAttributes(&first, data), "use the GPU");
  cudaPointerAttributes last = first;
  if (count > 1) check_cuda(cudaPointerGetAttributes(&last, data + (count - 1)), "use the GPU");
  const bool unknown = first.type == cudaMemoryTypeUnregistered || last.type == cudaMemoryTypeUnregistered;
  const u64 captured = unknown ? captured_bytes(data, stream) : 0;
  if (captured / sizeof(T) >= count) return;

  if ((first.type == cudaMemoryTypeUnregistered && captured == 0) ||
      (first.type == cudaMemoryTypeHost && first.devicePointer != data)) {
    if (device_attribute(cudaDevAttrPageableMemoryAccess) != 0) return;
    throw error(status::invalid_argument, "%s is a host pointer; pass memory from cudaMalloc", name);
  }
  if (unknown) {
    throw error(status::invalid_argument, "%s is too short for %llu elements", name,
                static_cast<unsigned long long>(count));
  }
  if (first.devicePointer == nullptr) {
    throw error(status::invalid_argument,
                "%s is on device %d, which the current device cannot reach; call cudaSetDevice", name, first.device);
  }
}

/// Where the current device keeps a __device__ or __constant__ variable.
template <class Variable>
WARPTAB_HIDDEN const void* device_address(const Variable& variable) {
  void* address = nullptr;
  check_cuda(cudaGetSymbolAddress(&address, variable), "find a table on the GPU");
  return address;
}

template <class T>
using as_given = conditional<true, T, T>;

/// Starts a kernel, and throws this launch's own error. An earlier one stays for cudaGetLastError to report.
/// The caller raises the kernel's limit on shared memory: setting it here could lower it under another thread's launch.
template <class... Parameters>
WARPTAB_HIDDEN void launch_kernel(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, u64 shared_bytes,
                                  cudaStream_t stream, as_given<Parameters>... arguments) {
  void* addresses[] = {&arguments..., nullptr};
  check_cuda(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), blocks, threads, addresses, shared_bytes, stream),
             "launch a kernel");
}

}  // namespace warptab::detail
