// GPUs, through the CUDA driver alone. It is loaded at its first use, so the module builds and imports without CUDA.
// All work runs in a device's primary context, which PyTorch, CuPy and JAX use too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <warptab/detail/gpu.hpp>

namespace warptab::python::gpu {

/// The value of a cudaStream_t.
using Stream = std::uintptr_t;

class Leftovers;

class Device {
 public:
  /// Throws warptab::error if there is no such GPU.
  static const Device& at(int number);

  void wait_for(Stream stream) const;

  int number;
  /// 90 for sm_90.
  int architecture;
  /// The newest CUDA that the driver runs, such as 13.
  int cuda_release;
  detail::gpu_profile profile;
  u32 processors;
  u64 cache_bytes;
  void* context;
  Stream upload_stream;
  std::shared_ptr<Leftovers> leftovers;
};

/// A copy of some bytes on each device that needs one.
class DeviceCopies {
 public:
  /// The first call for a device copies the bytes there, and waits until they have arrived.
  const void* on(const Device& device, std::span<const std::byte> bytes);
  /// Null if the device has no copy yet.
  const void* find(const Device& device);

 private:
  std::mutex mutex_;
  std::map<int, std::shared_ptr<void>> copies_;
};

/// What NVRTC has made: a cubin, and the name of its kernel there.
struct Binary {
  std::string cubin;
  std::string name;
};

struct Grid {
  u32 blocks;
  u32 threads;
  u32 shared_bytes = 0;
  u32 block_rows = 1;
};

/// A kernel on one device.
class Kernel {
 public:
  /// `embedded` is copied into the binary's array `embedded_data`, unless it is empty.
  Kernel(const Device& device, const Binary& binary, std::span<const std::byte> embedded);

  /// Each argument has the layout of the kernel's parameter, or is an integer at least as wide.
  template <class... Arguments>
  void launch(Grid grid, Stream stream, const Arguments&... arguments) const {
    const void* addresses[] = {&arguments...};
    launch_with(grid, stream, addresses);
  }

  /// The largest block, and the one that keeps most threads running.
  u32 most_threads() const;
  u32 fullest_threads() const;
  /// How many blocks of this size a multiprocessor runs at once, if they stage nothing.
  u32 resident_blocks(u32 threads) const;

 private:
  void launch_with(Grid grid, Stream stream, const void** arguments) const;

  const Device* device_;
  std::shared_ptr<void> module_;
  void* function_ = nullptr;
};

}  // namespace warptab::python::gpu
