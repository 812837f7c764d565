// What a lookup gives when that is more than one number.
#pragma once

#include <warptab/detail/config.hpp>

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
