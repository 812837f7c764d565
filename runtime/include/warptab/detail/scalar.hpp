// The types that a table's numbers can have.
#pragma once

#include <warptab/detail/config.hpp>

namespace warptab::detail {

enum class scalar { f32, f64, f16, i8, u8, i16, u16, i32, u32, i64, u64 };

/// Pairs a scalar with the C++ type that holds it. A half is held as its bits.
template <scalar Scalar, class T>
struct stored_as {
  static constexpr scalar value = Scalar;
  using type = T;
};

template <class... Stored>
struct scalar_list {
  WARPTAB_HOST_DEVICE static constexpr bool is_real(scalar type) {
    return type == scalar::f16 || type == scalar::f32 || type == scalar::f64;
  }

  WARPTAB_HOST_DEVICE static constexpr u32 size_of(scalar type) {
    return ((type == Stored::value ? u32{sizeof(typename Stored::type)} : 0U) + ...);
  }

  WARPTAB_HOST_DEVICE static constexpr bool is_unsigned(scalar type) {
    return !is_real(type) && ((type == Stored::value && static_cast<typename Stored::type>(-1) > 0) || ...);
  }

#ifndef __CUDACC_RTC__
  /// Calls `run` with the stored_as of one type.
  template <class Run>
  static void dispatch(scalar type, Run run) {
    ((type == Stored::value ? run(Stored{}) : void()), ...);
  }
#endif
};

/// Whatever depends on the type of a table's numbers is derived from this list.
using all_scalars = scalar_list<stored_as<scalar::f32, float>, stored_as<scalar::f64, double>,
                                stored_as<scalar::f16, u16>, stored_as<scalar::i8, i8>, stored_as<scalar::u8, u8>,
                                stored_as<scalar::i16, i16>, stored_as<scalar::u16, u16>, stored_as<scalar::i32, i32>,
                                stored_as<scalar::u32, u32>, stored_as<scalar::i64, i64>, stored_as<scalar::u64, u64>>;

WARPTAB_HOST_DEVICE constexpr u32 size_of(scalar type) { return all_scalars::size_of(type); }

}  // namespace warptab::detail
