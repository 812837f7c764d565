// Scratch memory for a call that waits for its own work, kept from one call to the next.
//
// Allocating device memory, and copying from it to pageable memory, each take longer than a small kernel runs.
#pragma once

#include <list>
#include <mutex>
#include <warptab/detail/per_context.cuh>

namespace warptab::detail {

/// At least `bytes` on the current device, and as many in pinned host memory, for the work of one stream.
/// The memory lasts as long as its context does.
class WARPTAB_HIDDEN workspace {
 public:
  workspace(u64 bytes, cudaStream_t stream) : stream_(stream) {
    const outside_capture relaxed;
    const unsigned long long context = current_context();
    const std::lock_guard<std::mutex> lock(guard_);
    for (auto spare = idle_.begin(); spare != idle_.end(); ++spare) {
      if (spare->context != context || spare->bytes < bytes) continue;
      own_.splice(own_.end(), idle_, spare);
      return;
    }
    block made{context, 64 << 10, nullptr, nullptr};
    while (made.bytes < bytes) made.bytes *= 2;
    check_cuda(cudaMalloc(&made.device, made.bytes), "allocate device memory");
    const cudaError_t code = cudaMallocHost(&made.host, made.bytes);
    if (code != cudaSuccess) cudaFree(made.device);
    check_cuda(code, "allocate pinned memory");
    own_.push_back(made);
  }
  ~workspace() {
    // After an error, earlier work may still be queued.
    if (!is_idle_) cudaStreamSynchronize(stream_);
    const std::lock_guard<std::mutex> lock(guard_);
    idle_.splice(idle_.begin(), own_);
  }
  workspace(const workspace&) = delete;
  workspace& operator=(const workspace&) = delete;

  /// Waits for the stream's work. `action` completes "cannot ...".
  void wait(const char* action) {
    check_cuda(cudaStreamSynchronize(stream_), action);
    is_idle_ = true;
  }

  char* on_device() const { return own_.front().device; }
  char* on_host() const { return own_.front().host; }

 private:
  struct block {
    unsigned long long context;
    u64 bytes;
    char* device;
    char* host;
  };

  static inline std::mutex guard_;
  static inline std::list<block> idle_;
  /// One block.
  std::list<block> own_;
  cudaStream_t stream_;
  bool is_idle_ = false;
};

}  // namespace warptab::detail
