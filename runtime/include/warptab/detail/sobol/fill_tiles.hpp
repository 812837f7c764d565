// The bodies of the fill kernels.
//
// A fill can be no faster than memory, so each warp writes one tile, a few KiB of the buffer, in whole aligned lines,
// and must spend only a few instructions on each word. It can because a point is linear in its index: the word at
// index i ^ j is the XOR of the words at i and at j. A warp splits each index into low bits, which differ from lane to
// lane but are the same at every step, and high bits, which change from step to step but are the same in all lanes.
// Each lane finds the words of its low bits once. The warp finds the word of the high bits together, since lane k
// holds direction number k and one reduction XORs those that the index selects. A coordinate is then one XOR.
//
// For example, with 4 lanes that each store 4 words, a step covers 16 indices. Lane 1 keeps the words x(4) to x(7).
// At the step that starts at index 48, the warp finds x(48), and lane 1 stores x(48) ^ x(4) to x(48) ^ x(7), which
// are x(52) to x(55).
//
// There are three kinds of tile: dimension-major at any offset, dimension-major with everything aligned, which starts
// sooner, and point-major.
#pragma once

#include <warptab/detail/sobol/buffer.hpp>
#include <warptab/warp.hpp>

namespace warptab::detail {

/// Stores that start on a line of this many bytes never share a sector with another warp's.
inline constexpr u32 line_bytes = 128;
/// The steps of a point-major tile: a power of two, since its rows are aligned in the index.
inline constexpr u32 point_major_steps = 32;

template <class T>
struct fill_plan {
  T* buffer;
  fill_shape shape;
  /// Stores by each lane in a tile.
  u32 steps;
  /// Tiles for each dimension, and in all.
  u32 tiles_across;
  u32 tiles;
  /// Whether the buffer is too large to stay in the cache.
  bool streaming = false;
};

/// Elements between the start of a line and `address`.
template <class T>
WARPTAB_HOST_DEVICE u32 lead_of(const T* address) {
  return reinterpret_cast<u64>(address) % line_bytes / sizeof(T);
}

/// Divides a fill that is not empty into tiles, for warps of `lanes`. A row's tiles are of equal length.
template <class T>
WARPTAB_HOST_DEVICE fill_plan<T> plan_fill(T* buffer, const fill_shape& shape, u32 lanes, u32 most_steps) {
  u64 across = (shape.first_index % (lanes * point_major_steps) + shape.count - 1) / (lanes * point_major_steps) + 1;
  u32 steps = point_major_steps;
  if (!shape.point_major) {
    const bool alike = shape.dimensions == 1 || shape.stride * sizeof(T) % line_bytes == 0;
    const u64 lead = alike ? lead_of(buffer) : line_bytes / sizeof(T) - 1;
    const u64 last_step = (lead + shape.count - 1) / (lanes * 16 / sizeof(T));
    across = last_step / most_steps + 1;
    steps = static_cast<u32>(last_step / across + 1);
  }
  require(across <= 0x7fffffffu / shape.dimensions, status::invalid_argument,
          "the size of %llu points in %llu dimensions overflows what a GPU can hold", shape.count, shape.dimensions);
  return {buffer, shape, steps, static_cast<u32>(across), static_cast<u32>(across) * shape.dimensions};
}

/// Which of a tile's `length` elements are wanted, if it starts `start` elements into a row whose wanted ones are
/// the `count` after the first `lead`.
class tile_window {
 public:
  WARPTAB_HOST_DEVICE tile_window(u64 start, u32 length, u32 lead, u64 count) {
    const u64 end = lead + count > start ? lead + count - start : 0;
    const u32 stop = end < length ? static_cast<u32>(end) : length;
    first_ = lead > start ? static_cast<u32>(lead - start) : 0;
    size_ = stop > first_ ? stop - first_ : 0;
  }

  WARPTAB_HOST_DEVICE u32 size() const { return size_; }
  WARPTAB_HOST_DEVICE u32 end() const { return first_ + size_; }
  WARPTAB_HOST_DEVICE bool contains(u32 element) const { return element - first_ < size_; }

 private:
  u32 first_;
  u32 size_;
};

/// One dimension's scrambled direction numbers, spread over a warp: column k is in lane k modulo the size.
template <class Warp, class Table>
class warp_columns {
 public:
  using word_type = typename Table::word_type;
  using index_type = typename Table::index_type;

