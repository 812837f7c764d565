// Running a call on the GPU that holds its array, and leaving the caller's thread as it was.
//
// The runtime API cannot do that. A thread that has never used CUDA reports device 0, and cudaSetDevice(0) would then
// create a context there, at a cost of hundreds of megabytes on a GPU that may be another job's. The driver API can
// restore "no context". Its functions are looked up, so that a library which holds this loads without a driver.
#pragma once

#include <cuda.h>

#include <warptab/detail/driver.cuh>

namespace warptab::detail {

/// Makes the GPU that holds `data` current for a while. Memory that every GPU can reach, such as managed memory, leaves
/// the device as it is if the thread has one.
class WARPTAB_HIDDEN device_of {
 public:
  explicit device_of(const void* data) {
    int devices = 0;
    check_cuda(cudaGetDeviceCount(&devices), "use the GPU");
    static auto* const get_context = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
    static auto* const set_context = driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
    static auto* const describe = driver_function<decltype(cuPointerGetAttributes)>("cuPointerGetAttributes");
    set_context_ = set_context;

    unsigned type = 0;
    unsigned managed = 0;
    int device = -1;
    CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void* answers[] = {&type, &managed, &device};
    check_driver(get_context(&previous_));
    check_driver(describe(3, wanted, answers, reinterpret_cast<CUdeviceptr>(data)));
    if (type == 0) return;
    const bool is_elsewhere = type == CU_MEMORYTYPE_DEVICE && managed == 0 && device != current_device();
    if (previous_ == nullptr || is_elsewhere) check_cuda(cudaSetDevice(device), "select the array's device");
  }
  ~device_of() { set_context_(previous_); }
  device_of(const device_of&) = delete;
  device_of& operator=(const device_of&) = delete;

 private:
  static void check_driver(CUresult code) {
    if (code != CUDA_SUCCESS) throw error(status::cuda_error, "cannot find the array's GPU: driver error %d", code);
  }

  decltype(cuCtxSetCurrent)* set_context_ = nullptr;
  CUcontext previous_ = nullptr;
};

}  // namespace warptab::detail
