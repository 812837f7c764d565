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
    cudaStreamCaptureStatus capture{};
    check_cuda(cudaStreamIsCapturing(stream, &capture), "use the GPU");
    if (capture != cudaStreamCaptureStatusNone) {
      throw error(status::invalid_argument, "%s uses host memory, so it cannot be captured in a graph", user);
    }
    check_cuda(cudaMallocFromPoolAsync(&data_, bytes, lasting_pool(), stream), "allocate device memory");
  }
  ~stream_buffer() { cudaFreeAsync(data_, stream_); }
  stream_buffer(const stream_buffer&) = delete;
  stream_buffer& operator=(const stream_buffer&) = delete;

  template <class T>
  T* at(u64 offset) const {
    return reinterpret_cast<T*>(static_cast<char*>(data_) + offset);
  }

  /// Copies `count` elements from the host to `offset`, and gives their new place.
  template <class T>
  const T* upload(const T* from, u64 count, u64 offset = 0) const {
    check_cuda(cudaMemcpyAsync(at<void>(offset), from, count * sizeof(T), cudaMemcpyHostToDevice, stream_),
               "copy to the GPU");
    return at<const T>(offset);
  }

 private:
  void* data_ = nullptr;
  cudaStream_t stream_;
};

}  // namespace warptab::detail
