// The part of a trial that times its work and fetches the results.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <warptab/detail/device.cuh>
#include <warptab/detail/tune/entry.hpp>

namespace warptab::detail {

template <class Work>
void time_trial(trial_call& call, Work work) {
  cudaEvent_t begin, end;
  check_cuda(cudaEventCreate(&begin), "make an event");
  check_cuda(cudaEventCreate(&end), "make an event");
  check_cuda(cudaEventRecord(begin), "record an event");
  const trial_output output = work();
  check_cuda(cudaGetLastError(), "start the trial");
  check_cuda(cudaEventRecord(end), "record an event");
  check_cuda(cudaDeviceSynchronize(), "run the trial");
  float milliseconds = 0;
  check_cuda(cudaEventElapsedTime(&milliseconds, begin, end), "time the trial");
  check_cuda(cudaEventDestroy(begin), "free an event");
  check_cuda(cudaEventDestroy(end), "free an event");

  static void* copy = nullptr;
  copy = std::realloc(copy, output.bytes);
  check_cuda(cudaMemcpy(copy, output.data, output.bytes, cudaMemcpyDefault), "fetch the trial's results");
  call.seconds = 1e-3 * milliseconds;
  call.results = {copy, output.bytes, output.uses};
}

/// A trial_entry for `work`. No exception leaves the library.
template <class Work>
const char* run_trial(trial_call* call, Work work) {
  static char message[256];
  try {
    time_trial(*call, work);
    return nullptr;
  } catch (const std::exception& failure) {
    std::snprintf(message, sizeof message, "%s", failure.what());
    return message;
  }
}

}  // namespace warptab::detail
