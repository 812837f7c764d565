// A vector whose lanes are consecutive outputs of one point, so that records and rows need no transposing.
#pragma once

#include <cstring>

#include "kernels/memories.hpp"
#include "kernels/rows.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// Its lanes share their record, so its index is a plain number.
template <class Real>
struct output_lanes : lanes<Real> {
  output_lanes() = default;
  output_lanes(Real value) : lanes<Real>(value) {}
  output_lanes(lanes<Real> values) : lanes<Real>(values) {}
};

}  // namespace warptab::cpu::WARPTAB_TARGET

template <class Real>
struct warptab::exact::lane_traits<warptab::cpu::WARPTAB_TARGET::output_lanes<Real>> {
  using element = Real;
  template <class T>
  using with = detail::conditional<detail::is_same<T, Real>, cpu::WARPTAB_TARGET::output_lanes<Real>, T>;
};

namespace warptab::cpu::WARPTAB_TARGET {

template <class T>
T lane_of(const lanes<T>& values, u64 lane) {
  T value;
  std::memcpy(&value, reinterpret_cast<const char*>(&values) + lane * sizeof value, sizeof value);
  return value;
}

template <class Real>
detail::lookup::position<output_lanes<Real>> position_of_lane(const detail::lookup::position<lanes<Real>>& at,
                                                              u64 lane) {
  static_assert(sizeof at == 2 * sizeof at.cell + 5 * sizeof at.t, "a member of position is missing below");
  const auto real = [lane](const lanes<Real>& values) { return lane_of<Real>(values, lane); };
  return {lane_of<u32>(at.cell, lane),
          lane_of<u32>(at.next, lane),
          real(at.t),
          real(at.width),
          real(at.rate),
          real(at.witness),
          real(at.beyond)};
}

/// Keeps a rare loop small, and free of calls, around which the compiler would spill the common path's registers.
template <class Real>
Real unvectorised(const volatile Real& number) {
  return number;
}

/// Stores the lanes that lie before `end`.
template <class Real>
void store_before(lanes<Real> values, Real* to, const Real* end) {
  if (__builtin_expect(end - to >= width, 1)) return store(values, to);
  Real last[width];
  store(values, last);
  for (const Real* from = last; to != end; ++to, ++from) *to = unvectorised(*from);
}

/// Reads on into the next records, for lanes past the last output. A record holds `N` numbers for each output.
template <class Real, detail::lookup::features May>
struct output_memory : featuring<May> {
  real_array<Real> values;

  template <class T, int N>
  exact::record<output_lanes<Real>, N> read(const detail::lookup::array& from, u32 record, u32 k) const {
    const u64 start = u64{record} * from.width + k;
    const Real* numbers = values.numbers + start;
    Real last[N * width];
    if (__builtin_expect(start + N * width > values.room, 0)) {
      for (u64 i = 0; i < N * width; ++i) last[i] = unvectorised(numbers[start + i < values.room ? i : 0]);
      numbers = last;
    }
    lanes<Real> columns[N];
    load_columns(numbers, N, width, columns);
    exact::record<output_lanes<Real>, N> found;
    static_for<N>([&](auto i) { found.at[i] = columns[i]; });
    return found;
  }

  template <class T>
  exact::record<output_lanes<Real>, 2> read_ends(const detail::lookup::array& from, u32 lower, u32 upper, u32 k) const {
    return {{read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }
};

}  // namespace warptab::cpu::WARPTAB_TARGET
