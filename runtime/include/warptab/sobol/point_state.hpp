// Where for_each_point keeps the current point. Each state gives a dimension's word before its final scramble.
//
// A warp visits rows: runs of Warp::size consecutive indices, one for each lane. Since the point at i ^ j is the
// XOR of the points at i and j, moving to the next row is the same few XORs in every lane.
#pragma once

#include <warptab/sobol/stream.hpp>
#include <warptab/warp.hpp>

namespace warptab::detail {

WARPTAB_HOST_DEVICE constexpr int log2_of(int power_of_two) {
  return power_of_two == 1 ? 0 : 1 + log2_of(power_of_two / 2);
}

/// The point at index 0. A run-time shift goes in here, where it costs nothing for each point.
template <class Table>
WARPTAB_HOST_DEVICE typename Table::word_type origin(const Table& table, u32 dimension) {
  const dimension_scramble<typename Table::word_type> scrambling(table, dimension);
  return table.shift(dimension) ^ (table.randomisation().kind == scramble::shift ? scrambling.offset() : 0);
}

/// A table of few columns has fewer points than a row. The lanes beyond its end must not read beyond it.
template <class Table, class Code>
WARPTAB_HOST_DEVICE Code within_columns(const Table& table, Code code) {
  return code & ~Code{0} >> (8 * static_cast<int>(sizeof code) - table.columns());
}

/// One instruction for each 32 bits. Left to itself, the compiler regroups XORs of constants, and spends two.
template <class Word>
WARPTAB_HOST_DEVICE Word xor_of_three(Word a, Word b, Word c) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) == 4) {
    asm("lop3.b32 %0, %0, %1, %2, 0x96;" : "+r"(a) : "r"(b), "r"(c));
    return a;
  } else {
    return Word{xor_of_three<u32>(a >> 32, b >> 32, c >> 32)} << 32 | xor_of_three<u32>(a, b, c);
  }
#else
  return a ^ b ^ c;
#endif
}

/// The whole point, in the thread's registers.
template <class Table>
class register_state {
 public:
  using word_type = typename Table::word_type;
  using index_type = typename Table::index_type;

  WARPTAB_HOST_DEVICE register_state(const Table& table, index_type code) : table_(table) {
    WARPTAB_UNROLL
    for (int d = 0; d < dimensions; ++d) words_[d] = origin(table, d);
    // Column by column, so that the lanes, which agree in their upper bits, read the same words together.
    code = within_columns(table, code);
    for (int column = 0; code != 0; ++column, code >>= 1) {
      if ((code & 1) != 0) flip_column(column);
    }
  }

  WARPTAB_HOST_DEVICE word_type operator()(u32 dimension) const { return words_[dimension]; }

  /// XORs in the columns of a code that is a compile-time constant: an instruction for each word, and no load.
  WARPTAB_HOST_DEVICE void flip_known(u32 code) {
    WARPTAB_UNROLL
    for (int d = 0; d < dimensions; ++d) words_[d] ^= known_word(d, code);
  }

  /// XORs in the columns of a code that is not 0, given that those of `known`, a constant, are among them.
  WARPTAB_HOST_DEVICE void flip(index_type code, u32 known) {
    code ^= known;
    const int column = lowest_bit(code);
    // The loads come first, since the compiler does not merge them across inline PTX.
    word_type row[dimensions];
    WARPTAB_UNROLL
    for (int d = 0; d < dimensions; ++d) row[d] = table_.direction(d, column);
    WARPTAB_UNROLL
    for (int d = 0; d < dimensions; ++d) words_[d] = xor_of_three(words_[d], known_word(d, known), row[d]);
    if (table_.rules().order == order::gray) return;
    while ((code &= code - 1) != 0) flip_column(lowest_bit(code));
  }

 private:
  static constexpr int dimensions = Table::fixed_dimensions;

  WARPTAB_HOST_DEVICE static word_type known_word([[maybe_unused]] u32 dimension, [[maybe_unused]] u32 code) {
    word_type word = 0;
    if constexpr (Table::is_known) {
      // 64 lanes and a block of 16 rows take 10 columns.
      WARPTAB_UNROLL
      for (int column = 0; column < (Table::columns() < 10 ? Table::columns() : 10); ++column) {
        if ((code >> column & 1) != 0) word ^= Table::known_direction(dimension, column);
      }
    }
    return word;
  }

  WARPTAB_HOST_DEVICE void flip_column(int column) {
    WARPTAB_UNROLL
    for (int d = 0; d < dimensions; ++d) words_[d] ^= table_.direction(d, column);
  }

  const Table& table_;
  word_type words_[dimensions];
};

/// What each lane adds to the first point of its row, worked out by the compiler. In a sound table those words
/// have nothing below their leading byte, so that is all that is kept, and one 16-byte load serves 16 dimensions.
template <class Table, int Lanes>
class lane_offsets {
  using word_type = typename Table::word_type;
  using data = typename Table::descriptor;
  static constexpr int dimensions = Table::fixed_dimensions;
  static constexpr int columns = log2_of(Lanes) < data::columns ? log2_of(Lanes) : data::columns;
  static constexpr int bits = data::convention.bits;
  static constexpr int word_bits = 8 * sizeof(word_type);
  static constexpr int group = 16 / sizeof(word_type);

