// Points that cost the consumer no registers.
//
// The indices of an aligned run have the same upper bits. So a block keeps one point for each of a few runs in shared
// memory, and a thread adds what its own lower bits select to each coordinate as it reads it.
#pragma once

#include <warptab/detail/sobol/scrambled_copy.hpp>

namespace warptab::detail {

/// Whether a table's first 8 columns are known, and have nothing below their leading byte, as in any sound table.
template <class Table>
WARPTAB_HOST_DEVICE constexpr bool starts_with_bytes(const typename Table::word_type* directions) {
  using data = typename Table::descriptor;
  if (!Table::is_known || data::columns < 8 || data::convention.bits < 8) return false;
  typename Table::word_type used = 0;
  for (int column = 0; column < 8; ++column) {
    for (int d = 0; d < Table::fixed_dimensions; ++d) used |= directions[column * data::header_stride + d];
  }
  return used % (u64{1} << (data::convention.bits < 8 ? 0 : data::convention.bits - 8)) == 0;
}

/// The leading byte of every combination of the `Columns` columns from `First`, worked out by the compiler. A word
/// holds a group of four dimensions, and a warp finds one group's combinations in one line.
template <class Table, int First, int Columns>
class leading_bytes {
  using data = typename Table::descriptor;
  static constexpr int groups = (Table::fixed_dimensions + 3) / 4;

  struct alignas(128) words {
    u32 at[groups << Columns];
  };

  WARPTAB_HOST_DEVICE static constexpr words pack(const typename Table::word_type* directions) {
    words packed{};
    for (int group = 0; group < groups; ++group) {
      u32* const codes = packed.at + (group << Columns);
      for (int column = 0; column < Columns; ++column) {
        u32 bytes = 0;
        for (int d = 4 * group; d < 4 * group + 4 && d < Table::fixed_dimensions; ++d) {
          const auto byte = directions[(First + column) * data::header_stride + d] >> (data::convention.bits - 8);
          bytes |= static_cast<u32>(byte) << (24 - d % 4 * 8);
        }
        for (int code = 0; code < 1 << column; ++code) codes[code + (1 << column)] = codes[code] ^ bytes;
      }
    }
    return packed;
  }

  static constexpr words packed = pack(data::directions.at);

 public:
  WARPTAB_HOST_DEVICE explicit leading_bytes(u32 code) {
    static constexpr words copy = packed;
    first_group_ = copy.at + (code >> First) % (1 << Columns);
  }

  WARPTAB_HOST_DEVICE u32 operator[](u32 group) const { return first_group_[u64{group} << Columns]; }

 private:
  const u32* first_group_;
};

/// Dimensions past the table's end repeat its last.
template <class Table>
WARPTAB_HOST_DEVICE u32 clamped_dimension(const Table& table, u32 dimension) {
  return dimension < table.dimensions() ? dimension : table.dimensions() - 1;
}

/// The words of `code`, before their final scramble, in dimensions `first`, `first + step` and so on.
template <class Table, class Word, int Count>
WARPTAB_HOST_DEVICE void words_at(const Table& table, typename Table::index_type code, u32 first, u32 step,
                                  Word (&words)[Count]) {
  WARPTAB_UNROLL
  for (int i = 0; i < Count; ++i) words[i] = origin(table, clamped_dimension(table, first + i * step));
  for (; code != 0; code &= code - 1) {
    WARPTAB_UNROLL
    for (int i = 0; i < Count; ++i) {
      words[i] ^= table.direction(clamped_dimension(table, first + i * step), lowest_bit(code));
    }
  }
}

/// The code may have columns that the copy lacks, so this scrambles the original's words.
template <class Table, int Columns, class Word, int Count>
WARPTAB_HOST_DEVICE void words_at(const scrambled_copy<Table, Columns>& copy, typename Table::index_type code,
                                  u32 first, u32 step, Word (&words)[Count]) {
  const Table& table = copy;
  words_at(table, code, first, step, words);
  WARPTAB_UNROLL
  for (int i = 0; i < Count; ++i) words[i] = scrambled_word(table, first + i * step, words[i]);
}

/// The same table, but the optimiser no longer knows that its seed is the last point's. It would otherwise keep every
/// dimension's keys in registers.
template <class Table>
WARPTAB_HOST_DEVICE Table with_fresh_seed(Table table) {
#ifdef __CUDA_ARCH__
  if constexpr (has_seed<Table>) asm volatile("" : "+l"(table.seed));
#endif
  return table;
}

/// The columns in which 32 consecutive threads differ.
inline constexpr int lane_columns = 5;

/// One thread's point: gives a dimension's word before its final scramble.
template <class Table>
class shared_point {
  using word_type = typename Table::word_type;
  using index_type = typename Table::index_type;
  static constexpr bool packed = starts_with_bytes<Table>(Table::descriptor::directions.at);
  static constexpr u32 padded = padded_row(Table::fixed_dimensions);
  static constexpr u32 room = 16384 / (padded * sizeof(word_type));
  static_assert(room >= 1, "a point of more than 16 KiB needs form::direct");

