// A run-time linear scramble inside a kernel, applied to the table once for each block and not to every word.
#pragma once

#include <warptab/detail/sobol/stream.hpp>
#include <warptab/warp.hpp>

namespace warptab::detail {

/// Word `i` of a linearly scrambled table that has a row for each of `Columns` columns, and then a row of shifts.
template <int Columns, class Table>
WARPTAB_HOST_DEVICE typename Table::word_type scrambled_entry(const Table& table, u32 i) {
  const u32 dimension = i % Table::dimensions();
  const int column = i / Table::dimensions();
  const bool is_shift = column == Columns;
  const dimension_scramble<typename Table::word_type> scrambling(table, dimension);
  const auto word = scrambling.linear(is_shift ? table.shift(dimension) : table.direction(dimension, column));
  return is_shift ? word ^ scrambling.offset() : word;
}

/// A copy in shared memory of the first `Columns` columns of `Table`, with its linear scramble and its shift worked in.
template <class Table, int Columns>
class scrambled_copy : public Table {
 public:
  using word_type = typename Table::word_type;
  using scramble_type = fixed_scramble<scramble::none>;
  static constexpr bool is_known = false;

  /// The whole team must call this.
  WARPTAB_HOST_DEVICE scrambled_copy(const Table& table, thread_team team) : Table(table) {
    // An earlier call may have left threads reading another seed's copy.
    thread_grid::sync_block();
    for (u32 i = team.rank; i < (Columns + 1) * Table::dimensions(); i += team.size) {
      memory().at[i / Table::dimensions()][i % Table::dimensions()] = scrambled_entry<Columns>(table, i);
    }
    thread_grid::sync_block();
  }

  WARPTAB_HOST_DEVICE static word_type direction(u32 dimension, int column) { return memory().at[column][dimension]; }
  WARPTAB_HOST_DEVICE static word_type shift(u32 dimension) { return memory().at[Columns][dimension]; }
  WARPTAB_HOST_DEVICE static detail::randomisation randomisation() { return {}; }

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
