// Ways for a vector to read a lookup table. Each is a Memory, as warptab/lut/locate.hpp describes it, for tables that
// need no more than the features `May`.
#pragma once

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

template <class Real>
inline constexpr lookup::scalar scalar_of = sizeof(Real) == 4 ? lookup::scalar::f32 : lookup::scalar::f64;

/// The set, in lookup::features, of one type or spacing.
template <class Kind>
constexpr u32 only(Kind kind) {
  return 1U << static_cast<u32>(kind);
}

/// Gathers the numbers of each read. It suits records of one or two numbers.
template <lookup::features May>
struct gathering_memory : lookup::plain_memory {
  /// The records must hold one number each. They are read as a pair, which starts one earlier for the last.
  template <class T>
  exact::record<lanes<T>, 2> read_ends(const lookup::array& from, lanes<u32> lower, lanes<u32> upper, u32 /*k*/) const {
    using namespace exact;
    const lanes<u32> first = at_most(lower, from.records - 2);
    const auto pair = gather<2>(reinterpret_cast<const T*>(static_cast<const char*>(data) + from.offset), first);
    return {{select(lower == first, pair.at[0], pair.at[1]), select(upper == first, pair.at[0], pair.at[1])}};
  }
};

/// Consecutive numbers of a record for each lane.
template <class Real>
struct record_part {
  static constexpr u32 size = 16;

  /// Reads from the number `from_number` on. Packed coefficients keep their bits, and other numbers become reals.
  void read(const lookup::grid& records, const void* data, lanes<u32> record, u32 from_number);

  lanes<Real> numbers[size];
  u32 first = ~0U;
};

/// Loads records whole, which costs little more than one number of each, and keeps them for the next reads. It serves
/// one vector of points, and relies on an interpolant's reading the same corners in the same order for every output.
template <class Real, lookup::method Method, int Axes, lookup::features May>
struct record_memory {
  /// A power law reads its first corner twice.
  static constexpr int corners = Method == lookup::method::polynomial ? 1 : (1 << Axes) + 1;

  const lookup::grid& records;
  const void* data;
  record_part<Real>* parts;
  /// How many reads this output has made.
  mutable u32 reads = 0;

  template <class T, int N>
  exact::record<lanes<T>, N> read(const lookup::array& /*from*/, lanes<u32> record, u32 k) const {
    using namespace exact;
    record_part<Real>& part = parts[next_corner()];
    const u32 within = k % record_part<Real>::size;
    if (part.first != k - within) part.read(records, data, record, k - within);
    exact::record<lanes<T>, N> found;
    for (int i = 0; i < N; ++i) found.at[i] = bits_as<T>(part.numbers[within + i]);
    return found;
  }

  template <class T>
  exact::record<lanes<T>, 2> read_ends(const lookup::array& from, lanes<u32> lower, lanes<u32> upper, u32 k) const {
    return {{read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }

  u32 next_corner() const {
    const u32 number = reads++;
    if (Method == lookup::method::polynomial) return 0;
    if (Method == lookup::method::linear && May.gathered && records.gathered == Axes) return 0;
    if (Method != lookup::method::hermite) return number;
    // Along each axis it reads the lower end twice, and then the upper.
    return (number >> 1 & 1) | (number >> 2 & 2) | (number >> 3 & 4) | (number >> 4 & 8);
  }
};

}  // namespace warptab::cpu::WARPTAB_TARGET

namespace warptab::lookup {

template <features May>
struct features_of<cpu::WARPTAB_TARGET::gathering_memory<May>> {
  static constexpr features value = May;
};

template <class Real, method Method, int Axes, features May>
struct features_of<cpu::WARPTAB_TARGET::record_memory<Real, Method, Axes, May>> {
  static constexpr features value = May;
};

template <class Real, method Method, int Axes, features May>
inline constexpr bool reads_reals<cpu::WARPTAB_TARGET::record_memory<Real, Method, Axes, May>> = true;

}  // namespace warptab::lookup
