// A run-time linear scramble inside a kernel, applied to the table once for each block and not to every word.
#pragma once

#include <warptab/detail/sobol/stream.hpp>
#include <warptab/warp.hpp>

namespace warptab::detail {

/// A copy in shared memory of the first `Columns` columns of `Table`, with its linear scramble and its shift worked in.
template <class Table, int Columns>
class scrambled_copy : public Table {
 public:
  using word_type = typename Table::word_type;
  using scramble_type = fixed_scramble<scramble::none>;
  static constexpr bool is_known = false;

  /// All threads of the block must call this.
  WARPTAB_HOST_DEVICE explicit scrambled_copy(const Table& table) : Table(table) {
    // An earlier call may have left threads reading another seed's copy.
    thread_grid::sync_block();
    for (u32 i = thread_grid::thread(); i < (Columns + 1) * Table::dimensions(); i += thread_grid::block_size()) {
      const u32 dimension = i % Table::dimensions();
      const int column = i / Table::dimensions();
      const bool is_shift = column == Columns;
      const dimension_scramble<word_type> scrambling(table, dimension);
      const word_type word = scrambling.linear(is_shift ? table.shift(dimension) : table.direction(dimension, column));
      memory().at[column][dimension] = is_shift ? word ^ scrambling.offset() : word;
    }
    thread_grid::sync_block();
  }

  WARPTAB_HOST_DEVICE static word_type direction(u32 dimension, int column) { return memory().at[column][dimension]; }
  WARPTAB_HOST_DEVICE static word_type shift(u32 dimension) { return memory().at[Columns][dimension]; }
  WARPTAB_HOST_DEVICE static warptab::randomisation randomisation() { return {}; }

 private:
  struct alignas(16) rows {
    word_type at[Columns + 1][padded_row(Table::fixed_dimensions)];
  };

  WARPTAB_HOST_DEVICE static rows& memory() {
    WARPTAB_SHARED rows shared;
    return shared;
  }
};

}  // namespace warptab::detail
