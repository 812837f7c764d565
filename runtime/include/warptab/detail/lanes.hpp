// What a template needs, beside exact.hpp, to serve both one number and a CPU vector of them.
//
// These are the forms for one number. libwarptab's vector type overloads each function, so call them unqualified,
// after `using namespace exact`. A vector also has the integer operators and comparisons, takes a number wherever it
// takes a vector, and compares to a mask, which has &&, || and ! but cannot steer an `if` or a `?:`.
#pragma once

#include <warptab/exact.hpp>

namespace warptab::exact {

template <class Value>
struct lane_traits {
  using element = Value;
  template <class T>
  using with = T;
};

/// The type of one lane of `Value`.
template <class Value>
using element_of = typename lane_traits<Value>::element;
/// As many of `T` as `Value` has lanes.
template <class Value, class T>
using lanes_of = typename lane_traits<Value>::template with<T>;

/// Each lane as a `To`. An integer rounds to the nearest real. A real is truncated to an integer, whose signed
/// form must hold it. Between float and double, use to_float and to_double.
template <class To, class From>
WARPTAB_HOST_DEVICE To convert(From value) {
  return static_cast<To>(value);
}

/// Doubles as the nearest floats, or as they are.
template <class Real, class V>
WARPTAB_HOST_DEVICE lanes_of<V, Real> rounded_to(V wide) {
  if constexpr (detail::is_same<Real, float>) {
    return to_float(wide);
  } else {
    return wide;
  }
}

/// The bits of each lane as a `To` of the same size.
template <class To, class From>
WARPTAB_HOST_DEVICE To bits_as(From value) {
  return detail::bit_cast<To>(value);
}

/// Whether a condition holds in any lane: the way to skip rare work, or to end a loop.
WARPTAB_HOST_DEVICE bool any(bool condition) { return condition; }

template <class Value, int Size>
struct record {
  Value at[Size];
};

/// For each lane, the `Size` consecutive numbers from `data[first]`. A vector reads them far faster together than
/// one at a time.
template <int Size, class T, class Index>
WARPTAB_HOST_DEVICE record<T, Size> gather(const T* data, Index first) {
  record<T, Size> result;
  WARPTAB_UNROLL_EVERYWHERE
  for (int i = 0; i < Size; ++i) result.at[i] = data[first + i];
  return result;
}

}  // namespace warptab::exact
