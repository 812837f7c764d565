// What a generated header defines, and how code finds its data.
//
// A Form is the struct of a generated header. It derives from form_defaults, and adds `real`, `value_type`,
// `describe()` and `data`.
#pragma once

#include <warptab/detail/lut/shape.hpp>

namespace warptab::detail::lookup {

/// In the order of the `storage` key, and then a texture that interpolates by itself.
enum class storage { constant_expression, constant, global, shared, warp, texture, filtered };

struct form_defaults {
  static constexpr detail::lookup::storage held_in = storage::global;
  static constexpr int warp_size = 32;
  /// NAME.cu holds the data, and `on_device()` finds it for the host.
  static constexpr bool linked = false;
  /// Kernels find the data by `in_device_memory()`.
  static constexpr bool declared = false;
  /// Kernels find the values, which the program has copied to the device, by `uploaded_values()`.
  static constexpr bool uploaded = false;
};

template <class Form>
WARPTAB_HOST_DEVICE const shape& shape_of() {
  static constexpr shape description = Form::describe();
  return description;
}

/// The data, on the side that the calling code runs on.
template <class Form>
WARPTAB_HOST_DEVICE const void* data_of() {
#ifdef __CUDA_ARCH__
  if constexpr (Form::declared) {
    return Form::in_device_memory();
  } else {
    // A kernel may index a constexpr array only if it is a static variable of device code.
    static constexpr auto copy = Form::data;
    return &copy;
  }
#else
  return &Form::data;
#endif
}

#ifdef __CUDA_ARCH__

/// The main values, with each record repeated to fill a line of the cache.
template <class T, u32 Records>
struct alignas(bank_row_bytes) mirror {
  T lines[Records][bank_row_bytes / sizeof(T)];
};

template <u32 Width, class T, u32 Size>
WARPTAB_CONSTEXPR mirror<T, Size / Width> mirror_from(const T (&values)[Size]) {
  mirror<T, Size / Width> made{};
  for (u32 record = 0; record < Size / Width; ++record) {
    for (u32 i = 0; i < bank_row_bytes / sizeof(T); ++i) made.lines[record][i] = values[record * Width + i % Width];
  }
  return made;
}

/// The compiler makes the mirror, so that it adds nothing to a header, nor to a file that does not stage the table.
template <class Form>
WARPTAB_HOST_DEVICE const char* mirror_of() {
  static constexpr auto lines = mirror_from<Form::describe().main.values.width>(Form::data.values);
  return reinterpret_cast<const char*>(&lines);
}

/// Whether the blocks on a multiprocessor leave its cache room for a mirror. That takes the 256 KiB of a data-centre
/// GPU, and no more than 100 KiB of them given to shared memory.
WARPTAB_HOST_DEVICE bool cache_holds_mirror(u32 block_size) {
  u32 shared_bytes;
  asm("mov.u32 %0, %%total_smem_size;" : "=r"(shared_bytes));
  return __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100 && 2048 / block_size * shared_bytes <= 100 << 10;
}

#endif

/// What a kernel cannot find alone. Most tables need none of it, and take no room among the kernel's arguments.
template <bool Needed>
struct handles {
  const void* data;
  u64 texture;
};
template <>
struct handles<false> {};

template <class Form>
inline constexpr bool needs_handles = Form::linked || Form::held_in >= storage::texture;

}  // namespace warptab::detail::lookup
