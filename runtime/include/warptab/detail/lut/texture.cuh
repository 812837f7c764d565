// Texture objects for tables, made at first use.
#pragma once

#include <warptab/detail/lut/form.hpp>
#include <warptab/detail/per_context.cuh>

namespace warptab::detail::lookup {

/// Texels of one chunk each, to be fetched exactly.
WARPTAB_HIDDEN inline cudaTextureObject_t make_fetched_texture(const array& values, const void* data,
                                                               cudaStream_t stream) {
  const int bits = values.chunk_bytes() < 4 ? 8 * values.chunk_bytes() : 32;
  const int wide = values.chunk_bytes() == 16 ? 32 : 0;
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  auto& linear = resource.res.linear;
  linear.desc = {bits, values.chunk_bytes() >= 8 ? 32 : 0, wide, wide, cudaChannelFormatKindUnsigned};
  linear.sizeInBytes = size_t{values.records} * values.record_bytes();
  check_cuda(cudaMalloc(&linear.devPtr, linear.sizeInBytes), "allocate a texture");
  check_cuda(cudaMemcpyAsync(linear.devPtr, data, linear.sizeInBytes, cudaMemcpyHostToDevice, stream),
             "fill a texture");
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  check_cuda(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), "make a texture");
  return texture;
}

/// Texels of one record each, which the hardware interpolates. The last axis is the texture's x.
WARPTAB_HIDDEN inline cudaTextureObject_t make_filtered_texture(const grid& records, const void* data,
                                                                cudaStream_t stream) {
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
  check_cuda(cudaMalloc3DArray(&copy.dstArray, &format, extent(0)), "allocate a texture");
  check_cuda(cudaMemcpy3DAsync(&copy, stream), "fill a texture");
  cudaResourceDesc resource{};
  resource.res.array.array = copy.dstArray;
  cudaTextureDesc sampling{};
  for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture = 0;
  check_cuda(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), "make a texture");
  return texture;
}

template <class Form>
WARPTAB_HIDDEN cudaTextureObject_t texture_of() {
  static per_context<cudaTextureObject_t> textures;
  return textures.find([](cudaStream_t stream) {
    const grid& records = shape_of<Form>().main;
    return Form::filtered ? make_filtered_texture(records, &Form::data, stream)
                          : make_fetched_texture(records.values, &Form::data, stream);
  });
}

}  // namespace warptab::detail::lookup
