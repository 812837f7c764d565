// Something that is made on a GPU at its first use, such as a texture, even while a graph is being captured.
#pragma once

#include <pthread.h>

#include <warptab/detail/driver.cuh>

namespace warptab::detail {

/// While this lives, the thread may allocate memory and wait for a stream of its own, whatever is being captured.
class WARPTAB_HIDDEN outside_capture {
 public:
  outside_capture() { check_cuda(cudaThreadExchangeStreamCaptureMode(&mode_), "use the GPU"); }
  ~outside_capture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  outside_capture(const outside_capture&) = delete;
  outside_capture& operator=(const outside_capture&) = delete;

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// A number that differs between devices, and after cudaDeviceReset. Only the driver has one that needs no stream.
WARPTAB_HIDDEN inline unsigned long long current_context() {
  static const auto context_id = driver_function<int(void*, unsigned long long*)>("cuCtxGetId");
  // This makes the current device's context, if there is none yet.
  check_cuda(cudaFree(nullptr), "use the GPU");
  unsigned long long id = 0;
  if (context_id(nullptr, &id) != 0) check_cuda(cudaErrorInsufficientDriver, "use the GPU");
  return id;
}

/// One value for each CUDA context. It lives as long as its context does.
template <class Value>
class WARPTAB_HIDDEN per_context {
 public:
  /// Calls `make(stream)` if this context has no value yet, and waits for the work that it has put in the stream.
  template <class Make>
  Value find(Make make) {
    const outside_capture relaxed;
    const unsigned long long context = current_context();
    const guard held(mutex_);
    for (const entry* known = first_; known != nullptr; known = known->next) {
      if (known->context == context) return known->value;
    }
    const own_stream own;
    const Value value = make(own.stream);
    check_cuda(cudaStreamSynchronize(own.stream), "copy a table to the GPU");
    first_ = new entry{context, value, first_};
    return value;
  }

 private:
  struct entry {
    unsigned long long context;
    Value value;
    const entry* next;
  };

  /// Using the default stream would end the capture of any blocking one.
  struct own_stream {
    own_stream() { check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream"); }
    ~own_stream() { cudaStreamDestroy(stream); }
    cudaStream_t stream = nullptr;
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

}  // namespace warptab::detail
