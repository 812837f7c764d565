// The types that a table's numbers can have.
#pragma once

#include <warptab/detail/config.hpp>

namespace warptab::detail {

enum class scalar { f32, f64, f16, i8, u8, i16, u16, i32, u32, i64, u64 };

WARPTAB_HOST_DEVICE constexpr u32 size_of(scalar type) {
  if (type == scalar::f64 || type >= scalar::i64) return 8;
  if (type == scalar::f32 || type >= scalar::i32) return 4;
  return type == scalar::i8 || type == scalar::u8 ? 1 : 2;
}

}  // namespace warptab::detail
