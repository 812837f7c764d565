// Combines the records of any grid. Reading a number is a call here, so that all the interpolants together stay small.
#include "kernels/combine.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

template <class Real>
struct called_memory {
  const void* data;

  /// `T` is Real, or the integer that holds packed coefficients.
  template <class T, int N>
  exact::record<lanes<T>, N> read(const detail::lookup::array& from, lanes<u32> record, u32 first) const {
    using namespace exact;
    const detail::lookup::scalar type = detail::is_same<T, Real> ? from.type : scalar_of<Real>;
    exact::record<lanes<T>, N> numbers;
    for (int k = 0; k < N; ++k) numbers.at[k] = bits_as<T>(read_number<Real>(from, type, data, record, first + k));
    return numbers;
  }

  template <class T>
  exact::record<lanes<T>, 2> read_ends(const detail::lookup::array& from, lanes<u32> lower, lanes<u32> upper,
                                       u32 k) const {
    return {{read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }
};

}  // namespace
}  // namespace warptab::cpu::WARPTAB_TARGET

template <class Real>
inline constexpr bool warptab::detail::lookup::reads_reals<warptab::cpu::WARPTAB_TARGET::called_memory<Real>> = true;

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

template <class Real, class Kind>
[[gnu::flatten]] void combine_any(const located_batch<Real>& points, Real* rows) {
  const detail::lookup::grid& records = points.records;
  const called_memory<Real> memory{points.data};
  for (u32 i = 0; i < points.count; i += width) {
    const auto cells = cells_at<Kind::method, Kind::axes>(points, i, records, memory);
    write_outputs(rows, records.outputs, i, points.count, [&](int k) { return cells.output(k * records.terms); });
  }
#ifdef __AVX__
  // Under -O1 GCC leaves this out, and the caller's SSE code, libm's included, then runs ten times as slowly.
  _mm256_zeroupper();
#endif
}

}  // namespace

template <class Real>
combiner<Real> any_combiner(const detail::lookup::grid& records) {
  combiner<Real> chosen = nullptr;
  detail::lookup::with_kind(records, [&](auto kind) { chosen = combine_any<Real, decltype(kind)>; });
  return chosen;
}

template combiner<float> any_combiner(const detail::lookup::grid&);
template combiner<double> any_combiner(const detail::lookup::grid&);

}  // namespace warptab::cpu::WARPTAB_TARGET