  /// Reads only the columns that indices up to `last` need.
  WARPTAB_HOST_DEVICE warp_columns(const Table& table, u32 dimension, const dimension_scramble<word_type>& scrambling,
                                   u64 last) {
    WARPTAB_UNROLL
    for (int i = 0; i < held; ++i) {
      const u32 column = i * Warp::size + Warp::lane();
      words_[i] = scrambling.linear(last >> column != 0 ? table.direction(dimension, column) : 0);
    }
  }

  /// The XOR of the columns of the lane's own code, which is below `Limit`.
  template <u32 Limit>
  WARPTAB_HOST_DEVICE word_type combine_own(u32 code) const {
    word_type word = 0;
    WARPTAB_UNROLL
    for (int column = 0; column < log2_of(Limit); ++column) {
      const word_type direction = Warp::shuffle(words_[column / Warp::size], column);
      if ((code >> column & 1) != 0) word ^= direction;
    }
    return word;
  }

  /// The XOR of the columns of a code that all lanes share, in one reduction.
  WARPTAB_HOST_DEVICE word_type combine(index_type code) const {
    word_type word = 0;
    WARPTAB_UNROLL
    for (int i = 0; i < held; ++i) {
      const u32 column = i * Warp::size + Warp::lane();
      if (column < 8 * sizeof code && (code >> column & 1) != 0) word ^= words_[i];
    }
    return Warp::xor_all(word);
  }

