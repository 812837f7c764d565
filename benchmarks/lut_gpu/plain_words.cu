// Plain kernels on tables that are read by index, and on a pair potential. The hand's version is the same code on an
// array.
#include "codebook.cuh"
#include "edges.cuh"
#include "lut_gpu/plain.cuh"
#include "potential.cuh"
#include "rounds.cuh"

namespace warptab::bench {
namespace {

/// The entries of make_tables.py's mixed_words, cut to `Word`, in rows of `Row` or as one list.
template <class Word, u32 Size, u32 Row = 0>
struct HandWords {
  using Element = Word;
  static constexpr u32 size = Size;

  static std::vector<Word> data() {
    std::vector<Word> words;
    for (u64 i = 1; i <= Size; ++i) words.push_back(static_cast<Word>(i * 0x9e3779b97f4a7c15 ^ i * i * 0x85ebca6b));
    return words;
  }

  template <class Values>
  struct Rows {
    Values values;
    u32 first;
    __device__ Word operator[](u32 index) const { return values[first + index]; }
  };
  template <class Values>
  struct Matrix {
    Values values;
    __device__ Rows<Values> operator[](u32 row) const { return {values, row * Row}; }
  };
  template <class Values>
  __device__ static auto over(Values values) {
    if constexpr (Row == 0) {
      return values;
    } else {
      return Matrix<Values>{values};
    }
  }
};

/// Expands four bytes of a quantised weight through a codebook, in blocks of one warp.
struct Dequantise {
  using Number = u64;
  static constexpr u32 count = 1 << 23;
  static constexpr u32 block = 32;

  template <class Table>
  __device__ __forceinline__ u64 operator()(u32, u64 codes, const Table& codebook) const {
    u64 sum = 0;
#pragma unroll
    for (int byte = 0; byte < 4; ++byte) sum += codebook[static_cast<u32>(codes >> 8 * byte) & 255];
    return sum;
  }
};

/// Ten rounds of a block cipher in the form of AES: each word of the state is the XOR of four tables' entries.
struct CipherRounds {
  using Number = u32;
  static constexpr u32 count = 1 << 23;
  static constexpr u32 block = 256;

  template <class Table>
  __device__ __forceinline__ u32 operator()(u32 i, u32 input, const Table& t) const {
    u32 state[4] = {input, input * 5 + i, input * 9 + 1, ~input * 3};
#pragma unroll 2
    for (u32 round = 0; round < 10; ++round) {
      u32 next[4];
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        next[k] = t[0][state[k] >> 24] ^ t[1][state[(k + 1) % 4] >> 16 & 255] ^ t[2][state[(k + 2) % 4] >> 8 & 255] ^
                  t[3][state[(k + 3) % 4] & 255] ^ round;
      }
#pragma unroll
      for (int k = 0; k < 4; ++k) state[k] = next[k];
    }
    return state[0] ^ state[1] ^ state[2] ^ state[3];
  }
};

/// Walks a row of 16 bytes until an entry ends the list, as marching cubes does with a cell's triangles.
struct WalkEdges {
  using Number = u32;
  static constexpr u32 count = 1 << 24;
  static constexpr u32 block = 128;

  template <class Table>
  __device__ __forceinline__ u32 operator()(u32, u32 corners, const Table& edges) const {
    const u32 cell = corners & 255;
    u32 sum = 0;
    for (u32 k = 0; k < 15 && edges[cell][k] >= 64; k += 3) {
      sum = sum * 31 + edges[cell][k] + edges[cell][k + 1] + edges[cell][k + 2];
    }
    return sum;
  }
};

/// A particle's energy among 32 neighbours, of which those beyond the cut-off take no lookup.
struct PairEnergy {
  using Number = float;
  static constexpr u32 count = 1 << 23;
  static constexpr u32 block = 128;

  template <class Table>
  __device__ __forceinline__ float operator()(u32, float input, const Table& potential) const {
    u32 bits = __float_as_uint(input) * 0x9e3779b9u;
    float energy = 1;
    for (int neighbour = 0; neighbour < 32; ++neighbour) {
      bits = bits * 1664525u + 1013904223u;
      const float distance = sqrtf((bits >> 8) * 0x1.8p-24f);
      if (distance >= 1) continue;
      if constexpr (Table::family) {
        energy += potential(0, distance);
      } else {
        energy += potential(distance);
      }
    }
    return energy;
  }
};

template <class Item, class ByHand, class Table>
void add_ways(const std::string& name, const std::string& shape) {
  add(name, shape + "; direct", plain_row<Way::direct, Item, ByHand, Table>);
  add(name, shape + "; staged", plain_row<Way::staged, Item, ByHand, Table>);
  add("lut.plain.other", shape + "; for_each", plain_row<Way::for_each, Item, ByHand, Table>);
}

const Cases cases([] {
  add_ways<Dequantise, HandWords<u64, 256>, timed::codebook>("lut.plain.words", "a 2 KB codebook");
  add_ways<CipherRounds, HandWords<u32, 1024, 256>, timed::rounds>("lut.plain.words", "four 1 KB cipher tables");
  add_ways<WalkEdges, HandWords<u8, 4096, 16>, timed::edges>("lut.plain.other", "256 rows of 16 bytes");
  add_ways<PairEnergy, HandCurves<1, 5000>, timed::potential>("lut.plain.other", "a pair potential of 5000 knots");
});

}  // namespace
}  // namespace warptab::bench
