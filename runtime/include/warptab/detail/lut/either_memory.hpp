// Reads a table through generic addresses, which may point to shared memory or to global memory.
//
// A kernel that warptab::launch starts learns only at run time whether its tables are staged. A test before each lookup
// would slow a short one by a third, since the compiler issues both sides under predicates. Where both memories hold
// the same layout, they differ only in an address and two strides, and one load serves both.
#pragma once

#include <warptab/detail/lut/shared_memory.hpp>

namespace warptab::detail::lookup {

/// Generic loads take longer than shared ones where lanes meet in a bank. So they serve only the lookups of a few
/// instructions and one record, in which the test would cost more.
WARPTAB_CONSTEXPR bool is_short_lookup(const shape& table) {
  return table.main.method == method::index || (table.main.inputs == 1 && table.main.method != method::linear);
}

/// Whether neither form has a way of reading that the other lacks.
template <class Direct, class Staged>
inline constexpr bool read_alike =
    is_same<typename Direct::layout, typename Staged::layout>&& Direct::held_in == storage::global&& Staged::held_in ==
        storage::shared&& Staged::staged == staged_values::all&& Direct::turns == 1 &&
    Staged::turns == 1;

template <class Form>
class either_memory {
 public:
  using form = Form;

  WARPTAB_HOST_DEVICE explicit either_memory(const global_memory<Form>& global) {
    for_each_array(shape_of<Form>(), [&](const array& from) {
      if (from.records != 0) point_to(from, global.base(from) + from.offset, from.record_bytes(), from.chunk_bytes());
    });
  }

  /// Reads from now on what shared_memory::fill has copied.
  template <class Placement>
  WARPTAB_HOST_DEVICE void move_to(const Placement& place, const unsigned char* shared) {
    for_each_array(shape_of<Form>(), [&](const array& from) {
      if (from.records == 0) return;
      const staged_array where = place.arrays[from.number];
      const u32 stride = copies_bytes(from, where.copies);
      point_to(from, reinterpret_cast<const char*>(shared) + own_offset(from, where, 1), stride, from.records * stride);
    });
  }

  template <class T, int N>
  WARPTAB_HOST_DEVICE exact::record<T, N> read(const array& from, u32 record, u32 first) const {
    return read_chunks<T, N, 1>(*this, from, record, first);
  }

  template <class T>
  WARPTAB_HOST_DEVICE exact::record<T, 2> read_ends(const array& from, u32 lower, u32 upper, u32 k) const {
    return {{read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }

  WARPTAB_HOST_DEVICE chunk load(const array& from, u32 record, u32 which) const {
    const own_array own = by_number(arrays_, from);
    const char* address = element_at(own.first, record + record_bias<Form>(from), own.record_stride);
    return load_either<chunk_sizes>(address + which * own.chunk_stride, from.chunk_bytes());
  }

 private:
  static constexpr u32 chunk_sizes = features_in(Form::describe()).chunk_sizes;

  struct own_array {
    const char* first;
    u32 record_stride;
    u32 chunk_stride;
  };

  WARPTAB_HOST_DEVICE void point_to(const array& from, const char* first, u32 record_stride, u32 chunk_stride) {
    arrays_[from.number] = {first - u64{record_bias<Form>(from)} * record_stride, record_stride, chunk_stride};
  }

  own_array arrays_[features_in(Form::describe()).arrays] = {};
};

}  // namespace warptab::detail::lookup
