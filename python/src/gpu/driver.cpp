#include "gpu/driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <utility>
#include <vector>
#include <warptab/error.hpp>

namespace warptab::python::gpu {
namespace {

// The numbers and signatures of cuda.h. Its handles are pointers, and its enumerations are ints.

enum class Attribute {
  multiprocessors = 16,
  cache_bytes = 38,
  multiprocessor_threads = 39,
  major = 75,
  minor = 76,
  multiprocessor_shared_bytes = 81,
  block_shared_bytes = 97,
};
enum class KernelAttribute { most_threads = 0, static_shared_bytes = 1, most_dynamic_shared_bytes = 8 };
constexpr unsigned non_blocking_stream = 1;
constexpr int relaxed_capture = 2;
constexpr int error_no_device = 100;
constexpr int error_invalid_device = 101;
constexpr int error_stub_library = 34;

void* find_function(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw error(status::no_device, "there is no usable GPU: NVIDIA's driver is not installed");
  void* address = dlsym(library, name);
  if (address == nullptr) throw error(status::cuda_error, "the CUDA driver has no function %s; update it", name);
  return address;
}

template <class... Parameters>
class Function {
 public:
  explicit Function(const char* name)
      : name_(name), call_(reinterpret_cast<int (*)(Parameters...)>(find_function(name))) {}

  void operator()(Parameters... arguments) const {
    const int code = call_(arguments...);
    if (code == 0) return;
    const char* text = "unknown error";
    const char* found = nullptr;
    if (Function<int, const char**>("cuGetErrorString").succeeds(code, &found)) text = found;
    if (code == error_no_device || code == error_invalid_device || code == error_stub_library) {
      throw error(status::no_device, "there is no usable GPU: %s", text);
    }
    throw error(status::cuda_error, "%s failed: %s (%d)", name_, text, code);
  }

  bool succeeds(Parameters... arguments) const { return call_(arguments...) == 0; }

 private:
  const char* name_;
  int (*call_)(Parameters...);
};

struct Driver {
  Function<unsigned> initialise{"cuInit"};
  Function<int*> version{"cuDriverGetVersion"};
  Function<int*, int> find_device{"cuDeviceGet"};
  Function<int*, Attribute, int> device_attribute{"cuDeviceGetAttribute"};
  Function<void**, int> retain_context{"cuDevicePrimaryCtxRetain"};
  Function<void*> push_context{"cuCtxPushCurrent_v2"};
  Function<void**> pop_context{"cuCtxPopCurrent_v2"};
  Function<> wait_for_context{"cuCtxSynchronize"};
  Function<int*> exchange_capture_mode{"cuThreadExchangeStreamCaptureMode"};
  Function<Stream*, unsigned> create_stream{"cuStreamCreate"};
  Function<Stream> wait_for_stream{"cuStreamSynchronize"};
  Function<Stream, int*> is_capturing{"cuStreamIsCapturing"};
  Function<void**, std::size_t> allocate{"cuMemAlloc_v2"};
  Function<void*> free{"cuMemFree_v2"};
  Function<void*, const void*, std::size_t, Stream> copy_to_device{"cuMemcpyHtoDAsync_v2"};
  Function<void**, const void*> load_module{"cuModuleLoadData"};
  Function<void*> unload_module{"cuModuleUnload"};
  Function<void**, void*, const char*> find_kernel{"cuModuleGetFunction"};
  Function<void**, std::size_t*, void*, const char*> find_array{"cuModuleGetGlobal_v2"};
  Function<int*, KernelAttribute, void*> kernel_attribute{"cuFuncGetAttribute"};
  Function<void*, KernelAttribute, int> set_kernel_attribute{"cuFuncSetAttribute"};
  Function<int*, void*, int, std::size_t> resident_blocks{"cuOccupancyMaxActiveBlocksPerMultiprocessor"};
  Function<int*, int*, void*, void*, std::size_t, int> fullest_block{"cuOccupancyMaxPotentialBlockSize"};
  /// The kernel, the grid's and the block's three extents, shared bytes, the stream and the arguments.
  Function<void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream, const void**, void**>
      launch{"cuLaunchKernel"};
};

const Driver& driver() {
  static const Driver functions;
  return functions;
}

/// While this lives, the thread's calls go to the device. The caller's own context then comes back.
class Current {
 public:
  explicit Current(const Device& device) { driver().push_context(device.context); }
  ~Current() {
    void* popped = nullptr;
    driver().pop_context.succeeds(&popped);
  }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
};

/// The same, and the thread may also allocate memory and wait for a stream of its own while a graph is being captured.
class OutsideCapture : Current {
 public:
  explicit OutsideCapture(const Device& device) : Current(device) { driver().exchange_capture_mode(&mode_); }
  ~OutsideCapture() { driver().exchange_capture_mode.succeeds(&mode_); }
  OutsideCapture(const OutsideCapture&) = delete;
  OutsideCapture& operator=(const OutsideCapture&) = delete;

