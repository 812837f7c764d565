// Records to vectors, and vectors to rows. Every interpolant calls these, so they are compiled once.
#include <cstring>

#include "kernels/memories.hpp"
#include "kernels/rows.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

template <class Real>
[[gnu::flatten]] lanes<Real> read_number(const detail::lookup::array& from, detail::lookup::scalar type,
                                         const void* data, lanes<u32> record, u32 k) {
  const auto read = [&](auto stored) {
    using T = typename decltype(stored)::type;
    const lanes<T> number = detail::lookup::plain_memory{data}.read<T, 1>(from, record, k).at[0];
    return exact::record<lanes<T>, 2>{{number, number}};
  };
  return detail::lookup::as_reals<lanes<Real>, detail::lookup::plain_memory>(type, read).at[0];
}

template <class Real>
[[gnu::flatten]] void store_columns(const lanes<Real>* columns, int length, Real* rows, u64 stride, u32 count) {
  if (count == width && length == 1) return store(columns[0], rows);
#if WARPTAB_VECTORS
  if (count == width) {
    alignas(64) Real joined[4 * width];
    Real* to = stride == static_cast<u64>(length) ? rows : joined;
    for (int k = 0; k < registers<Real>; ++k, to += length * width / registers<Real>) {
      const auto part = [&](int column) { return columns[column].part[k]; };
      if (length == 2) hn::StoreInterleaved2(part(0), part(1), tag<Real>{}, to);
      if (length == 3) hn::StoreInterleaved3(part(0), part(1), part(2), tag<Real>{}, to);
      if (length == 4) hn::StoreInterleaved4(part(0), part(1), part(2), part(3), tag<Real>{}, to);
    }
    if (stride == static_cast<u64>(length)) return;
    for (int lane = 0; lane < width; ++lane) std::memcpy(rows + lane * stride, joined + 4 * lane, 4 * sizeof(Real));
    return;
  }
#endif
  for (int k = 0; k < length; ++k) {
    Real column[width];
    store(columns[k], column);
    for (u32 lane = 0; lane < count; ++lane) rows[lane * stride + k] = column[lane];
  }
}

template lanes<float> read_number<float>(const detail::lookup::array&, detail::lookup::scalar, const void*, lanes<u32>,
                                         u32);
template lanes<double> read_number<double>(const detail::lookup::array&, detail::lookup::scalar, const void*,
                                           lanes<u32>, u32);
template void store_columns(const lanes<float>*, int, float*, u64, u32);
template void store_columns(const lanes<double>*, int, double*, u64, u32);

}  // namespace warptab::cpu::WARPTAB_TARGET
