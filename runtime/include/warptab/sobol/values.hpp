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

namespace detail {

template <class T>
struct converted_to;

/// Braces would refuse to turn an integer into a T, as a narrowing, so values of such types convert them first.
template <class T, class... Number>
using deduced_element = conditional<((is_same<Number, T> || is_same<Number, float>)&&...), T, converted_to<T>>;

}  // namespace detail

template <class T, int Size>
struct values<detail::converted_to<T>, Size> : values<T, Size> {
  template <class... Number>
  WARPTAB_HOST_DEVICE constexpr explicit values(Number... numbers) : values<T, Size>{{static_cast<T>(numbers)...}} {}
};

/// Numbers of several types get the type of their sum, so `values{hit ? 1 : 0, price}` cuts nothing off the price.
template <class... Number>
values(Number...) -> values<detail::deduced_element<decltype((Number{} + ...)), Number...>, sizeof...(Number)>;

}  // namespace warptab
