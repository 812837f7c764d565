// Loops and switches whose index is a compile-time constant.
#pragma once

#include <warptab/error.hpp>

/// Stands before a host-and-device template that calls the user's function, which may belong to either side alone.
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
#define WARPTAB_CALLS_USER_CODE _Pragma("nv_exec_check_disable")
#else
#define WARPTAB_CALLS_USER_CODE
#endif

namespace warptab {

/// An int that is part of the type. It converts to int, in a template argument or an `if constexpr` too.
template <int Value>
struct constant {
  static constexpr int value = Value;
  WARPTAB_HOST_DEVICE constexpr operator int() const { return Value; }
};

namespace detail {

// Both halve their range, so that thousands of indices stay far below the compilers' limits on depth.

WARPTAB_CALLS_USER_CODE
template <int First, int Count, class Body>
WARPTAB_HOST_DEVICE void call_each([[maybe_unused]] Body& body) {
  if constexpr (Count > 4) {
    call_each<First, Count / 2>(body);
    call_each<First + Count / 2, Count - Count / 2>(body);
  } else {
    if constexpr (Count > 0) body(constant<First>{});
    if constexpr (Count > 1) body(constant<First + 1>{});
    if constexpr (Count > 2) body(constant<First + 2>{});
    if constexpr (Count > 3) body(constant<First + 3>{});
  }
}

WARPTAB_CALLS_USER_CODE
template <int First, int Count, class Body>
WARPTAB_HOST_DEVICE decltype(auto) call_one([[maybe_unused]] int index, Body& body) {
  if constexpr (Count == 1) {
    return body(constant<First>{});
  } else {
    if (index < First + Count / 2) return call_one<First, Count / 2>(index, body);
    return call_one<First + Count / 2, Count - Count / 2>(index, body);
  }
}

}  // namespace detail

/// Calls body(constant<0>{}) to body(constant<Count - 1>{}), in order.
template <int Count, class Body>
WARPTAB_HOST_DEVICE void static_for(Body&& body) {
  static_assert(Count >= 0);
  detail::call_each<0, Count>(body);
}

/// Returns body(constant<index>{}), which must have one type for every index.
/// An index outside 0 to Count - 1 is an error on the host and a trap on the device.
template <int Count, class Index, class Body>
WARPTAB_HOST_DEVICE decltype(auto) dispatch(Index index, Body&& body) {
  static_assert(Count > 0);
  detail::require(static_cast<u64>(index) < Count, status::out_of_range, "dispatch: the index must be from 0 to %llu",
                  Count - 1);
  return detail::call_one<0, Count>(static_cast<int>(index), body);
}

}  // namespace warptab
