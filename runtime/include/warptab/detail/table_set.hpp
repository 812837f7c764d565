// The tables of one kernel: what the host passes to it, and how a block stages them.
#pragma once

#include <warptab/detail/staging_cost.hpp>
#include <warptab/detail/tuple.hpp>
#include <warptab/warp.hpp>

namespace warptab::detail {

template <class Table, class = void>
inline constexpr bool has_staging_hooks = false;
template <class Table>
inline constexpr bool has_staging_hooks<Table, decltype(void(Table::shared_bytes))> = true;

template <class Table, class = void>
inline constexpr bool is_table = has_staging_hooks<Table>;
template <class Table>
inline constexpr bool is_table<Table, typename Table::lookup_plan::is_plan> = true;

template <class Table>
struct expect_table {
  static_assert(is_table<Table>, "warptab: list generated tables here, such as gamma or paths<8>");
};

/// Stands in for a type that is no table, so that one error is all that the user sees.
template <class Table>
struct not_a_table : expect_table<Table> {
  static constexpr u32 shared_bytes = 0;

  WARPTAB_HOST_DEVICE static int device_view() { return 0; }
  WARPTAB_HOST_DEVICE static void copy_to_shared(int, unsigned char*) {}
  WARPTAB_HOST_DEVICE static Table attach(int, unsigned char*, bool) { return {}; }
};

/// How a table takes part in a launch. Lookup tables specialise this. Any other table is staged whole if it fits, and
/// has these static members:
///   shared_bytes                  its room in a block's shared memory, or 0
///   device_view()                 on the host: the pointers and handles that a kernel cannot find alone
///   copy_to_shared(view, shared)  by all threads of a block, before a barrier
///   attach(view, shared, staged)  after it: the object that the kernel calls, which reads global memory unless
///   `staged`
template <class Table, class = void>
struct staging {
  using hooks = conditional<has_staging_hooks<Table>, Table, not_a_table<Table>>;

  /// What the kernel is passed, and what its code calls.
  struct view {
    decltype(hooks::device_view()) of_table;
    bool staged;
  };
  using object = decltype(hooks::attach(hooks::device_view(), nullptr, false));

  static constexpr bool may_use_shared = hooks::shared_bytes != 0;
  /// Options are in the order of their shared bytes, and the first takes none.
  static constexpr int option_count = may_use_shared ? 2 : 1;
  static constexpr u32 shared_budget = no_shared_budget;

#ifndef __CUDACC_RTC__
  static staging_cost cost(int option) {
    return option == 0 ? staging_cost{0, 0, may_use_shared ? last_resort : 0, 0}
                       : staging_cost{hooks::shared_bytes, 0, 0, 0};
  }
  /// Whether a kernel that is compiled with `Usual`, and so tests nothing, can run this option.
  static bool is_usual(int option) { return option == option_count - 1; }
  WARPTAB_HIDDEN static view view_for(int option) { return {hooks::device_view(), option != 0}; }
#endif

  template <bool Usual>
  WARPTAB_HOST_DEVICE static void fill(const view& from_host, unsigned char* shared, thread_team team) {
    if (is_staged<Usual>(from_host, team)) hooks::copy_to_shared(from_host.of_table, shared);
  }

  /// Without `AnyShared`, the launch has put no table in shared memory.
  template <bool Usual, bool AnyShared>
  WARPTAB_HOST_DEVICE static object attach(const view& from_host, unsigned char* shared, thread_team team) {
    return hooks::attach(from_host.of_table, shared, AnyShared && is_staged<Usual>(from_host, team));
  }

 private:
  template <bool Usual>
  WARPTAB_HOST_DEVICE static bool is_staged(const view& from_host, thread_team team) {
    return may_use_shared && (Usual || (from_host.staged && team.size == thread_grid::block_size()));
  }
};

template <class Table>
struct table_argument {
  typename staging<Table>::view view;
  /// From the start of the tables' shared memory.
  u32 offset;
};

template <class Indexes, class... Table>
struct indexed_table_set;

template <int... Index, class... Table>
struct indexed_table_set<indexes<Index...>, Table...> {
  static constexpr int size = sizeof...(Table);
  static constexpr bool may_use_shared = (false || ... || staging<Table>::may_use_shared);
  static constexpr int option_count = (0 + ... + staging<Table>::option_count);

