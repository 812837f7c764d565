// What a lookup gives when that is more than one number.
#pragma once

#include <warptab/detail/tuple.hpp>

namespace warptab::detail::lookup {

template <class T, int Size>
struct unnamed_fields {
  T values[Size];
};

/// `Size` things of type T, such as a table's outputs at one point. They can be subscripted, reached by their names,
/// or unpacked by a structured binding. `Fields` is the header's struct of the names, or void if it has none.
template <class Fields, class T, int Size>
struct named_results : conditional<is_same<Fields, void>, unnamed_fields<T, Size>, Fields> {
  WARPTAB_HOST_DEVICE const T& operator[](int number) const {
    static_assert(sizeof(named_results) == Size * sizeof(T));
    return reinterpret_cast<const T*>(this)[number];
  }

  // For structured bindings, which cannot see through the union of the names and the array `values`.
  template <int Number>
  WARPTAB_HOST_DEVICE const T& get() const& {
    return (*this)[Number];
  }
  template <int Number>
  WARPTAB_HOST_DEVICE T& get() & {
    return const_cast<T&>((*this)[Number]);
  }
  template <int Number>
  WARPTAB_HOST_DEVICE T&& get() && {
    return static_cast<T&&>(get<Number>());
  }
};

/// One thing needs no name.
template <class Fields, class T, int Size>
using one_or_named = conditional<Size == 1, T, named_results<Fields, T, Size>>;

template <class Value, class Gradient>
struct value_and_gradient {
  Value value;
  Gradient gradient;
};

}  // namespace warptab::detail::lookup

template <class Fields, class T, int Size>
struct std::tuple_size<warptab::detail::lookup::named_results<Fields, T, Size>> {
  static constexpr decltype(sizeof 0) value = Size;
};

template <decltype(sizeof 0) Index, class Fields, class T, int Size>
struct std::tuple_element<Index, warptab::detail::lookup::named_results<Fields, T, Size>> {
  using type = T;
};

// For `const auto [...]`. Elsewhere the standard library supplies these.
#ifdef __CUDACC_RTC__
template <class Fields, class T, int Size>
struct std::tuple_size<const warptab::detail::lookup::named_results<Fields, T, Size>>
    : std::tuple_size<warptab::detail::lookup::named_results<Fields, T, Size>> {};

template <decltype(sizeof 0) Index, class Fields, class T, int Size>
struct std::tuple_element<Index, const warptab::detail::lookup::named_results<Fields, T, Size>> {
  using type = const T;
};
#endif
