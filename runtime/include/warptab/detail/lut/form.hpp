// What a generated header defines.
//
// A Layout is one arrangement of a table's numbers. It derives from layout_defaults, and adds `layout` (itself),
// `real`, `value_type`, `describe()` and `data`. A Form derives from a Layout, and says where kernels read it and how.
// A Plan names the form `direct`, which needs no set-up, the `staged` forms that a launch may choose instead, and the
// `options` that it chooses among. All of them give the same bits.
#pragma once

#include <warptab/detail/lut/shape.hpp>
#include <warptab/detail/staging_cost.hpp>
#include <warptab/detail/storage.hpp>

namespace warptab::detail::lookup {

/// How many of a table's main values a block keeps in shared memory. It always keeps the axes.
enum class staged_values { all, part, none };

struct layout_defaults {
  /// Structs with a field of type T for each output and for each input, where there are several. See results.hpp.
  template <class T>
  using by_output = void;
  template <class T>
  using by_input = void;

  /// NAME.cu holds the data, and `on_device()` finds it for the host.
  static constexpr bool linked = false;
  /// Kernels find the data by `in_device_memory()`.
  static constexpr bool declared = false;
  /// Kernels find the values, which the program has copied to the device, by `uploaded_values()`.
  static constexpr bool uploaded = false;

  // A Form replaces what differs.

  static constexpr storage held_in = storage::global;
  /// Whether the texture unit interpolates.
  static constexpr bool filtered = false;
  static constexpr int warp_size = 32;
  /// See global_memory.hpp.
  static constexpr u32 group_words = 2;
  /// See shared_memory.hpp.
  static constexpr u32 turns = 1;
  static constexpr bool alternates = false;
  static constexpr staged_values staged = staged_values::all;
};

template <class... Form>
struct forms {};

struct plan_defaults {
  using is_plan = void;
  /// The most shared memory that the tables of a kernel that uses this one may take.
  static constexpr u32 shared_budget = no_shared_budget;
};

/// Where one array lies in a table's shared memory, and how many times over.
struct staged_array {
  u32 offset;
  u32 copies;
};

/// What a launch tells its kernel about a table.
template <int Arrays>
struct placement {
  /// 0 for the direct form, or else a staged one, counted from 1.
  u32 form;
  /// The main values' records in shared memory.
  u32 staged_records;
  /// By array::number.
  staged_array arrays[Arrays];
};

template <int Arrays>
struct option {
  staging_cost cost;
  placement<Arrays> place;
};

template <class Layout>
WARPTAB_HOST_DEVICE const shape& shape_of_layout() {
  static constexpr shape description = Layout::describe();
  return description;
}

template <class Form>
WARPTAB_HOST_DEVICE const shape& shape_of() {
  return shape_of_layout<typename Form::layout>();
}

template <class Layout>
WARPTAB_HOST_DEVICE const void* data_of_layout() {
#ifdef __CUDA_ARCH__
  if constexpr (Layout::declared) {
    return Layout::in_device_memory();
  } else {
    // A kernel may index a constexpr array only if it is a static variable of device code.
    alignas(bank_row_bytes) static constexpr auto copy = Layout::data;
    return &copy;
  }
#else
  return &Layout::data;
#endif
}

/// The data, on the side that the calling code runs on.
template <class Form>
WARPTAB_HOST_DEVICE const void* data_of() {
  return data_of_layout<typename Form::layout>();
}

/// What a kernel cannot find alone: the address of linked data, and a texture. Most tables need neither.
template <bool Needed>
struct handles {
  const void* data;
  u64 texture;
};
template <>
struct handles<false> {};

template <class Form>
inline constexpr bool needs_handles = Form::linked || Form::held_in == storage::texture;

/// The data, with the host's help where that is needed.
template <class Form, class Handles>
WARPTAB_HOST_DEVICE const void* data_of([[maybe_unused]] const Handles& from_host) {
#ifdef __CUDA_ARCH__
  if constexpr (Form::linked) {
    return from_host.data;
  } else
#endif
  {
    return data_of<Form>();
  }
}

}  // namespace warptab::detail::lookup
