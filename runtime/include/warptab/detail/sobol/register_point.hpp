// A point in a thread's registers.
//
// A warp visits rows: runs of consecutive indices, one for each lane. Since the point at i ^ j is the
// XOR of the points at i and j, moving to the next row is the same few XORs in every lane.
#pragma once

#include <warptab/detail/sobol/scrambled_copy.hpp>

namespace warptab::detail {

/// One instruction for each 32 bits, in place. Left to itself, the compiler regroups XORs of constants, and spends
/// two instructions or two registers.
template <class Word>
WARPTAB_HOST_DEVICE void xor_into(Word& word, Word a, Word b = 0) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) == 4) {
    asm("lop3.b32 %0, %0, %1, %2, 0x96;" : "+r"(word) : "r"(a), "r"(b));
  } else {
    u32 high = word >> 32;
    u32 low = word;
    xor_into<u32>(high, a >> 32, b >> 32);
    xor_into<u32>(low, a, b);
    word = Word{high} << 32 | low;
  }
#else
  word ^= a ^ b;
#endif
}

/// A table in a kernel that warptab launches itself, with blocks that suit the registers it turns out to need.
template <class Table>
struct in_own_launch : Table {};

/// Whether a loop over rows should be unrolled, so that its steps are by constant columns. With a copy in shared
/// memory that takes more registers than a caller's launch may have, and a long point gains little.
template <class Table>
inline constexpr bool has_cheap_steps = Table::is_known;
template <class Table, int Columns>
inline constexpr bool has_cheap_steps<scrambled_copy<in_own_launch<Table>, Columns>> = Table::fixed_dimensions <= 32;

/// Gives a dimension's word before its final scramble.
template <class Table>
class register_point {
 public:
  using word_type = typename Table::word_type;
  using index_type = typename Table::index_type;

  WARPTAB_HOST_DEVICE register_point(const Table& table, index_type code) : table_(table) {
    WARPTAB_UNROLL
    for (int d = 0; d < dimensions; ++d) words_[d] = origin(table, d);
    flip_each(code);
  }

  WARPTAB_HOST_DEVICE word_type operator()(u32 dimension) const { return words_[dimension]; }

  /// XORs in the columns of a code below `Lanes`. A table of few columns has fewer points than that.
  template <int Lanes>
  WARPTAB_HOST_DEVICE void flip_lane(u32 code) {
    WARPTAB_UNROLL
    for (int column = 0; column < log2_of(Lanes); ++column) {
      if (column < Table::columns() && (code >> column & 1) != 0) flip_column(column);
    }
  }

  /// XORs in the columns of a code that is a compile-time constant: an instruction for each word, and if the compiler
  /// can see the table, no load.
  WARPTAB_HOST_DEVICE void flip_known(u32 code) {
    if constexpr (Table::is_known) {
      WARPTAB_UNROLL
      for (int d = 0; d < dimensions; ++d) xor_into(words_[d], known_word(d, code));
    } else {
      WARPTAB_UNROLL
      for (int column = 0; column < known_columns; ++column) {
        if ((code >> column & 1) != 0) flip_column(unknown_to_optimiser(column));
      }
    }
  }

  /// XORs in the columns of a code that is not 0, given that those of `known`, a constant, are among them.
  WARPTAB_HOST_DEVICE void flip(index_type code, u32 known) {
    code ^= known;
    flip_column(lowest_bit(code), known);
    if constexpr (!Table::is_known) flip_known(known);
    if (table_.rules().order != order::gray) flip_each(code & (code - 1));
  }

 private:
  static constexpr int dimensions = Table::fixed_dimensions;
  /// 64 lanes and a block of 16 rows take 10 columns.
  static constexpr int known_columns = Table::columns() < 10 ? Table::columns() : 10;

  /// The optimiser would otherwise load every column before the loop, and keep them all in registers.
  WARPTAB_HOST_DEVICE static int unknown_to_optimiser(int column) {
#ifdef __CUDA_ARCH__
    asm volatile("" : "+r"(column));
#endif
    return column;
  }

  WARPTAB_HOST_DEVICE static word_type known_word([[maybe_unused]] u32 dimension, [[maybe_unused]] u32 code) {
    word_type word = 0;
    if constexpr (Table::is_known) {
      WARPTAB_UNROLL
      for (int column = 0; column < known_columns; ++column) {
        if ((code >> column & 1) != 0) word ^= Table::known_direction(dimension, column);
      }
    }
    return word;
  }

  WARPTAB_HOST_DEVICE void flip_column(int column, u32 known = 0) {
    // The loads come first, since the compiler does not merge them across inline PTX.
    word_type row[dimensions];
    WARPTAB_UNROLL
    for (int d = 0; d < dimensions; ++d) row[d] = table_.direction(d, column);
    WARPTAB_UNROLL
    for (int d = 0; d < dimensions; ++d) xor_into(words_[d], known_word(d, known), row[d]);
  }

  WARPTAB_HOST_DEVICE void flip_each(index_type code) {
    for (; code != 0; code &= code - 1) flip_column(lowest_bit(code));
  }

  const Table& table_;
  word_type words_[dimensions];
};

}  // namespace warptab::detail
