// The tables that a kernel uses, whatever their storage.
//
// A table takes part through these static members, and one that lacks them is simply default-constructed:
//   shared_bytes                  its room in a block's shared memory
//   cached_bytes                  if it has this: what it reads from global memory, and would keep in the cache
//   device_view()                 on the host: the pointers and handles that a kernel cannot find alone
//   copy_to_shared(view, shared)  by all threads, before the barrier
//   attach(view, shared)          after it: the object that the kernel calls
#pragma once

#include <warptab/error.hpp>
#include <warptab/warp.hpp>

#ifdef __CUDACC_RTC__
namespace std {
template <class T>
struct tuple_size;
template <decltype(sizeof 0) Index, class T>
struct tuple_element;
}  // namespace std
#else
#include <utility>
#endif

namespace warptab {
namespace detail {

template <class Table, class = void>
struct staging_of {
  struct view {};
  static constexpr u32 shared_bytes = 0;

  WARPTAB_HOST_DEVICE static view device_view() { return {}; }
  WARPTAB_HOST_DEVICE static void copy_to_shared(view, unsigned char*) {}
  WARPTAB_HOST_DEVICE static Table attach(view, unsigned char*) { return {}; }
};
template <class Table>
struct staging_of<Table, decltype(void(Table::device_view()))> : Table {};

template <class Table, class = void>
inline constexpr u64 cached_bytes_of = 0;
template <class Table>
inline constexpr u64 cached_bytes_of<Table, decltype(void(Table::cached_bytes))> = Table::cached_bytes;

template <int... Index>
struct indexes {};
template <int Count, int... Index>
struct first_indexes : first_indexes<Count - 1, Count - 1, Index...> {};
template <int... Index>
struct first_indexes<0, Index...> {
  using type = indexes<Index...>;
};

template <int Index, class T>
struct slot {
  using type = T;
  T value;
};

template <int Index, class T>
WARPTAB_HOST_DEVICE const slot<Index, T>& slot_at(const slot<Index, T>& found) {
  return found;
}

/// A tuple, without the standard header that NVRTC lacks.
template <class Indexes, class... T>
struct slots;
template <int... Index, class... T>
struct slots<indexes<Index...>, T...> : slot<Index, T>... {
  template <int Wanted>
  WARPTAB_HOST_DEVICE const auto& get() const {
    return slot_at<Wanted>(*this).value;
  }
};

template <class Indexes, class... Table>
struct table_set;

template <int... Index, class... Table>
struct table_set<indexes<Index...>, Table...> {
  template <class T>
  static constexpr u32 room = (staging_of<T>::shared_bytes + 15) / 16 * 16;
  template <int Count>
  static constexpr u32 room_of_first = (0 + ... + (Index < Count ? room<Table> : 0));

  /// The dynamic shared memory that the tables take.
  static constexpr u32 shared_bytes = room_of_first<sizeof...(Table)>;
  static constexpr u64 cached_bytes = (0 + ... + cached_bytes_of<Table>);

  slots<indexes<Index...>, decltype(staging_of<Table>::device_view())...> views;
  /// Where the tables start in dynamic shared memory. A multiple of 16.
  u32 shared_offset;

  /// What stage() does, in memory that the caller provides. Kernel bodies run on a CPU through this.
  WARPTAB_HOST_DEVICE auto stage_in([[maybe_unused]] unsigned char* shared) const {
    if constexpr (shared_bytes != 0) {
      (copy<Table, Index>(shared), ...);
      thread_grid::sync_block();
#ifdef __CUDA_ARCH__
      // Lookups load through assembly that the compiler may move. Its address now depends on the barrier.
      auto address = static_cast<u32>(__cvta_generic_to_shared(shared));
      asm volatile("" : "+r"(address) : : "memory");
      shared = static_cast<unsigned char*>(__cvta_shared_to_generic(address));
#endif
    }
    return slots<indexes<Index...>, decltype(attach<Table, Index>(shared))...>{{attach<Table, Index>(shared)}...};
  }

 private:
  template <class T, int At>
  WARPTAB_HOST_DEVICE void copy(unsigned char* shared) const {
    staging_of<T>::copy_to_shared(views.template get<At>(), shared + room_of_first<At>);
  }

  template <class T, int At>
  WARPTAB_HOST_DEVICE auto attach(unsigned char* shared) const {
    return staging_of<T>::attach(views.template get<At>(), shared + room_of_first<At>);
  }
};

}  // namespace detail

/// A kernel's first parameter, which warptab::launch supplies.
template <class... Table>
struct tables : detail::table_set<typename detail::first_indexes<sizeof...(Table)>::type, Table...> {
#ifndef __CUDACC_RTC__
  /// The argument for a launch by other means, on the current device. That launch must ask for `shared_offset +
  /// shared_bytes` of dynamic shared memory, of which the first `own_shared_bytes` are the kernel's own.
  static tables on_device(u32 own_shared_bytes = 0) {
    return {{ {{detail::staging_of<Table>::device_view()}...}, (own_shared_bytes + 15) / 16 * 16 }};
  }
#endif

#ifdef __CUDACC__
  /// Gives an object for each table, in order: `auto [gamma, paths] = tables.stage();`. If the plan keeps any table
  /// in shared memory, this copies it there and waits for the block, so all threads must call it. It traps if the
  /// launch gave too little shared memory.
  __device__ __forceinline__ auto stage() const {
    extern __shared__ __align__(16) unsigned char warptab_dynamic_memory[];
    if constexpr (tables::shared_bytes != 0) {
      u32 available;
      asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(available));
      if (available < this->shared_offset + tables::shared_bytes) __trap();
    }
    return this->stage_in(warptab_dynamic_memory + this->shared_offset);
  }
#endif
};

}  // namespace warptab

template <class Indexes, class... T>
struct std::tuple_size<warptab::detail::slots<Indexes, T...>> {
  static constexpr decltype(sizeof 0) value = sizeof...(T);
};

template <decltype(sizeof 0) Index, class Indexes, class... T>
struct std::tuple_element<Index, warptab::detail::slots<Indexes, T...>> {
  template <class Found>
  WARPTAB_HOST_DEVICE static Found type_of(const warptab::detail::slot<Index, Found>*);
  using type = const decltype(type_of(static_cast<warptab::detail::slots<Indexes, T...>*>(nullptr)));
};

// For `const auto [...]`. Elsewhere the standard library supplies these.
#ifdef __CUDACC_RTC__
template <class Indexes, class... T>
struct std::tuple_size<const warptab::detail::slots<Indexes, T...>>
    : std::tuple_size<warptab::detail::slots<Indexes, T...>> {};

template <decltype(sizeof 0) Index, class Indexes, class... T>
struct std::tuple_element<Index, const warptab::detail::slots<Indexes, T...>>
    : std::tuple_element<Index, warptab::detail::slots<Indexes, T...>> {};
#endif