 private:
  int mode_ = relaxed_capture;
};

/// Once this returns, a kernel on any stream finds the bytes. The default stream would promise that only to some.
void upload(const Device& device, void* to, std::span<const std::byte> bytes) {
  driver().copy_to_device(to, bytes.data(), bytes.size(), device.upload_stream);
  driver().wait_for_stream(device.upload_stream);
}

}  // namespace

/// Memory and modules that no table uses any more. Queued kernels may, so they are released only after a wait for the
/// device. A destructor cannot wait: it holds the GIL, and may run while a graph is being captured. So they gather
/// here, and a later launch releases many at once.
class Leftovers {
 public:
  /// The handle comes here when its last owner has gone.
  std::shared_ptr<void> own(void* handle, u64 bytes, const Function<void*>& release) {
    return {handle, [this, bytes, &release](void* unused) {
              const std::lock_guard held(mutex_);
              releases_.emplace_back([unused, &release] { release(unused); });
              bytes_ += std::max(bytes, least_counted_bytes);
            }};
  }

  /// For the current device. `stream` is the caller's.
  void release_if_many(Stream stream) {
    if (bytes_ < most_bytes) return;
    int capturing = 0;
    if (!driver().is_capturing.succeeds(stream, &capturing) || capturing != 0) return;
    std::unique_lock held(mutex_);
    const auto releases = std::exchange(releases_, {});
    bytes_ = 0;
    held.unlock();
    driver().wait_for_context();
    for (const auto& release : releases) release();
  }

 private:
  static constexpr u64 most_bytes = 32 << 20;
  static constexpr u64 least_counted_bytes = 128 << 10;

  std::mutex mutex_;
  std::vector<std::function<void()>> releases_;
  std::atomic<u64> bytes_ = 0;
};

namespace {

Device open_device(int number) {
  driver().initialise(0);
  int handle = 0;
  driver().find_device(&handle, number);
  const auto query = [&](Attribute attribute) {
    int value = 0;
    driver().device_attribute(&value, attribute, handle);
    return value;
  };
  Device device{number, 10 * query(Attribute::major) + query(Attribute::minor)};
  driver().version(&device.cuda_release);
  device.cuda_release /= 1000;
  device.profile =
      detail::profile_of(device.architecture)
          .with_limits(query(Attribute::multiprocessor_threads), query(Attribute::multiprocessor_shared_bytes),
                       query(Attribute::block_shared_bytes));
  device.processors = query(Attribute::multiprocessors);
  device.cache_bytes = query(Attribute::cache_bytes);
  driver().retain_context(&device.context, handle);
  const OutsideCapture current(device);
  driver().create_stream(&device.upload_stream, non_blocking_stream);
  device.leftovers = std::make_shared<Leftovers>();
  return device;
}

int attribute_of(void* kernel, KernelAttribute attribute) {
  int value = 0;
  driver().kernel_attribute(&value, attribute, kernel);
  return value;
}

}  // namespace

const Device& Device::at(int number) {
  static std::mutex mutex;
  // Never destroyed, since a table may outlive the statics of this file.
  static auto* const devices = new std::map<int, Device>;
  const std::lock_guard held(mutex);
  auto known = devices->find(number);
  if (known == devices->end()) known = devices->emplace(number, open_device(number)).first;
  return known->second;
}

void Device::wait_for(Stream stream) const {
  const Current current(*this);
  driver().wait_for_stream(stream);
}

const void* DeviceCopies::find(const Device& device) {
  const std::lock_guard held(mutex_);
  return copies_[device.number].get();
}

const void* DeviceCopies::on(const Device& device, std::span<const std::byte> bytes) {
  const std::lock_guard held(mutex_);
  std::shared_ptr<void>& kept = copies_[device.number];
  if (!kept) {
    const OutsideCapture current(device);
    void* address = nullptr;
    driver().allocate(&address, bytes.size());
    std::shared_ptr<void> copy = device.leftovers->own(address, bytes.size(), driver().free);
    upload(device, address, bytes);
    kept = std::move(copy);
  }
  return kept.get();
}

Kernel::Kernel(const Device& device, const Binary& binary, std::span<const std::byte> embedded) : device_(&device) {
  const OutsideCapture current(device);
  void* module = nullptr;
  driver().load_module(&module, binary.cubin.c_str());
  module_ = device.leftovers->own(module, binary.cubin.size() + embedded.size(), driver().unload_module);
  driver().find_kernel(&function_, module, binary.name.c_str());
  const int room = static_cast<int>(device.profile.block_shared_bytes);
  driver().set_kernel_attribute(function_, KernelAttribute::most_dynamic_shared_bytes,
                                room - attribute_of(function_, KernelAttribute::static_shared_bytes));
  if (embedded.empty()) return;
  void* array = nullptr;
  std::size_t size = 0;
  driver().find_array(&array, &size, module, "embedded_data");
  upload(device, array, embedded);
}

u32 Kernel::most_threads() const {
  const Current current(*device_);
  return attribute_of(function_, KernelAttribute::most_threads);
}

u32 Kernel::fullest_threads() const {
  const Current current(*device_);
  int blocks = 0;
  int threads = 0;
  driver().fullest_block(&blocks, &threads, function_, nullptr, 0, 0);
  return threads;
}

u32 Kernel::resident_blocks(u32 threads) const {
  const Current current(*device_);
  int blocks = 0;
  driver().resident_blocks(&blocks, function_, static_cast<int>(threads), 0);
  return blocks;
}

void Kernel::launch_with(Grid grid, Stream stream, const void** arguments) const {
  const Current current(*device_);
  device_->leftovers->release_if_many(stream);
  driver().launch(function_, grid.blocks, grid.block_rows, 1, grid.threads, 1, 1, grid.shared_bytes, stream, arguments,
                  nullptr);
}

}  // namespace warptab::python::gpu
