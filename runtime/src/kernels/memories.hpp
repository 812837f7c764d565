// Ways for a vector to read a lookup table. A Memory is what warptab/detail/lut/locate.hpp describes.
#pragma once

#include <warptab/static_for.hpp>

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

template <class Real>
inline constexpr detail::lookup::scalar scalar_of = sizeof(Real) == 4 ? detail::lookup::scalar::f32
                                                                      : detail::lookup::scalar::f64;

/// The set, in detail::lookup::features, of one type or spacing.
template <class Kind>
constexpr u32 only(Kind kind) {
  return 1U << static_cast<u32>(kind);
}

/// The base of a Memory whose tables need no more than `May`.
template <detail::lookup::features May>
struct featuring {
  static constexpr detail::lookup::features vector_features = May;
};

/// Gathers the numbers of each read. It suits records of one or two numbers.
template <detail::lookup::features May>
struct gathering_memory : detail::lookup::plain_memory, featuring<May> {
  /// The records must hold one number each. They are read as a pair, which starts one earlier for the last.
  template <class T>
  exact::record<lanes<T>, 2> read_ends(const detail::lookup::array& from, lanes<u32> lower, lanes<u32> upper,
                                       u32 /*k*/) const {
    using namespace exact;
    const lanes<u32> first = at_most(lower, from.records - 2);
    const auto pair = gather<2>(reinterpret_cast<const T*>(static_cast<const char*>(data) + from.offset), first);
    return {{select(lower == first, pair.at[0], pair.at[1]), select(upper == first, pair.at[0], pair.at[1])}};
  }
};

/// Number k of each record, which is stored as `type`, as a real.
template <class Real>
lanes<Real> read_number(const detail::lookup::array& from, detail::lookup::scalar type, const void* data,
                        lanes<u32> record, u32 k);

/// The numbers of an array of reals, and how many can be read, its padding included.
template <class Real>
struct real_array {
  real_array(const detail::lookup::array& from, const void* data)
      : numbers(reinterpret_cast<const Real*>(static_cast<const char*>(data) + from.offset)),
        room((from.records * from.width * sizeof(Real) + 15) / 16 * 16 / sizeof(Real)) {}

  const Real* numbers;
  u32 room;
};

/// Loads `count` numbers of each record, from its number `first`, and any others up to a multiple of four. Four cost
/// little more than one. Packed coefficients keep their bits.
template <class Real>
[[gnu::always_inline]] inline void read_numbers(const detail::lookup::array& from, const void* data, lanes<u32> record,
                                                u32 first, u32 count, lanes<Real>* numbers) {
  using namespace exact;
  const real_array<Real> values(from, data);
  const lanes<u32> start = record * from.width;
  const u32 reach = first + (count + 3) / 4 * 4;
  if (reach > from.width && __builtin_expect(any(lanes<u32>(values.room) < start + reach), 0)) {
    // Taking the address of the caller's copy would keep all of it in memory.
    const detail::lookup::array whole = from;
    for (u32 k = 0; k < reach - first; ++k) {
      numbers[k] = read_number<Real>(whole, scalar_of<Real>, data, record, first + k < from.width ? first + k : first);
    }
    return;
  }
  const listed starts(start);
  for (u32 k = 0; k < count; k += 4) {
    const auto four = gather_listed<4>(values.numbers + first + k, starts.at);
    static_for<4>([&](auto i) { numbers[k + i] = four.at[i]; });
  }
}

}  // namespace warptab::cpu::WARPTAB_TARGET

template <class Memory>
requires requires { Memory::vector_features; }
struct warptab::detail::lookup::features_of<Memory> {
  static constexpr features value = Memory::vector_features;
};