  WARPTAB_HOST_DEVICE static constexpr bool fit_a_byte(const word_type* directions) {
    word_type used = 0;
    for (int i = 0; i < columns * dimensions; ++i) {
      used |= directions[i / dimensions * data::header_stride + i % dimensions];
    }
    return bits >= 8 && static_cast<word_type>(used << (word_bits - bits)) << 8 == 0;
  }

  static constexpr int field_bits = fit_a_byte(data::directions.at) ? 8 : word_bits;
  static constexpr int fields = word_bits / field_bits;
  static constexpr int groups = (dimensions + fields * group - 1) / (fields * group);

  struct alignas(16) packed_words {
    word_type at[groups][Lanes][group];
  };

  WARPTAB_HOST_DEVICE static constexpr packed_words pack(const word_type* directions) {
    packed_words words{};
    for (int d = 0; d < dimensions; ++d) {
      for (int column = 0; column < columns; ++column) {
        const word_type aligned = directions[column * data::header_stride + d] << (word_bits - bits);
        words.at[d / fields / group][1 << column][d / fields % group] |= aligned >> d % fields * field_bits;
      }
    }
    for (auto& rows : words.at) {
      for (int code = 3; code < Lanes; ++code) {
        if ((code & (code - 1)) == 0) continue;
        for (int i = 0; i < group; ++i) rows[code][i] = rows[code & (code - 1)][i] ^ rows[code & -code][i];
      }
    }
    return words;
  }

  static constexpr packed_words packed = pack(data::directions.at);

 public:
  WARPTAB_HOST_DEVICE static word_type at(u32 dimension, u32 lane_code) {
    static constexpr packed_words copy = packed;
    const word_type word = copy.at[dimension / fields / group][lane_code][dimension / fields % group];
    return (word << dimension % fields * field_bits & ~word_type{0} << (word_bits - field_bits)) >> (word_bits - bits);
  }
};

/// The first point of a warp's row in shared memory, which costs the consumer no registers.
template <class Table, class Warp>
class shared_state {
 public:
  using word_type = typename Table::word_type;
  using index_type = typename Table::index_type;
  static constexpr u32 group = 16 / sizeof(word_type);
  static constexpr u32 dimensions = Table::fixed_dimensions;
  static constexpr u32 padded = (dimensions + group - 1) / group * group;
  /// How many warps of a block have room in 16 KiB. Any others are given no points.
  static constexpr u32 room = 16384 / (padded * sizeof(word_type));
  static constexpr u32 slots = room < 1024 / Warp::size ? room : 1024 / Warp::size;

  /// All `lanes` threads of the warp make the same calls to this and to flip().
  WARPTAB_HOST_DEVICE shared_state(const Table& table, u32 slot, u32 lanes, index_type code)
      : table_(table), words_(memory().at[slot]), lanes_(lanes) {
    Warp::sync();
    for (u32 first = Warp::lane() * group; first < dimensions; first += lanes * group) {
      for (u32 d = first; d < first + group; ++d) words_[d] = origin(table, clamped(d));
    }
    flip(code);
  }

  WARPTAB_HOST_DEVICE void flip(index_type code) {
    Warp::sync();
    for (u32 first = Warp::lane() * group; first < dimensions; first += lanes_ * group) {
      word_type change[group] = {};
      for (index_type rest = code; rest != 0; rest &= rest - 1) {
        WARPTAB_UNROLL
        for (u32 i = 0; i < group; ++i) change[i] ^= table_.direction(clamped(first + i), lowest_bit(rest));
      }
      WARPTAB_UNROLL
      for (u32 i = 0; i < group; ++i) words_[first + i] ^= change[i];
    }
    Warp::sync();
  }

  struct lane_point {
    const Table& table;
    const word_type* words;
    u32 code;

    WARPTAB_HOST_DEVICE word_type operator()(u32 dimension) const {
      word_type word = words[dimension];
      if constexpr (Table::is_known) {
        word ^= lane_offsets<Table, Warp::size>::at(dimension, code);
      } else {
        constexpr int columns = log2_of(Warp::size) < Table::columns() ? log2_of(Warp::size) : Table::columns();
        WARPTAB_UNROLL
        for (int column = 0; column < columns; ++column) {
          word ^= table.direction(dimension, column) & (word_type{0} - (code >> column & 1));
        }
      }
      return word;
    }
  };

  WARPTAB_HOST_DEVICE lane_point of_lane(u32 code) const {
#ifdef __CUDA_ARCH__
    // Hidden from the optimiser, which would otherwise keep every dimension's offset in a register.
    asm volatile("" : "+r"(code));
#endif
    return {table_, words_, code};
  }

 private:
  struct alignas(16) rows {
    word_type at[slots][padded];
  };

  WARPTAB_HOST_DEVICE static rows& memory() {
    WARPTAB_SHARED rows shared;
    return shared;
  }

  WARPTAB_HOST_DEVICE static u32 clamped(u32 dimension) {
    return padded == dimensions || dimension < dimensions ? dimension : dimensions - 1;
  }

  const Table& table_;
  word_type* words_;
  u32 lanes_;
};

}  // namespace warptab::detail
