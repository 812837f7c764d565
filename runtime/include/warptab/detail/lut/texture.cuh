// Texture objects for tables, made at first use.
#pragma once

#include <pthread.h>

#include <warptab/detail/device.cuh>
#include <warptab/detail/lut/shape.hpp>

namespace warptab::detail::lookup {

/// Texels of one chunk each, to be fetched exactly.
inline cudaTextureObject_t make_fetched_texture(const array& values, const void* data) {
  const int bits = values.chunk_bytes() < 4 ? 8 * values.chunk_bytes() : 32;
  const int wide = values.chunk_bytes() == 16 ? 32 : 0;
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  auto& linear = resource.res.linear;
  linear.desc = {bits, values.chunk_bytes() >= 8 ? 32 : 0, wide, wide, cudaChannelFormatKindUnsigned};
  linear.sizeInBytes = size_t{values.records} * values.record_bytes();
  detail::check_cuda(cudaMalloc(&linear.devPtr, linear.sizeInBytes), "allocate a texture");
  detail::check_cuda(cudaMemcpy(linear.devPtr, data, linear.sizeInBytes, cudaMemcpyHostToDevice), "fill a texture");
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  detail::check_cuda(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), "make a texture");
  return texture;
}

/// Texels of one record each, which the hardware interpolates. The last axis is the texture's x.
inline cudaTextureObject_t make_filtered_texture(const grid& records, const void* data) {
  const int bits = 8 * size_of(records.values.type);
  const int wide = records.values.width == 4 ? bits : 0;
  const cudaChannelFormatDesc format{bits, records.values.width >= 2 ? bits : 0, wide, wide,
                                     cudaChannelFormatKindFloat};
  const auto extent = [&](size_t absent) {
    const auto size = [&](int back) {
      return back < records.inputs ? records.axes[records.inputs - 1 - back].records : absent;
    };
    return cudaExtent{size(0), size(1), size(2)};
  };
  cudaMemcpy3DParms copy{};
  copy.extent = extent(1);
  copy.srcPtr = {const_cast<void*>(data), copy.extent.width * records.values.record_bytes(), copy.extent.width,
                 copy.extent.height};
  copy.kind = cudaMemcpyHostToDevice;
  detail::check_cuda(cudaMalloc3DArray(&copy.dstArray, &format, extent(0)), "allocate a texture");
  detail::check_cuda(cudaMemcpy3D(&copy), "fill a texture");
  cudaResourceDesc resource{};
  resource.res.array.array = copy.dstArray;
  cudaTextureDesc sampling{};
  for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture = 0;
  detail::check_cuda(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), "make a texture");
  return texture;
}

/// One table's texture in each CUDA context. They live as long as their contexts do.
class texture_cache {
 public:
  template <class Make>
  cudaTextureObject_t find(Make make) {
    // The identity of the legacy stream differs between devices, and after cudaDeviceReset.
    unsigned long long context = 0;
    detail::check_cuda(cudaStreamGetId(cudaStreamLegacy, &context), "find the current context");
    const guard held(mutex_);
    for (const entry* known = first_; known != nullptr; known = known->next) {
      if (known->context == context) return known->texture;
    }
    const cudaTextureObject_t texture = make();
    // A copy from pageable memory may return before it is done, and other streams do not wait for it.
    detail::check_cuda(cudaStreamSynchronize(cudaStreamLegacy), "fill a texture");
    first_ = new entry{context, texture, first_};
    return texture;
  }

 private:
  struct entry {
    unsigned long long context;
    cudaTextureObject_t texture;
    const entry* next;
  };

  // Not std::mutex, whose header would add to every file's compile time.
  struct guard {
    explicit guard(pthread_mutex_t& mutex) : mutex(mutex) { pthread_mutex_lock(&mutex); }
    ~guard() { pthread_mutex_unlock(&mutex); }
    pthread_mutex_t& mutex;
  };

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  const entry* first_ = nullptr;
};

}  // namespace warptab::detail::lookup
