// Records to vectors, and vectors to rows. Every interpolant calls these, so they are compiled once.
#include <cstring>

#include "kernels/memories.hpp"
#include "kernels/rows.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

/// For the last records of an array, and those of other types.
template <class Real>
[[gnu::noinline, gnu::flatten]] void read_singly(const lookup::array& from, lookup::scalar type, const void* data,
                                                 lanes<u32> record, u32 first, u32 count, lanes<Real>* numbers) {
  for (u32 k = 0; k < count; ++k) {
    const auto read = [&](auto stored) {
      using T = typename decltype(stored)::type;
      const lanes<T> number = lookup::plain_memory{data}.read<T, 1>(from, record, first + k).at[0];
      return exact::record<lanes<T>, 2>{{number, number}};
    };
    numbers[k] = lookup::as_reals<lanes<Real>, lookup::plain_memory>(type, read).at[0];
  }
}

}  // namespace

template <class Real>
[[gnu::flatten]] void record_part<Real>::read(const lookup::grid& records, const void* data, lanes<u32> record,
                                              u32 from_number) {
  using namespace exact;
  const lookup::array& from = records.values;
  const lookup::scalar type = records.method == lookup::method::polynomial ? scalar_of<Real> : from.type;
  const u32 count = from.width - from_number < size ? from.width - from_number : size;
  first = from_number;
  // The last four numbers may run into the next record, or into the array's padding, but no further.
  const u32 reach = from_number + (count + 3) / 4 * 4;
  const u32 room = (from.records * from.width * sizeof(Real) + 15) / 16 * 16 / sizeof(Real);
  const lanes<u32> start = record * from.width;
  if (type != scalar_of<Real> || (reach > from.width && any(lanes<u32>(room) < start + reach))) {
    return read_singly<Real>(from, type, data, record, from_number, count, numbers);
  }
  const listed starts(start);
  const Real* values = reinterpret_cast<const Real*>(static_cast<const char*>(data) + from.offset) + from_number;
  for (u32 k = 0; k < count; k += 4) {
    const auto four = gather_listed<4>(values + k, starts.at);
    for (int i = 0; i < 4; ++i) numbers[k + i] = four.at[i];
  }
}

template <class Real>
[[gnu::flatten]] void store_columns(const lanes<Real>* columns, int length, Real* rows, u64 stride, u32 count) {
#if WARPTAB_VECTORS
  if (count == width && length > 1) {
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

template struct record_part<float>;
template struct record_part<double>;
template void store_columns(const lanes<float>*, int, float*, u64, u32);
template void store_columns(const lanes<double>*, int, double*, u64, u32);

}  // namespace warptab::cpu::WARPTAB_TARGET