 public:
  /// The points of a run. Unpacked columns each cost a load for every coordinate.
  static constexpr u32 run = packed ? 256 : 1 << lane_columns;
  /// The runs that a block holds at once.
  static constexpr u32 slots = room < 32 ? room : 32;

  /// Replaces what the slots hold with `runs` runs from `first`. The whole team must call this.
  WARPTAB_HOST_DEVICE static void hold(const Table& table, index_type first, u32 runs, thread_team team) {
    constexpr u32 groups = padded / 4;
    thread_grid::sync_block();
    for (u32 task = team.rank; task < runs * groups; task += team.size) {
      const u32 slot = task / groups;
      const u32 dimension = task % groups * 4;
      word_type words[4];
      words_at(table, index_code(first + slot, table.rules().order) * run, dimension, 1, words);
      WARPTAB_UNROLL
      for (u32 i = 0; i < 4; ++i) memory().at[slot][dimension + i] = words[i];
    }
    thread_grid::sync_block();
  }

  /// The run of `index` is in `slot`.
  WARPTAB_HOST_DEVICE shared_point(const Table& table, u32 slot, index_type index)
      : table_(table),
        words_(memory().at[slot]),
        code_(index_code(index, table.rules().order) % run),
        lane_bytes_(code_),
        warp_bytes_(code_) {}

  WARPTAB_HOST_DEVICE word_type operator()(u32 dimension) const {
    if constexpr (packed) {
      const u32 bytes = lane_bytes_[dimension / 4] ^ warp_bytes_[dimension / 4];
      constexpr int word_bits = 8 * sizeof(word_type);
      const word_type aligned = word_type{bytes << dimension % 4 * 8 & 0xff000000u} << (word_bits - 32);
      return words_[dimension] ^ aligned >> (word_bits - Table::descriptor::convention.bits);
    } else {
      word_type word = words_[dimension];
      WARPTAB_UNROLL
      for (int column = 0; column < (lane_columns < Table::columns() ? lane_columns : Table::columns()); ++column) {
        word ^= table_.direction(dimension, column) & (word_type{0} - (code_ >> column & 1));
      }
      return word;
    }
  }

 private:
  struct alignas(16) rows {
    word_type at[slots][padded];
  };

  WARPTAB_HOST_DEVICE static rows& memory() {
    WARPTAB_SHARED rows shared;
    return shared;
  }

  const Table& table_;
  const word_type* words_;
  u32 code_;
  conditional<packed, leading_bytes<Table, 0, lane_columns>, u32> lane_bytes_;
  conditional<packed, leading_bytes<Table, lane_columns, 8 - lane_columns>, u32> warp_bytes_;
};

}  // namespace warptab::detail
