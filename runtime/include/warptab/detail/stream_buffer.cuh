// Device memory that one call borrows, in the order of its stream.
#pragma once

#include <map>
#include <mutex>
#include <warptab/detail/device.cuh>

namespace warptab::detail {

/// CUDA's default pool gives its memory back at every synchronisation, and getting it again takes longer than a small
/// kernel runs. This pool keeps what it has.
WARPTAB_HIDDEN inline cudaMemPool_t lasting_pool() {
  static std::mutex guard;
  static std::map<int, cudaMemPool_t> pools;
  const int device = current_device();
  const std::lock_guard<std::mutex> lock(guard);
  if (const auto found = pools.find(device); found != pools.end()) return found->second;

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  cudaMemPool_t pool = nullptr;
  check_cuda(cudaMemPoolCreate(&pool, &properties), "make a memory pool");
  u64 kept_bytes = 64 << 20;
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes), "make a memory pool");
  return pools[device] = pool;
}

/// Work that is queued on the stream while this exists can use its memory. `user` names the call, for an error.
class WARPTAB_HIDDEN stream_buffer {
 public:
  stream_buffer(u64 bytes, cudaStream_t stream, const char* user) : stream_(stream) {
    refuse_capture(stream, user);
    check_cuda(cudaMallocFromPoolAsync(&data_, bytes, lasting_pool(), stream), "allocate device memory");
  }
  ~stream_buffer() { cudaFreeAsync(data_, stream_); }
  stream_buffer(const stream_buffer&) = delete;
  stream_buffer& operator=(const stream_buffer&) = delete;

  /// Copies `count` elements from the host, and gives their new place.
  template <class T>
  const T* upload(const T* from, u64 count) const {
    check_cuda(cudaMemcpyAsync(data_, from, count * sizeof(T), cudaMemcpyHostToDevice, stream_), "copy to the GPU");
    return static_cast<const T*>(data_);
  }

 private:
  void* data_ = nullptr;
  cudaStream_t stream_;
};

}  // namespace warptab::detail
