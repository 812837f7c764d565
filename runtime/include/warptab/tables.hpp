// The tables that a kernel of your own uses, whatever their storage.
#pragma once

#include <warptab/detail/table_set.hpp>
#include <warptab/error.hpp>

namespace warptab {

/// What for_each and tables::stage() give for a table. It is called as the table is, and is valid within its block.
template <class Table>
using staged = typename detail::staging<Table>::object;

/// A kernel's first parameter, which warptab::launch supplies.
template <class... Table>
class tables {
 public:
#ifndef __CUDACC_RTC__
  /// For `kernel<<<grid, block>>>({}, ...)`: the tables on the current device, with nothing in shared memory.
  WARPTAB_HIDDEN tables() : set_(detail::table_set<Table...>::with(first_options, 0)) {}
  explicit tables(const detail::table_set<Table...>& set) : set_(set) {}
#endif

#ifdef __CUDACC__
  /// Gives a `staged` object for each table, in order: `auto [gamma, paths] = tables.stage();`. It may copy tables to
  /// shared memory and wait for the block, so every thread that has not returned must call it.
  __device__ __forceinline__ auto stage() const { return set_.stage(); }
#endif

 private:
  static constexpr int first_options[sizeof...(Table) + 1] = {};

  detail::table_set<Table...> set_;
};

}  // namespace warptab
