// Array lookups in a table that is only indexed.
#include <algorithm>
#include <cstring>
#include <type_traits>

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

/// For any table, one entry at a time.
template <class T>
[[gnu::flatten]] void read_each(const lookup_job job) {
  const detail::lookup::shape& shape = *job.table.shape;
  const int* from = static_cast<const int*>(job.inputs);
  T* to = static_cast<T*>(job.outputs);
  for (u64 row = 0; row < job.count; ++row) {
    const u32 member = job.members == nullptr ? job.member : locate_member(shape, job.members[row]);
    detail::lookup::entry_finder found = find_entries(shape, detail::lookup::plain_memory{job.table.data}, member);
    for (int input = 0; input < shape.inputs; ++input) found.take(*from++);
    for (int output = 0; output < shape.outputs; ++output) {
      *to++ = found.entry<T>(detail::lookup::plain_memory{job.table.data}, output);
    }
  }
}

/// Where each of `count` rows from `first` has its entries, in numbers. The compiler makes vectors of the inner loop.
[[gnu::flatten, gnu::noinline]] void place_entries(const lookup_job& job, u64 first, u64 count,
                                                   u32* __restrict places) {
  const detail::lookup::grid& records = job.table.shape->main;
  const i64 inputs = records.inputs;
  const int* rows = static_cast<const int*>(job.inputs) + first * inputs;
  const u32 member_size = records.member_stride * records.values.width;
  std::fill_n(places, count, job.member * member_size);
  for (u64 i = 0; job.members != nullptr && i < count; ++i) {
    places[i] = locate_member(*job.table.shape, job.members[first + i]) * member_size;
  }
  for (int input = 0; input < inputs; ++input) {
    const u32 size = records.axes[input].records, stride = records.axes[input].stride * records.values.width;
    const bool wraps = records.axes[input].outside == detail::lookup::outside::wrap;
    const auto add = [&](detail::lookup::outside rule, i64 apart) {
      for (u64 i = 0; i < count; ++i)
        places[i] += detail::lookup::locate_index(size, rule, rows[i * apart + input]) * stride;
    };
    wraps         ? add(detail::lookup::outside::wrap, inputs)
    : inputs == 1 ? add(detail::lookup::outside::clamp, 1)
                  : add(detail::lookup::outside::clamp, inputs);
  }
}

template <class T>
using word_of_size =
    std::conditional_t<sizeof(T) == 1, u8, std::conditional_t<sizeof(T) == 2, u16, detail::bits_of<T>>>;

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
    place_entries(job, first, count, places);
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

/// Whether every index gives a stored entry, and counts from 0 to the same end in every member.
bool only_copies(const detail::lookup::grid& records) {
  using detail::lookup::outside;
  for (int input = 0; input < records.inputs; ++input) {
    const detail::lookup::axis& along = records.axes[input];
    if (along.low != 0 || along.extents.records != 0) return false;
    if (along.outside != outside::clamp && along.outside != outside::wrap) return false;
  }
  return records.values.type != detail::lookup::scalar::f16;
}

}  // namespace

void read_entries(const lookup_job& job) {
  const detail::lookup::grid& records = job.table.shape->main;
  detail::all_scalars::dispatch(records.values.type, [&]<class Stored>(Stored) {
    using T = std::conditional_t<Stored::value == detail::lookup::scalar::f16, float, typename Stored::type>;
    only_copies(records) ? copy_entries<word_of_size<T>>(job) : read_each<T>(job);
  });
}

}  // namespace warptab::cpu::WARPTAB_TARGET
