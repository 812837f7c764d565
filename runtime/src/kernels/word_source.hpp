// The words of some consecutive dimensions, point after point, in the form that a word_map reads.
//
// A point is linear in its index, so every aligned tile of 2^k points is the first tile XORed with one point. The
// first tile is the pattern, and that point is the base. A word then costs two loads and an XOR, in either order
// and for any number of dimensions.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/word_maps.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// For each lane, a word of one of some consecutive dimensions. It is a table as far as detail::combine needs one.
template <class Word>
class lane_dimensions {
 public:
  using word_type = lanes<Word>;

  /// `own` is the dimension of each lane, and `leading` that of the first, counted from `dimensions.first`.
  lane_dimensions(const sobol_view<Word>& table, range dimensions, lanes<u32> own, u32 leading)
      : directions_(table.directions),
        dimension_stride_(table.dimension_stride),
        column_stride_(table.column_stride),
        own_(own + dimensions.first),
        leading_(dimensions.first + leading),
        are_same_(dimensions.count == 1),
        are_consecutive_(leading + width <= dimensions.count) {}

  word_type direction(u32 /*dimension*/, int column) const {
    return read(directions_ + column_stride_ * column, dimension_stride_);
  }

  word_type read(const Word* words, u32 stride) const {
    using namespace exact;
    if (are_same_) return words[leading_ * stride];
    if (are_consecutive_ && stride == 1) return load(words + leading_);
    return gather<1>(words, own_ * stride).at[0];
  }

 private:
  const Word* directions_;
  u32 dimension_stride_;
  u64 column_stride_;
  lanes<u32> own_;
  u64 leading_;
  bool are_same_;
  bool are_consecutive_;
};

template <class Word>
class word_source {
 public:
  /// How many dimensions one source can hold.
  static u32 most_dimensions(range indexes) {
    return std::min(pattern_words, row_words / (rows_before_steps + varying_bits(indexes)) - 2 * block);
  }

  /// Blocks are read quickest if they start `lead` words in.
  word_source(const sobol_view<Word>& table, range dimensions, range indexes, u32 lead)
      : dimensions_(dimensions.count),
        reciprocal_((1U << reciprocal_bits) / dimensions_ + 1),
        period_(quotient(block + dimensions_ - 1) * dimensions_),
        tile_bits_(tile_bits(dimensions_, indexes)),
        size_(dimensions_ << tile_bits_),
        tile_(indexes.first >> tile_bits_),
        at_((indexes.first - (tile_ << tile_bits_)) * dimensions_),
        rotation_(remainder(lead)),
        // A skewed pattern takes longer to build.
        skew_(indexes.count >> tile_bits_ >= 8 ? -(at_ + lead) % block : 0),
        owen_(table.chosen.kind == scramble::owen) {
    const int columns = varying_bits(indexes);
    const u32 needed = period_ + block;
    pitch_ = ((columns == tile_bits_ && lead == 0 ? std::min<u32>(size_, needed) : needed) + block - 1) / block * block;
    for (u32 i = 0; i < (dimensions_ <= width ? 1 : pitch_); i += width) read_points(table, dimensions, i, columns);
    if (table.chosen.kind != scramble::none) apply_scramble(table, dimensions.first, columns);
    build_pattern();
  }

  /// The next words: whole blocks, up to `most` words; or, if `most` is under a block, a block that starts with them.
  word_run<Word> take(u64 most) {
    if (size_ - at_ < static_cast<i64>(std::min<u64>(most, block))) next_tile();
    const u32 taken = most < block ? most : std::min<u64>(most, size_ - at_) / block * block;
    const word_run<Word> run{pattern() + at_, row(base_row), keys(),
                             period_,         phase(at_),    taken < block ? block : taken};
    at_ += taken;
    return run;
  }

 private:
  // These buffers must suit a small stack.
  static constexpr u32 pattern_words = longest_run<Word>;
  static constexpr u32 row_words = 49152 / sizeof(Word);
  /// The rows, of a word for each dimension, are three of Owen keys, the base, and a step for each bit of the index.
  /// They start at the dimension `rotation_`, and repeat.
  static constexpr int base_row = 3;
  static constexpr int rows_before_steps = 4;
  /// Gives the exact quotient of any place in a row, and no overflow.
  static constexpr int reciprocal_bits = 25;

  static int varying_bits(range indexes) { return std::bit_width(indexes.first ^ (indexes.first + indexes.count - 1)); }

  /// A tile holds at least a block, or all the points. It then grows while that costs less than the runs it saves.
  static int tile_bits(u32 dimensions, range indexes) {
    int bits = 0;
    for (u32 size = dimensions; bits < varying_bits(indexes) && 2 * size <= pattern_words; size *= 2, ++bits) {
      if (size >= block && u64{size < 512 ? 1U : 8U} << bits >= indexes.count) break;
    }
    return bits;
  }

  template <class Number>
  Number quotient(Number words) const {
    return words * reciprocal_ >> reciprocal_bits;
  }
  template <class Number>
  Number remainder(Number words) const {
    return words - quotient(words) * dimensions_;
  }

  Word* pattern() { return pattern_ + skew_ + block; }
  Word* row(int number) { return rows_ + number * pitch_; }
  Word* step(int column) { return row(rows_before_steps + column); }
  /// Where a row has the dimension of a place in the pattern.
  u32 phase(i32 place) const { return (place + 2 * period_ - rotation_) % dimensions_; }
  owen_keys<const Word*> keys() {
    return owen_ ? owen_keys<const Word*>{row(0), row(1), row(2)} : owen_keys<const Word*>{};
  }