 private:
  static constexpr int held = (8 * sizeof(index_type) + Warp::size - 1) / Warp::size;
  word_type words_[held];
};

template <class T>
struct alignas(16) pack {
  T at[16 / sizeof(T)];
};

/// A streaming store leaves the cache first, and so does not push the direction numbers out of it.
template <class Value>
WARPTAB_HOST_DEVICE void store(void* to, const Value& value, [[maybe_unused]] bool streaming) {
#ifdef __CUDA_ARCH__
  using bits = conditional<sizeof value == 16, uint4, conditional<sizeof value == 8, u64, u32>>;
  if (streaming) return __stcs(static_cast<bits*>(to), bit_cast<bits>(value));
#endif
  *static_cast<Value*>(to) = value;
}

/// Each step stores 16 aligned bytes a lane, whatever the buffer's alignment and the first index. So a step's
/// indices can straddle a multiple of their number, `span`. An index is split there: the part below is the same at
/// every step, and the part above is one of two values that the whole warp shares.
template <class Warp, bool Overlap, class Table, class T, class Convert>
WARPTAB_HOST_DEVICE void fill_dimension_major(const Table& table, const fill_plan<T>& plan, u32 tile, Convert convert) {
  using word_type = typename Table::word_type;
  using index_type = typename Table::index_type;
  constexpr u32 width = 16 / sizeof(T);
  constexpr u32 span = width * Warp::size;
  const order sequence = table.rules().order;

  const u32 dimension = tile / plan.tiles_across;
  T* const row = plan.buffer + dimension * plan.shape.stride;
  const u32 lead = lead_of(row);
  const u64 start = u64{tile % plan.tiles_across} * plan.steps * span;
  const tile_window window(start, plan.steps * span, lead, plan.shape.count);
  if (window.size() == 0) return;

  const dimension_scramble<word_type> scrambling(table, dimension);
  const warp_columns<Warp, Table> columns(table, dimension, scrambling, plan.shape.first_index + plan.shape.count - 1);
  const auto first_index = static_cast<index_type>(plan.shape.first_index + start - lead);
  const u32 offset = first_index % span + Warp::lane() * width;
  const word_type start_word = scrambling.linear(table.shift(dimension)) ^ scrambling.offset();
  const word_type own = start_word ^ columns.template combine_own<span>(index_code(Warp::lane() * width, sequence));
  word_type lower[width];
  WARPTAB_UNROLL
  for (u32 i = 0; i < width; ++i) {
    lower[i] = Warp::shuffle(own, (offset + i) / width) ^
               columns.template combine_own<width>(index_code((offset + i) % width, sequence));
  }

  index_type index = first_index / span * span;
  word_type upper = columns.combine(index_code(index, sequence));
  const auto next_values = [&] {
    index += span;
    const word_type next = columns.combine(index_code(index, sequence));
    pack<T> values;
    WARPTAB_UNROLL
    for (u32 i = 0; i < width; ++i) {
      values.at[i] = convert(scrambling.finish(lower[i] ^ (offset + i < span ? upper : next)));
    }
    upper = next;
    return values;
  };

  T* to = row + start - lead + Warp::lane() * width;
  const bool whole = window.size() == plan.steps * span;
  u32 done = 0;
  // Where every element is wanted, four steps overlap with no test between them.
  for (; Overlap && window.contains(done) && window.contains(done + 4 * span - 1); done += 4 * span, to += 4 * span) {
    WARPTAB_UNROLL
    for (u32 step = 0; step < 4; ++step) store(to + step * span, next_values(), plan.streaming);
  }
  for (; done < window.end(); done += span, to += span) {
    const pack<T> values = next_values();
    const u32 element = done + Warp::lane() * width;
    if (whole || (window.contains(element) && window.contains(element + width - 1))) {
      store(to, values, plan.streaming);
    } else {
      WARPTAB_UNROLL
      for (u32 i = 0; i < width; ++i) {
        if (window.contains(element + i)) to[i] = values.at[i];
      }
    }
  }
}

/// The steps of an aligned tile: a power of two.
inline constexpr u32 aligned_steps = 4;

template <class T>
WARPTAB_HOST_DEVICE constexpr u32 aligned_length(u32 lanes) {
  return aligned_steps * lanes * 16 / sizeof(T);
}

/// Whether every row is made of whole aligned tiles, in the index, and starts where a 16-byte store can.
template <class T>
WARPTAB_HOST_DEVICE bool has_aligned_tiles(const T* buffer, const fill_shape& shape, u32 lanes) {
  return !shape.point_major && (shape.first_index | shape.count) % aligned_length<T>(lanes) == 0 &&
         (reinterpret_cast<u64>(buffer) | shape.stride * sizeof(T)) % 16 == 0;
}

/// Writes such a tile from index `first` to `to`. It has no edges to find, which in a small fill take longer than
/// the stores do.
template <class Warp, class Table, class T, class Convert>
WARPTAB_HOST_DEVICE void fill_aligned_tile(const Table& table, u32 dimension, typename Table::index_type first, T* to,
                                           Convert convert) {
  using word_type = typename Table::word_type;
  constexpr u32 width = 16 / sizeof(T);
  constexpr u32 span = width * Warp::size;
  const order sequence = table.rules().order;

  const dimension_scramble<word_type> scrambling(table, dimension);
  const warp_columns<Warp, Table> columns(table, dimension, scrambling, first + (aligned_steps * span - 1));
  const word_type own = scrambling.linear(table.shift(dimension)) ^ scrambling.offset() ^
                        columns.template combine_own<span>(index_code(Warp::lane() * width, sequence));
  word_type lower[width];
  WARPTAB_UNROLL
  for (u32 i = 0; i < width; ++i) lower[i] = own ^ columns.template combine_own<width>(index_code(i, sequence));

  WARPTAB_UNROLL
  for (u32 done = 0; done < aligned_steps * span; done += span) {
    const word_type upper = columns.combine(index_code(first + done, sequence));
    pack<T> values;
    WARPTAB_UNROLL
    for (u32 i = 0; i < width; ++i) values.at[i] = convert(scrambling.finish(lower[i] ^ upper));
    store(to + done + Warp::lane() * width, values, false);
  }
}

/// A table of few columns has fewer points than a tile. The threads beyond its end must not read beyond it.
template <class Table, class Code>
WARPTAB_HOST_DEVICE Code within_columns(const Table& table, Code code) {
  return code & ~Code{0} >> (8 * static_cast<int>(sizeof code) - table.columns());
}

/// Warp::size points make a band, which has a thread for each element. Those threads go on to the same elements of
/// the following bands, so each keeps its dimension, and needs five words for all of its 32 steps.
template <class Warp, class Table, class T, class Convert>
WARPTAB_HOST_DEVICE void fill_point_major(const Table& table, const fill_plan<T>& plan, u32 tile, Convert convert) {
  using word_type = typename Table::word_type;
  using index_type = typename Table::index_type;
  constexpr u32 length = Warp::size * point_major_steps;
  const fill_shape& shape = plan.shape;

  // Rotating the threads within the band brings each warp to the start of a line.
  const u32 lead = shape.first_index % length;
  const u32 band = Warp::size * shape.dimensions;
  const u32 rotation = static_cast<u32>(lead * shape.stride - lead_of(plan.buffer)) % Warp::size;
  const u32 rotated = tile % shape.dimensions * Warp::size + Warp::lane() + rotation;
  const u32 element = rotated < band ? rotated : rotated - band;
  const u32 dimension = element % shape.dimensions;
  const u32 point = element / shape.dimensions;
  const u64 start = u64{tile / shape.dimensions} * length;
  const tile_window window(start, length, lead, shape.count);

  const dimension_scramble<word_type> scrambling(table, dimension);
  const auto code = [&](index_type index) { return within_columns(table, index_code(index, table.rules().order)); };
  const index_type first_code = code(static_cast<index_type>(shape.first_index - lead + start + point));
  // The change for each bit of a step's number, and then the first word.
  constexpr int bits = log2_of(point_major_steps);
  word_type words[bits + 1];
  WARPTAB_UNROLL
  for (int bit = 0; bit < bits; ++bit) words[bit] = combine_in_step(table, dimension, code(Warp::size << bit));
  words[bits] = combine_in_step(table, dimension, first_code) ^ table.shift(dimension);
  scrambling.make_linear(words);
  const word_type first = words[bits] ^ scrambling.offset();

  T* to = plan.buffer + static_cast<i64>(start + point - lead) * static_cast<i64>(shape.stride) + dimension;
  const auto write = [&](bool streaming) {
    for (u32 step = 0; step * Warp::size < window.end(); step += 4) {
      const word_type base = first ^ (step & 4 ? words[2] : 0) ^ (step & 8 ? words[3] : 0) ^ (step & 16 ? words[4] : 0);
      WARPTAB_UNROLL
      for (u32 i = 0; i < 4; ++i, to += Warp::size * shape.stride) {
        const T value = convert(scrambling.finish(base ^ (i & 1 ? words[0] : 0) ^ (i & 2 ? words[1] : 0)));
        if (streaming || window.contains((step + i) * Warp::size + point)) store(to, value, streaming);
      }
    }
  };
  // Only whole tiles are streamed, which leaves their loop with no test.
  if (plan.streaming && window.size() == length) return write(true);
  write(false);
}

/// Asks for all the direction numbers of a fill at its start. Fetched one by one, each would stop the memory's writing.
template <class Table>
WARPTAB_HOST_DEVICE void prefetch_directions([[maybe_unused]] const Table& table,
                                             [[maybe_unused]] const fill_shape& shape) {
#ifdef __CUDA_ARCH__
  constexpr u32 sector = 32 / sizeof(typename Table::word_type);
  const u32 sectors = (shape.dimensions - 1) / sector + 1;
  const u32 columns = 64 - __clzll(shape.first_index + shape.count - 1);
  const u64 task = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  if (task >= sectors * columns) return;
  asm volatile("prefetch.L2 [%0];"
               :
               : "l"(table.address(static_cast<u32>(task) % sectors * sector, static_cast<u32>(task) / sectors)));
#endif
}

/// Writes the calling warp's share of the tiles. The blocks hold whole warps. `Overlap` saves time and costs registers.
template <class Warp, bool PointMajor, bool Overlap = true, class Table, class T, class Convert>
WARPTAB_HOST_DEVICE void fill_tiles(const Table& table, const fill_plan<T>& plan, Convert convert) {
  if (plan.streaming) prefetch_directions(table, plan.shape);
  const u32 warps = thread_grid::block_size() / Warp::size;
  const auto all_warps = static_cast<u32>(thread_grid::blocks()) * warps;
  for (u32 tile = static_cast<u32>(thread_grid::block()) * warps + thread_grid::thread() / Warp::size;
       tile < plan.tiles; tile += all_warps) {
    if constexpr (PointMajor) {
      fill_point_major<Warp>(table, plan, tile, convert);
    } else {
      fill_dimension_major<Warp, Overlap>(table, plan, tile, convert);
    }
  }
}

}  // namespace warptab::detail
