// The scrambles of SciPy's qmc.Sobol and PyTorch's SobolEngine, from their own seeds. For the host only.
//
// Both libraries toss coins for a digital shift of every dimension, and then for a unit lower-triangular matrix of
// every dimension, by which they multiply its direction numbers. They differ only in where the coins come from. As all
// the shifts are drawn first, a stream of 8 dimensions is no slice of one of 64.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <random>
#include <warptab/detail/config.hpp>

namespace warptab::detail {

/// SciPy's arguments `seed=` and `rng=` give different streams for one number.
enum class library_seed : u8 { scipy_seed, scipy_rng, pytorch };

/// The coins of NumPy's default_rng(seed).integers(2): O'Neill's PCG64, seeded by NumPy's SeedSequence.
class numpy_coins {
 public:
  /// `first_child` takes the sequence that spawn(1) gives.
  numpy_coins(u64 seed, bool first_child) {
    const std::array<u32, 4> pool = entropy_pool(seed, first_child);
    hasher hash{0x8b51f9dd, 0x58f38ded};
    std::array<u128, 2> halves{};
    for (int i = 0; i < 8; ++i) halves[i / 4] |= u128{hash(pool[i % 4])} << 32 * (i % 4 ^ 2);
    increment_ = halves[1] << 1 | 1;
    state_ = increment_ + halves[0];
    step();
  }

  /// Each output gives two coins: its bit 31, and then its bit 63.
  bool operator()() {
    fresh_ = !fresh_;
    if (!fresh_) return output_ >> 63 != 0;
    step();
    const auto folded = static_cast<u64>(state_ >> 64 ^ state_);
    const auto turn = static_cast<int>(state_ >> 122);
    output_ = folded >> turn | folded << (64 - turn) % 64;
    return (output_ >> 31 & 1) != 0;
  }

  void skip(int coins) {
    if (coins > 0 && fresh_) {
      fresh_ = false;
      --coins;
    }
    for (; coins >= 2; coins -= 2) step();
    if (coins == 1) (*this)();
  }

 private:
  using u128 = __uint128_t;

  /// A hash whose constant moves on with every use.
  struct hasher {
    u32 constant;
    u32 multiplier;

    u32 operator()(u32 value) {
      value ^= constant;
      constant *= multiplier;
      value *= constant;
      return value ^ value >> 16;
    }
  };

  static std::array<u32, 4> entropy_pool(u64 seed, bool first_child) {
    hasher hash{0x43b0d7e5, 0x931e8875};
    std::array<u32, 4> pool = {hash(static_cast<u32>(seed)), hash(static_cast<u32>(seed >> 32)), hash(0), hash(0)};
    const auto mix_into = [&](u32& word, u32 value) {
      word = 0xca01f9dd * word - 0x4973f715 * hash(value);
      word ^= word >> 16;
    };
    for (const u32& source : pool) {
      for (u32& word : pool) {
        if (&word != &source) mix_into(word, source);
      }
    }
    if (!first_child) return pool;
    for (u32& word : pool) mix_into(word, 0);  // The child's spawn key.
    return pool;
  }

  void step() { state_ = state_ * (u128{0x2360ed051fc65da4} << 64 | 0x4385df649fccf645) + increment_; }

  u128 state_;
  u128 increment_;
  u64 output_ = 0;
  bool fresh_ = false;
};

/// The coins of PyTorch's randint(2): the lowest bit of each output of MT19937.
class pytorch_coins {
 public:
  explicit pytorch_coins(u64 seed) : twister_(static_cast<u32>(seed)) {}

  bool operator()() { return (twister_() & 1) != 0; }
  void skip(int coins) { twister_.discard(coins); }

 private:
  // It is std::mt19937, which on Linux is slower, since it keeps its state in words of 64 bits.
  using standard = std::mt19937;
  std::mersenne_twister_engine<u32, standard::word_size, standard::state_size, standard::shift_size,
                               standard::mask_bits, standard::xor_mask, standard::tempering_u, standard::tempering_d,
                               standard::tempering_s, standard::tempering_b, standard::tempering_t,
                               standard::tempering_c, standard::tempering_l, standard::initialization_multiplier>
      twister_;
};

/// Calls `use` with a function that tosses the library's next coin.
template <class Use>
void with_coins(library_seed kind, u64 seed, Use use) {
  if (kind != library_seed::pytorch) return use(numpy_coins(seed, kind == library_seed::scipy_rng));
  use(pytorch_coins(seed));
}

/// The next dimension's shift, lowest bit first.
template <class Word, class Coins>
Word tossed_shift(Coins& toss, int bits) {
  Word shift = 0;
  for (int bit = 0; bit < bits; ++bit) shift |= Word{toss()} << bit;
  return shift;
}

/// The columns of the next dimension's matrix. A whole square is tossed row by row, and the part below the diagonal is
/// kept. Row and column 0 belong to the top bit.
template <class Word, class Coins>
std::array<Word, 64> tossed_matrix(Coins& toss, int bits) {
  std::array<Word, 64> columns{};
  for (int row = 0; row < bits; ++row) {
    const int place = bits - 1 - row;
    for (int column = 0; column < row; ++column) columns[column] |= Word{toss()} << place;
    columns[row] = Word{1} << place;
    toss.skip(bits - row);
  }
  return columns;
}

/// Multiplies each of `count` words by the matrix. A loop over a fixed number of them becomes vector instructions.
template <class Word>
void multiply_words(const std::array<Word, 64>& matrix, int bits, Word* words, int count) {
  constexpr int group = 16;
  for (int first = 0; first < count; first += group) {
    const int size = std::min(group, count - first);
    std::array<Word, group> factors{};
    std::array<Word, group> products{};
    std::copy_n(words + first, size, factors.begin());
    for (int column = 0; column < bits; ++column) {
      for (int i = 0; i < group; ++i) products[i] ^= matrix[column] & (0 - (factors[i] >> (bits - 1 - column) & 1));
    }
    std::copy_n(products.begin(), size, words + first);
  }
}

/// Scrambles `directions`, which has `columns` words of `bits` bits for each dimension in turn, and writes a shift for
/// each dimension. `dimensions` must be that of the library's engine.
template <class Word>
void scramble_like(library_seed kind, u64 seed, int bits, u32 dimensions, int columns, Word* directions, Word* shifts) {
  with_coins(kind, seed, [&](auto toss) {
    for (u32 d = 0; d < dimensions; ++d) shifts[d] = tossed_shift<Word>(toss, bits);
    for (std::size_t d = 0; d < dimensions; ++d) {
      multiply_words(tossed_matrix<Word>(toss, bits), bits, directions + d * columns, columns);
    }
  });
}

}  // namespace warptab::detail
