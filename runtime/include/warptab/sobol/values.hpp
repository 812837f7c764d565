// Several numbers that travel together.
#pragma once

#include <warptab/detail/config.hpp>

namespace warptab {

/// The factors of a path at one date, or the values of an integrand: `return warptab::values{price, delta};`.
/// Unlike std::array, kernels can use it with no special flag.
template <class T, int Size>
struct values {
  T at[Size];

  WARPTAB_HOST_DEVICE constexpr T& operator[](int index) { return at[index]; }
  WARPTAB_HOST_DEVICE constexpr const T& operator[](int index) const { return at[index]; }
  WARPTAB_HOST_DEVICE static constexpr int size() { return Size; }
};

/// Numbers of several types get the type of their sum, so `values{hit ? 1 : 0, price}` cuts nothing off the price.
template <class... Number>
values(Number...) -> values<decltype((Number{} + ...)), sizeof...(Number)>;

}  // namespace warptab
