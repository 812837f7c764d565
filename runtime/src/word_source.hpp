// The words of some consecutive dimensions, point after point, in the form that the kernels read.
//
// A point is linear in its index, so every aligned tile of 2^k points is the first tile XORed with one point. The
// first tile is the pattern, and that point is the base. A word then costs two loads and an XOR, in either order
// and for any number of dimensions.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels.hpp"

namespace warptab::cpu {

template <class Word>
class word_source {
 public:
  /// How many dimensions one source can hold, for `count` points from index `first`.
  static u32 most_dimensions(u64 first, u64 count) {
    const int steps = std::max<int>(varying_bits(first, count), std::bit_width(pattern_words));
    return row_words / (rows_before_steps + steps) - 2 * block;
  }

  /// Blocks are read quickest if they start `lead` words in.
  word_source(const sobol_view<Word>& table, range dimensions, u64 first, u64 count, u32 lead)
      : dimensions_(dimensions.count),
        period_((block + dimensions_ - 1) / dimensions_ * dimensions_),
        pitch_((period_ + 2 * block - 1) / block * block),
        tile_bits_(tile_bits(dimensions_, count)),
        size_(dimensions_ << tile_bits_),
        tile_(first >> tile_bits_),
        at_((first - (tile_ << tile_bits_)) * dimensions_),
        skew_(-(at_ + lead) % block),
        owen_(table.chosen.kind == scramble::owen) {
    const int columns = std::max(varying_bits(first, count), tile_bits_);
    read_points(table, dimensions.first, columns);
    if (table.chosen.kind != scramble::none) apply_scramble(table, dimensions.first, columns);
    for (int r = owen_ ? 0 : base_row; r < rows_before_steps + columns; ++r) repeat(row(r));
    build_pattern();
    // Counting up flips a run of low bits, so each step is the XOR of all the points before it.
    for (int column = tile_bits_ + 1; column < columns; ++column) combine(step(column), step(column), step(column - 1));
  }

  /// The next words: whole blocks, up to `most` words; or, if `most` is under a block, a block that starts with them.
  word_run<Word> take(u64 most) {
    if (size_ - at_ < static_cast<i64>(std::min<u64>(most, block))) next_tile();
    const u32 taken = most < block ? most : std::min<u64>(most, size_ - at_) / block * block;
    const word_run<Word> run{pattern() + at_, row(base_row), keys(), period_, phase(at_), std::max(taken, block)};
    at_ += taken;
    return run;
  }

 private:
  // These buffers must suit a small stack.
  static constexpr u32 pattern_words = longest_run<Word>;
  static constexpr u32 row_words = 49152 / sizeof(Word);
  /// The rows, of a word for each dimension, are three of Owen keys, the base, and a step for each bit of the index.
  static constexpr int base_row = 3;
  static constexpr int rows_before_steps = 4;

  static int varying_bits(u64 first, u64 count) { return std::bit_width(first ^ (first + count - 1)); }

  /// A tile holds at least a block, and is small enough to be used a few times.
  static int tile_bits(u32 dimensions, u64 count) {
    int bits = 0;
    while (dimensions << bits < block || (dimensions << (bits + 1) <= pattern_words && u64{8} << bits <= count)) ++bits;
    return bits;
  }

  Word* pattern() { return pattern_ + skew_ + block; }
  Word* row(int number) { return rows_ + skew_ + number * pitch_; }
  Word* step(int column) { return row(rows_before_steps + column); }
  u32 phase(i32 position) const { return position < 0 ? position + period_ : position % period_; }
  owen_keys<const Word*> keys() {
    return owen_ ? owen_keys<const Word*>{row(0), row(1), row(2)} : owen_keys<const Word*>{};
  }

  /// Leaves the first tile's point in the base, and the point at index 2^c in step(c).
  void read_points(const sobol_view<Word>& table, u32 first, int columns) {
    const u64 count = dimensions_, stride = table.dimension_stride;
    const u64 code = detail::index_code(tile_ << tile_bits_, table.rules().order);
    Word* base = row(base_row);
    for (u32 d = 0; d < count; ++d) base[d] = detail::combine(table, first + d, code) ^ table.shift(first + d);
    for (int column = 0; column < columns; ++column) {
      Word* point = step(column);
      // A tile may be larger than a tiny table. Its words past the table's end are never used.
      const Word* own = table.directions + first * stride + std::min(column, table.columns() - 1) * table.column_stride;
      if (table.rules().order == order::gray && column > 0) {
        const Word* previous = column < table.columns() ? own - table.column_stride : own;
        for (u64 d = 0; d < count; ++d) point[d] = own[d * stride] ^ previous[d * stride];
      } else {
        for (u64 d = 0; d < count; ++d) point[d] = own[d * stride];
      }
    }
  }

  void apply_scramble(const sobol_view<Word>& table, u32 first, int columns) {
    for (u32 d = 0; d < dimensions_; ++d) {
      const detail::dimension_scramble<Word> scrambled(table, first + d);
      row(base_row)[d] = scrambled.linear(row(base_row)[d]) ^ scrambled.offset();
      for (int column = 0; column < columns; ++column) step(column)[d] = scrambled.linear(step(column)[d]);
      const owen_keys<Word> keys = scrambled.keys();
      row(0)[d] = keys.first_addend;
      row(1)[d] = keys.multiplier;
      row(2)[d] = keys.second_addend;
    }
  }

  void repeat(Word* words) const {
    if (dimensions_ == 1) return std::fill(words + 1, words + pitch_, Word{words[0]});
    for (u32 i = dimensions_; i < pitch_; ++i) words[i] = words[i - dimensions_];
  }

  /// Each doubling writes whole blocks, and the next overwrites what lies past its end.
  void build_pattern() {
    std::fill_n(pattern(), pitch_, 0);
    for (int column = 0; column < tile_bits_; ++column) {
      const u32 built = dimensions_ << column;
      for (u32 i = 0, offset = 0; i < built; i += block) {
        combine_block(pattern() + built + i, pattern() + i, step(column) + offset);
        offset += offset + block < period_ ? block : block - period_;
      }
    }
    std::fill_n(pattern() + size_, block, 0);
  }

  /// The last block of the old tile stays readable, just before the pattern, so no block is ever split.
  void next_tile() {
    const Word* change = step(tile_bits_ + detail::lowest_bit(++tile_));
    combine_block(pattern() - block, pattern() + size_ - block, change + period_ - block);
    combine(row(base_row), row(base_row), change);
    at_ -= size_;
  }

  void combine(Word* out, const Word* a, const Word* b) const {
    for (u32 i = 0; i < pitch_; i += block) combine_block(out + i, a + i, b + i);
  }

  /// `out` may overlap the others.
  static void combine_block(Word* out, const Word* a, const Word* b) {
    Word words[block];
    for (u32 i = 0; i < block; ++i) words[i] = a[i] ^ b[i];
    std::copy_n(words, block, out);
  }

  u32 dimensions_;
  /// The least multiple of the dimensions that holds a block.
  u32 period_;
  u32 pitch_;
  int tile_bits_;
  i32 size_;
  u64 tile_;
  /// The next word's place in the pattern, which may be up to a block before its start.
  i32 at_;
  /// Moves the pattern and the rows so that the blocks are aligned.
  u32 skew_;
  bool owen_;
  alignas(64) Word pattern_[pattern_words + 3 * block];
  alignas(64) Word rows_[row_words + block];
};

}  // namespace warptab::cpu
