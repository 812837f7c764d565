// A run-time linear scramble inside a kernel, applied to the table once for each block and not to every word.
#pragma once

#include <warptab/sobol/stream.hpp>
#include <warptab/warp.hpp>

namespace warptab::detail {

/// A copy of `Table` in shared memory, with its linear scramble and its shift worked in.
template <class Table>
class scrambled_copy : public Table {
 public:
  using word_type = typename Table::word_type;
  static constexpr bool is_known = false;

  /// All threads of the block must call this.
  WARPTAB_HOST_DEVICE explicit scrambled_copy(const Table& table) : Table(table) {
    // An earlier call may have left threads reading another seed's copy.
    grid::sync_block();
    for (u32 i = grid::thread(); i < (Table::columns() + 1) * Table::dimensions(); i += grid::block_size()) {
      const u32 dimension = i % Table::dimensions();
      const int column = i / Table::dimensions();
      const bool is_shift = column == Table::columns();
      const dimension_scramble<word_type> scrambling(table, dimension);
      const word_type word = scrambling.linear(is_shift ? table.shift(dimension) : table.direction(dimension, column));
      memory().at[column][dimension] = is_shift ? word ^ scrambling.offset() : word;
    }
    grid::sync_block();
  }

  WARPTAB_HOST_DEVICE static word_type direction(u32 dimension, int column) { return memory().at[column][dimension]; }
  WARPTAB_HOST_DEVICE static word_type shift(u32 dimension) { return memory().at[Table::columns()][dimension]; }
  WARPTAB_HOST_DEVICE static warptab::randomisation randomisation() { return {}; }

 private:
  struct alignas(16) rows {
    word_type at[Table::columns() + 1][padded_row(Table::fixed_dimensions)];
  };

  WARPTAB_HOST_DEVICE static rows& memory() {
    WARPTAB_SHARED rows shared;
    return shared;
  }
};

/// Whether a table has a linear scramble in its type, and words that fit in 16 KiB.
template <class Table>
WARPTAB_HOST_DEVICE constexpr bool wants_scrambled_copy(const rescrambled<Table, fixed_scramble<scramble::lms>>*) {
  if constexpr (Table::fixed_dimensions == 0) {
    return false;
  } else {
    return Table::fixed_dimensions * Table::columns() * sizeof(typename Table::word_type) <= 16384;
  }
}
WARPTAB_HOST_DEVICE constexpr bool wants_scrambled_copy(const void*) { return false; }

}  // namespace warptab::detail
