// Lookups by integers: the member of a family, and the entries of a table that is only indexed.
#pragma once

#include <warptab/detail/lut/knot_search.hpp>

namespace warptab::detail::lookup {

template <class Integer>
WARPTAB_HOST_DEVICE bool is_negative(Integer index) {
  static_assert(Integer(1) / 2 == 0, "warptab: an index or a member is an integer");
  return Integer(-1) < Integer(1) && static_cast<i64>(index) < 0;
}

/// The record of an integer among so many, which count from 0.
template <class Integer>
WARPTAB_HOST_DEVICE u32 locate_index(u32 records, outside rule, Integer index) {
  using Unsigned = detail::conditional<sizeof(Integer) <= 4, u32, u64>;
  const auto magnitude = static_cast<Unsigned>(index);  // NOLINT(bugprone-signed-char-misuse): the sign must extend.
#ifndef __CUDA_ARCH__
  // On a CPU, one branch that is always taken costs less than the clamps.
  if (__builtin_expect_with_probability(magnitude < records, 1, 1.0)) return static_cast<u32>(magnitude);
#endif
  if (rule == outside::wrap) return is_negative(index) ? records - 1 - ~magnitude % records : magnitude % records;
  if (is_negative(index)) return 0;
  return magnitude < records ? static_cast<u32>(magnitude) : records - 1;
}

/// A family's member as counted from 0. One that the family lacks gives the nearest that it has.
template <class Integer>
WARPTAB_HOST_DEVICE u32 locate_member(const signature& table, Integer member) {
  const u32 held = locate_index(table.first_member + table.members, outside::clamp, member);
  return held < table.first_member ? 0 : held - table.first_member;
}

/// Gathers the integer inputs of a table that is only indexed, one after another.
struct entry_finder {
  const grid& records;
  u32 record;
  /// The first index and the length of the next axis.
  i64 low;
  u32 length;
  int input = 0;
  bool gives_nan = false;
  bool gives_zero = false;

  template <class Integer>
  WARPTAB_HOST_DEVICE void take(Integer index) {
    const axis& along = records.axes[input];
    if (input++ != 0) {
      low = static_cast<i64>(along.low);
      length = along.records;
    }
    if (low == 0) return take_from_zero(along, index);
    // An index this far out lies beyond any axis, and the subtraction cannot overflow.
    constexpr i64 far = i64{1} << 62;
    const i64 wide = !is_negative(index) && static_cast<u64>(index) > far ? far : static_cast<i64>(index);
    take_from_zero(along, (wide < -far ? -far : wide) - low);
  }

  template <class Integer>
  WARPTAB_HOST_DEVICE void take_from_zero(const axis& along, Integer index) {
    const u32 cell = locate_index(length, along.outside, index);
    const bool beyond = static_cast<u64>(index) != cell;
    gives_nan = gives_nan || (beyond && along.outside == outside::nan);
    gives_zero = gives_zero || (beyond && along.outside == outside::zero);
    record += cell * along.stride;
  }

  /// T is the stored type, or float for a half.
  template <class T, class Memory>
  WARPTAB_HOST_DEVICE T entry(const Memory& memory, u32 output) const {
    const T stored = stored_entry<T>(memory, output);
    if constexpr (detail::is_same<T, float> || detail::is_same<T, double>) {
      if (gives_nan) return exact::canonical_nan<T>();
    }
    return gives_zero ? T{0} : stored;
  }

  template <class T, class Memory>
  WARPTAB_HOST_DEVICE T stored_entry(const Memory& memory, u32 output) const {
    if constexpr (detail::is_same<T, float>) {
      if (records.values.type == scalar::f16) {
        return exact::from_half(memory.template read<u16, 1>(records.values, record, output).at[0]);
      }
    }
    return memory.template read<T, 1>(records.values, record, output).at[0];
  }
};

/// Starts on the entries of a member, which counts from 0 and is in range.
template <class Memory>
WARPTAB_HOST_DEVICE entry_finder find_entries(const shape& table, [[maybe_unused]] const Memory& memory, u32 member) {
  const axis& first = table.main.axes[0];
  if constexpr (features_of<Memory>::value.own_knots) {
    if (first.extents.records != 0 && table.is_double) {
      const extent<double> own = extent_of<double>(first, memory, member);
      return {table.main, own.first, static_cast<i64>(own.low), own.last_knot + 1};
    }
    if (first.extents.records != 0) {
      const extent<float> own = extent_of<float>(first, memory, member);
      return {table.main, own.first, static_cast<i64>(own.low), own.last_knot + 1};
    }
  }
  return {table.main, member * table.main.member_stride, static_cast<i64>(first.low), first.records};
}

}  // namespace warptab::detail::lookup
