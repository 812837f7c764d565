// Array lookups in a table that is only indexed.
#include <algorithm>
#include <cstring>

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

/// For entries that are converted, or that may give way to NaN.
template <class Real>
[[gnu::flatten]] void read_reals(const lookup_job job) {
  const detail::lookup::shape& shape = *job.table.shape;
  const int* from = static_cast<const int*>(job.inputs);
  Real* to = static_cast<Real*>(job.outputs);
  for (u64 row = 0; row < job.count; ++row) {
    detail::lookup::entry_finder found{shape.main, job.member * shape.main.member_stride};
    for (int input = 0; input < shape.inputs; ++input) found.take(*from++);
    for (int output = 0; output < shape.outputs; ++output) {
      *to++ = found.entry<Real>(detail::lookup::plain_memory{job.table.data}, output);
    }
  }
}

/// Where each of `count` rows of indexes has its entries, in numbers. The compiler makes vectors of the inner loop.
[[gnu::flatten, gnu::noinline]] void find_entries(const lookup_job& job, const int* rows, u64 count,
                                                  u32* __restrict places) {
  const detail::lookup::grid& records = job.table.shape->main;
  const i64 inputs = records.inputs;
  const bool wraps = records.outside == detail::lookup::outside::wrap;
  std::fill_n(places, count, job.member * records.member_stride * records.values.width);
  for (int input = 0; input < inputs; ++input) {
    const u32 size = records.axes[input].records, stride = records.axes[input].stride * records.values.width;
    const auto add = [&](detail::lookup::outside rule, i64 apart) {
      for (u64 i = 0; i < count; ++i)
        places[i] += detail::lookup::locate_index(size, rule, rows[i * apart + input]) * stride;
    };
    wraps         ? add(detail::lookup::outside::wrap, inputs)
    : inputs == 1 ? add(detail::lookup::outside::clamp, 1)
                  : add(detail::lookup::outside::clamp, inputs);
  }
}

/// `T` is the unsigned integer of an entry's size.
template <class T>
[[gnu::flatten]] void copy_entries(const lookup_job job) {
  using namespace exact;
  constexpr u64 batch = 512;
  const detail::lookup::shape& shape = *job.table.shape;
  const T* entries = reinterpret_cast<const T*>(static_cast<const char*>(job.table.data) + shape.main.values.offset);
  const u64 outputs = shape.outputs;
  alignas(64) u32 places[batch];
  for (u64 first = 0; first < job.count; first += batch) {
    const u64 count = std::min(batch, job.count - first);
    find_entries(job, static_cast<const int*>(job.inputs) + first * shape.inputs, count, places);
    T* to = static_cast<T*>(job.outputs) + first * outputs;
    u64 i = 0;
    if constexpr (sizeof(T) >= 4 && has_quick_gathers) {
      for (; outputs == 1 && i + width <= count; i += width) store(gather<1>(entries, load(places + i)).at[0], to + i);
    }
    if (outputs == 1) {
#pragma GCC unroll 8
      for (; i < count; ++i) std::memcpy(to + i, entries + places[i], sizeof(T));
    }
    for (; i < count; ++i) std::memcpy(to + i * outputs, entries + places[i], outputs * sizeof(T));
  }
}

}  // namespace

void read_entries(const lookup_job& job) {
  const detail::lookup::grid& records = job.table.shape->main;
  const detail::lookup::scalar type = records.values.type;
  if (type == detail::lookup::scalar::f16 ||
      (type <= detail::lookup::scalar::f64 && records.outside == detail::lookup::outside::nan)) {
    return type == detail::lookup::scalar::f64 ? read_reals<double>(job) : read_reals<float>(job);
  }
  const u32 bytes = detail::lookup::size_of(type);
  (bytes == 1   ? copy_entries<u8>
   : bytes == 2 ? copy_entries<u16>
   : bytes == 4 ? copy_entries<u32>
                : copy_entries<u64>)(job);
}

}  // namespace warptab::cpu::WARPTAB_TARGET