  tuple<table_argument<Table>...> arguments;
  /// The kernel's own dynamic shared memory, and the tables' after it.
  u32 own_bytes;
  u32 table_bytes;

  /// The dynamic shared memory that the launch must ask for. The tables start on a row of the banks.
  WARPTAB_HOST_DEVICE u32 dynamic_bytes() const {
    return own_bytes + (table_bytes == 0 ? 0 : table_alignment + table_bytes);
  }

#ifndef __CUDACC_RTC__
  /// With one option for each table, on the current device.
  WARPTAB_HIDDEN static indexed_table_set with([[maybe_unused]] const int* options, u32 own_bytes) {
    u32 end = 0;
    [[maybe_unused]] const auto offset_for = [&](const staging_cost& cost) {
      return std::exchange(end, end + padded_bytes(cost));
    };
    const tuple<table_argument<Table>...> arguments{
        {{ staging<Table>::view_for(options[Index]),
           offset_for(staging<Table>::cost(options[Index])) }}...};
    return {arguments, own_bytes, end};
  }

  static bool is_usual([[maybe_unused]] const int* options) {
    return (true && ... && staging<Table>::is_usual(options[Index]));
  }
#endif

  /// Copies the tables to the block's `dynamic` shared memory, and gives their objects. `Usual` promises that
  /// is_usual() holds, and that all of the block is here. Kernel bodies run on a CPU through this too.
  template <bool Usual = false>
  WARPTAB_HOST_DEVICE tuple<typename staging<Table>::object...> stage_in(
      [[maybe_unused]] unsigned char* dynamic) const {
    [[maybe_unused]] thread_team team{thread_grid::thread(), thread_grid::block_size()};
    if constexpr (may_use_shared) {
      // Blocks that stage nothing are short, so theirs is the path to keep straight.
      if (Usual || __builtin_expect(table_bytes != 0, 0)) {
        if constexpr (!Usual) {
          trap_unless_there_is_room();
          team = thread_grid::team();
        }
        unsigned char* shared = on_row(dynamic + own_bytes);
        (staging<Table>::template fill<Usual>(view<Index>(), shared + offset<Index>(), team), ...);
        thread_grid::sync_block();
        shared = after_barrier(shared);
        return {{staging<Table>::template attach<Usual, true>(view<Index>(), shared + offset<Index>(), team)}...};
      }
    }
    return {{staging<Table>::template attach<Usual, false>(view<Index>(), dynamic, team)}...};
  }

#ifdef __CUDACC__
  template <bool Usual = false>
  __device__ __forceinline__ auto stage() const {
    extern __shared__ __align__(16) unsigned char warptab_dynamic_memory[];
    return stage_in<Usual>(warptab_dynamic_memory);
  }
#endif

 private:
  template <int At>
  WARPTAB_HOST_DEVICE const auto& view() const {
    return arguments.template get<At>().view;
  }
  template <int At>
  WARPTAB_HOST_DEVICE u32 offset() const {
    return At == 0 ? 0 : arguments.template get<At>().offset;
  }

  /// A launch by hand may have asked for too little.
  WARPTAB_HOST_DEVICE void trap_unless_there_is_room() const {
#ifdef __CUDA_ARCH__
    u32 available;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(available));
    if (available < dynamic_bytes()) __trap();
#endif
  }

  WARPTAB_HOST_DEVICE static unsigned char* on_row(unsigned char* shared) {
#ifdef __CUDA_ARCH__
    const auto address = static_cast<u32>(__cvta_generic_to_shared(shared));
#else
    const auto address = static_cast<u32>(reinterpret_cast<u64>(shared));
#endif
    return shared + (0 - address) % table_alignment;
  }

  /// Lookups load through assembly that the compiler may move. This makes its address depend on the barrier.
  WARPTAB_HOST_DEVICE static unsigned char* after_barrier(unsigned char* shared) {
#ifdef __CUDA_ARCH__
    auto address = static_cast<u32>(__cvta_generic_to_shared(shared));
    asm volatile("" : "+r"(address) : : "memory");
    return static_cast<unsigned char*>(__cvta_shared_to_generic(address));
#else
    return shared;
#endif
  }
};

template <class... Table>
using table_set = indexed_table_set<first_indexes<sizeof...(Table)>, Table...>;

}  // namespace warptab::detail
