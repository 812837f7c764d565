// Sobol fills: from a layout to runs of words.
#include <hwy/cache_control.h>

#include <cstring>

#include "kernels/word_source.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

/// Fewer consecutive bytes are not worth aligning. If there are gaps between such rows, they are made several at a
/// time, and then copied to their places.
constexpr u64 long_row_bytes = 1024;
/// For fewer points, starting each dimension by itself costs more than transposing.
constexpr u64 long_column = 128;
constexpr u32 transposed_dimensions = 32;

template <class Word>
class filler {
 public:
  explicit filler(const fill_job<Word>& job) : job_(job), map_(job.table.rules(), job.kind) {}

  void fill() const {
    const bool by_columns = job_.point_stride == 1 && job_.indexes.count >= long_column;
    const u32 most = by_columns                   ? 1
                     : job_.dimension_stride != 1 ? transposed_dimensions
                                                  : word_source<Word>::most_dimensions(job_.indexes);
    const u32 dimensions = job_.dimensions.count;
    const u32 strip = dimensions <= most ? dimensions : divide_up(dimensions, divide_up(dimensions, most));
    for (u32 first = 0; first < dimensions; first += strip) fill_strip(first, std::min(strip, dimensions - first));
    if (job_.streaming) hwy::FlushStream();
  }

 private:
  static u32 divide_up(u32 a, u32 b) { return (a + b - 1) / b; }

  void fill_strip(u64 first, u64 length) const {
    char* out = job_.values + first * job_.dimension_stride * bytes_;
    const u64 points = job_.indexes.count;
    const bool rows_are_whole = job_.dimension_stride == 1 || length == 1;
    const bool has_no_gaps = rows_are_whole && (job_.point_stride == length || points == 1);
    word_source<Word> source(job_.table, {job_.dimensions.first + first, length}, job_.indexes,
                             lead(out, has_no_gaps ? points * length : length));
    if (has_no_gaps) return write(source, out, points * length, job_.streaming);
    if (rows_are_whole && length * bytes_ >= long_row_bytes) return write_rows(source, out, length);
    bytes_ == 4 ? write_copies<u32>(source, out, length) : write_copies<u64>(source, out, length);
  }

  /// How many of `count` values to write apart, so that the others are aligned.
  u64 lead(const char* out, u64 count) const {
    return count * bytes_ >= long_row_bytes ? before_alignment(out, bytes_) : 0;
  }

  /// Whole blocks go straight to `out`, and the two ends by way of a copy.
  [[gnu::noinline, gnu::flatten]] void write(word_source<Word>& source, char* out, u64 count, bool streaming) const {
    streaming = streaming && count * bytes_ >= long_row_bytes;
    for (u64 most = lead(out, count); count != 0; most = count) {
      if (most == 0) continue;
      const word_run<Word> words = source.take(most);
      alignas(64) u64 end[block];
      map_(words, most < block ? destination{end} : destination{out, streaming});
      if (most < block) std::memcpy(out, end, most * bytes_);
      const u64 written = std::min<u64>(most, words.count);
      out += written * bytes_;
      count -= written;
    }
  }

  /// The ends of a row share their lines with its neighbours, so they cannot go around the cache.
  void write_rows(word_source<Word>& source, char* out, u64 length) const {
    const u64 stride = job_.point_stride * bytes_;
    for (u64 row = 0; row < job_.indexes.count; ++row, out += stride) {
      if (row + 2 < job_.indexes.count) {
        __builtin_prefetch(out + 2 * stride);
        __builtin_prefetch(out + 2 * stride + length * bytes_ - 1);
      }
      write(source, out, length, job_.streaming);
    }
  }

  /// `Value` has the size of a value.
  template <class Value>
  void write_copies(word_source<Word>& source, char* out, u64 length) const {
    alignas(64) char made[4 * long_row_bytes];
    const u64 row_bytes = length * sizeof(Value), points = job_.indexes.count;
    const u64 point_stride = job_.point_stride * sizeof(Value), stride = job_.dimension_stride * sizeof(Value);
    for (u64 row = 0, batch = 0; row < points; row += batch, out += batch * point_stride) {
      batch = std::min(points - row, sizeof made / row_bytes);
      write(source, made, batch * length, false);
      if (job_.dimension_stride == 1 && length >= block) {
        for (u64 i = 0; i < batch; ++i) std::memcpy(out + i * point_stride, made + i * row_bytes, row_bytes);
        continue;
      }
      for (u64 d = 0; d < length; ++d) {
#pragma GCC unroll 4
        for (u64 i = 0; i < batch; ++i) {
          std::memcpy(out + d * stride + i * point_stride, made + i * row_bytes + d * sizeof(Value), sizeof(Value));
        }
      }
    }
  }

  const fill_job<Word>& job_;
  word_map map_;
  u64 bytes_ = bytes_of(job_.kind);
};

template <class Word>
[[gnu::flatten]] void fill(const fill_job<Word>& job) {
  filler<Word>(job).fill();
}

}  // namespace

const kernels compiled{fill<u32>, fill<u64>, interpolate, read_entries, draw};

}  // namespace warptab::cpu::WARPTAB_TARGET
