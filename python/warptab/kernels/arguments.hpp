// What the module passes to the kernels of lookups.cuh. The host compiler and NVRTC both read this file.
#pragma once

#include <warptab/detail/item_order.hpp>
#include <warptab/detail/lut/form.hpp>

namespace warptab::python {

/// A family's member, and then the inputs.
inline constexpr int most_operands = 1 + detail::lookup::max_axes;
inline constexpr int most_subscripts = 8;
inline constexpr int most_table_arrays = (1 + 3 * detail::lookup::max_axes) + 4 * detail::lookup::max_shapers;

/// One argument of a call, for every point.
struct operand {
  /// If this is null, `number` holds the bits of a double or of a 64-bit integer that all points share.
  const void* data;
  u64 number;
  /// In elements, and 0 along a subscript over which the array is broadcast.
  i64 strides[most_subscripts];
};

/// The arguments of a call, broadcast to one shape. Its subscripts are joined where that is possible, so that most
/// calls have only one. The fastest comes first.
struct operands {
  int rank;
  u64 extents[most_subscripts];
  operand at[most_operands];

  /// From an operand's first element to that of a point.
  WARPTAB_HOST_DEVICE i64 offset_of(int which, u64 point) const {
    i64 offset = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
    for (int subscript = 0; subscript < rank - 1; ++subscript) {
      offset += static_cast<i64>(point % extents[subscript]) * at[which].strides[subscript];
      point /= extents[subscript];
    }
    return offset + static_cast<i64>(point) * at[which].strides[rank - 1];
  }
};

/// The tag of an operand whose elements are halves.
struct half_bits {
  u16 bits;
};

/// A number as the argument of a distribution. A float stays one, since its 0 and 1 stand for cells of its own size.
template <class Number>
using uniform_for = detail::conditional<detail::is_same<Number, float>, float, double>;

/// How a launch holds its table, and deals out its items.
struct table_launch {
  u64 items;
  detail::item_order order;
  u32 table_bytes;
  /// In the layout of the kernel's form.
  const void* data;
  detail::lookup::placement<most_table_arrays> place;
};

}  // namespace warptab::python