  /// Fills one vector of the base, with the first tile's point, and of each step. Within a tile, step c is the point
  /// at index 2^c. Counting up from tile to tile flips a run of bits, so those steps are the XORs of such points.
  /// A vector that holds every dimension fills whole rows, and may run on into the next.
  void read_points(const sobol_view<Word>& table, range dimensions, u32 i, int columns) {
    const lane_dimensions<Word> words(table, dimensions, remainder(counting(i + rotation_)), remainder(i + rotation_));
    const u32 pitch = pitch_, apart = dimensions_ <= width ? quotient(u32{width}) * dimensions_ : pitch;
    Word* to = row(base_row) + i;
    const auto put = [&, bits = table.rules().bits, owen = owen_](lanes<Word> word) {
      if (owen) word = detail::reversed_word(word, bits);
      for (u32 place = 0; place < pitch; place += apart) store(word, to + place);
      to += pitch;
    };
    const detail::order sequence = table.rules().order;
    const lanes<Word> origin = table.shifts != nullptr ? words.read(table.shifts, 1) : 0;
    put(detail::combine(words, 0, detail::index_code(tile_ << tile_bits_, sequence)) ^ origin);
    lanes<Word> previous = 0, carried = 0;
    for (int column = 0, within_tile = tile_bits_; column < columns; ++column) {
      const lanes<Word> own = words.direction(0, column);
      const lanes<Word> point = own ^ previous ^ carried;
      put(point);
      if (sequence == detail::order::gray) previous = own;
      if (column >= within_tile) carried = point;
    }
  }

  [[gnu::noinline, gnu::flatten]] void apply_scramble(const sobol_view<Word>& table, u32 first, int columns) {
    const int last = table.chosen.kind == scramble::lms ? base_row + columns : base_row;
    for (u32 i = 0; i < dimensions_; ++i) {
      const detail::dimension_scramble<Word> scrambled(table, first + remainder(i + rotation_));
      if (owen_) {
        const owen_keys<Word> keys = scrambled.keys();
        row(0)[i] = keys.first_addend;
        row(1)[i] = keys.multiplier;
        row(2)[i] = keys.second_addend;
        continue;
      }
      // One dimension's words share their matrix, so a vector takes them from several rows.
      for (int top = base_row; table.chosen.kind == scramble::lms && top <= last; top += width) {
        Word words[width] = {};
        for (int k = 0; k < width && top + k <= last; ++k) words[k] = row(top + k)[i];
        store(scrambled.linear(load(words)), words);
        for (int k = 0; k < width && top + k <= last; ++k) row(top + k)[i] = words[k];
      }
      row(base_row)[i] ^= scrambled.offset();
    }
    for (int number = owen_ ? 0 : base_row; number <= last; ++number) repeat(row(number));
  }

  void repeat(Word* words) const {
    if (dimensions_ == 1) return std::fill(words + 1, words + pitch_, Word{words[0]});
    for (u32 i = dimensions_; i < pitch_; ++i) words[i] = words[i - dimensions_];
  }

  /// Makes the first block in registers, and then doubles what it has. Each pass overwrites what the last left past
  /// its end.
  void build_pattern() {
    using namespace exact;
    Word* const words = pattern();
    const u32 origin = phase(0), period = period_;
    int column = 0;
    while (column < tile_bits_ && dimensions_ << column < block) ++column;
    for (u32 i = 0; i < dimensions_ << column; i += width) {
      const lanes<u32> point = quotient(counting(i));
      lanes<Word> word = 0;
      for (int c = 0; c < column; ++c) word = select((point & 1U << c) != 0U, word ^ load(step(c) + origin + i), word);
      store(word, words + i);
    }
    for (; column < tile_bits_; ++column) {
      const Word* const change = step(column);
      for (u64 i = 0, built = dimensions_ << column, place = origin; i < built; i += width) {
        store(load(words + i) ^ load(change + place), words + built + i);
        place = place + width < period ? place + width : place + width - period;
      }
    }
    // A last block may reach this far.
    std::fill_n(words + size_, block, 0);
  }

  /// The old tile's last words are copied to just before the pattern, so no block is ever split. They are stored as
  /// they will be loaded, or the load would wait for every store before it.
  void next_tile() {
    using namespace exact;
    const Word* change = step(tile_bits_ + detail::lowest_bit(++tile_));
    const Word* last = pattern() + at_;
    at_ -= size_;
    Word* first = pattern() + at_;
    for (u32 i = 0, left = -at_, place = phase(at_); i < left; i += width) {
      store(select(counting(i) < left, load(last + i) ^ load(change + place + i), load(first + i)), first + i);
    }
    Word* base = row(base_row);
    for (u32 i = 0, end = pitch_; i < end; i += width) store(load(base + i) ^ load(change + i), base + i);
  }

  u32 dimensions_;
  u32 reciprocal_;
  /// The least multiple of the dimensions that holds a block.
  u32 period_;
  u32 pitch_;
  int tile_bits_;
  i32 size_;
  u64 tile_;
  /// The next word's place in the pattern, which may be up to a block before its start.
  i32 at_;
  /// These move the rows and the pattern so that the blocks are aligned.
  u32 rotation_;
  u32 skew_;
  bool owen_;
  alignas(64) Word pattern_[pattern_words + 3 * block];
  alignas(64) Word rows_[row_words + block];
};

}  // namespace warptab::cpu::WARPTAB_TARGET
