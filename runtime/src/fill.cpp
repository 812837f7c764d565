// Sobol fills on the CPU: from a layout to runs of words.
#include <hwy/cache_control.h>

#include <cstring>

#include "threads.hpp"
#include "word_source.hpp"

namespace warptab::cpu {
namespace {

/// A larger buffer would only push the caller's data out of the cache.
constexpr u64 streaming_bytes = 32 << 20;
/// Shorter rows are made several at a time, and then copied to their places.
constexpr u64 long_row_bytes = 1024;

u64 bytes_of(detail::value_kind kind) {
  using detail::value_kind;
  return kind == value_kind::word32 || kind == value_kind::uniform_float || kind == value_kind::normal_float ? 4 : 8;
}

template <class Word>
struct filler {
  const sobol_view<Word>& table;
  const kernels& code;
  detail::fill_shape shape;
  detail::value_kind kind;
  char* buffer;
  u64 bytes = bytes_of(kind);
  bool large = shape.count * shape.dimensions * bytes >= streaming_bytes;

  /// `points` counts from the buffer's first.
  void fill(range points, range dimensions) const {
    const u64 first = shape.first_index + points.first;
    const u64 most = shape.point_major ? word_source<Word>::most_dimensions(first, points.count) : 1;
    const u64 strips = (dimensions.count + most - 1) / most;
    for (u64 number = 0; number < strips; ++number) {
      const range strip = shape.point_major ? split(dimensions, number, strips) : range(dimensions.first + number, 1);
      char* out = buffer + bytes * (shape.point_major ? points.first * shape.stride + strip.first
                                                      : strip.first * shape.stride + points.first);
      word_source<Word> source(table, strip, first, points.count, before_alignment(out));
      if (shape.point_major && strip.count != shape.stride) {
        write_rows(source, out, points.count, strip.count);
      } else {
        write(source, out, points.count * strip.count, large);
      }
    }
    if (large) hwy::FlushStream();
  }

  /// How many values fit before the next cache line starts.
  u64 before_alignment(const char* out) const { return -reinterpret_cast<std::uintptr_t>(out) % 64 / bytes; }

  void map(const word_run<Word>& words, const destination& out) const {
    if constexpr (sizeof(Word) == 4) {
      code.map_narrow(words, table.rules(), out);
    } else {
      code.map_wide(words, table.rules(), out);
    }
  }

  /// Whole aligned blocks go straight to `out`, and the two ends by way of a copy.
  void write(word_source<Word>& source, char* out, u64 count, bool streaming) const {
    const auto write_end = [&](u64 values) {
      if (values == 0) return;
      u64 end[block];
      map(source.take(values), {end, kind, false});
      std::memcpy(out, end, values * bytes);
      out += values * bytes;
      count -= values;
    };
    write_end(std::min(count, before_alignment(out)));
    while (count >= block) {
      const word_run<Word> words = source.take(count);
      map(words, {out, kind, streaming});
      out += words.count * bytes;
      count -= words.count;
    }
    write_end(count);
  }

  /// For rows with gaps between them.
  void write_rows(word_source<Word>& source, char* out, u64 rows, u64 length) const {
    const u64 row_bytes = length * bytes;
    if (row_bytes >= long_row_bytes) {
      for (u64 row = 0; row < rows; ++row) write(source, out + row * shape.stride * bytes, length, large);
      return;
    }
    alignas(64) char staged[4 * long_row_bytes];
    for (u64 row = 0; row < rows;) {
      const u64 batch = std::min(rows - row, sizeof staged / row_bytes);
      write(source, staged, batch * length, false);
      for (u64 i = 0; i < batch; ++i, ++row) {
        std::memcpy(out + row * shape.stride * bytes, staged + i * row_bytes, row_bytes);
      }
    }
  }
};

template <class Word>
void fill_any(const sobol_view<Word>& table, detail::value_kind kind, void* buffer, range points, buffer_layout layout,
              options how) {
  if (kind == detail::value_kind::word32) detail::check_word_width(table.rules(), 4);
  const detail::fill_shape shape = detail::checked_shape(table, points, layout, bytes_of(kind));
  const kernels& code = kernels_for(how.target);
  if (shape.count == 0) return;
  check_host_pointer(buffer, bytes_of(kind), "the buffer");

  const filler<Word> job{table, code, shape, kind, static_cast<char*>(buffer)};
  const u64 values = shape.count * shape.dimensions;
  if (shape.count >= shape.dimensions) {
    share_work(shape.count, values, how.threads, [&](range part) { job.fill(part, shape.dimensions); });
  } else {
    share_work(shape.dimensions, values, how.threads, [&](range part) { job.fill(shape.count, part); });
  }
  if (kind == detail::value_kind::uniform_double && detail::has_float_point(table.rules(), shape)) {
    detail::round_first_point(static_cast<double*>(buffer), shape);
  }
}

}  // namespace
}  // namespace warptab::cpu

namespace warptab::detail {

void fill_on_cpu(const sobol_view<u32>& table, value_kind kind, void* buffer, range points, buffer_layout layout,
                 cpu::options how) {
  cpu::fill_any(table, kind, buffer, points, layout, how);
}

void fill_on_cpu(const sobol_view<u64>& table, value_kind kind, void* buffer, range points, buffer_layout layout,
                 cpu::options how) {
  cpu::fill_any(table, kind, buffer, points, layout, how);
}

}  // namespace warptab::detail
