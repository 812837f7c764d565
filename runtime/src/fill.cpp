// Sobol fills on the CPU: checks a call, and shares it among threads.
#include "fill.hpp"

#include "threads.hpp"

namespace warptab::cpu {
namespace {

/// A larger buffer would only push the caller's data out of the cache.
constexpr u64 streaming_bytes = 32 << 20;

template <class T, bool Normal, class Word>
void fill_shuffled_as(const fill_job<Word>& job) {
  T* const values = reinterpret_cast<T*>(job.values);
  for (u64 point = 0; point < job.indexes.count; ++point) {
    for (u64 i = 0; i < job.dimensions.count; ++i) {
      const auto dimension = static_cast<u32>(job.dimensions.first + i);
      const Word plain = detail::shuffled_word(job.table, dimension, job.indexes.first + point);
      values[point * job.point_stride + i * job.dimension_stride] =
          detail::converted<T, Normal>(job.table, detail::scrambled_word(job.table, dimension, plain));
    }
  }
}

/// A shuffled stream has no steps from point to point, which the vector kernels rely on.
template <class Word>
void fill_shuffled(const fill_job<Word>& job) {
  const default_float_mode mode;
  switch (job.kind) {
    case detail::value_kind::word32:
      return fill_shuffled_as<u32, false>(job);
    case detail::value_kind::word64:
      return fill_shuffled_as<u64, false>(job);
    case detail::value_kind::uniform_float:
      return fill_shuffled_as<float, false>(job);
    case detail::value_kind::uniform_double:
      return fill_shuffled_as<double, false>(job);
    case detail::value_kind::normal_float:
      return fill_shuffled_as<float, true>(job);
    case detail::value_kind::normal_double:
      return fill_shuffled_as<double, true>(job);
  }
}

template <class Word>
void fill_any(const sobol_view<Word>& table, detail::value_kind kind, void* buffer, range points, buffer_layout layout,
              options how) {
  const u64 bytes = bytes_of(kind);
  if (kind == detail::value_kind::word32) detail::check_word_width(table.rules(), bytes);
  const detail::fill_shape shape = detail::checked_shape(table, points, layout, bytes);
  const kernels& code = kernels_for(how.target);
  if (shape.count == 0) return;
  check_host_pointer(buffer, bytes, "the buffer");

  const u64 values = shape.count * shape.dimensions;
  const u64 point_stride = shape.point_major ? shape.stride : 1;
  const u64 dimension_stride = shape.point_major ? 1 : shape.stride;
  const bool by_points = shape.count >= shape.dimensions;
  share_work(by_points ? shape.count : shape.dimensions, values, how.threads, [&](range part) {
    const range own = by_points ? part : range(shape.count);
    const range dimensions = by_points ? range(shape.dimensions) : part;
    char* first = static_cast<char*>(buffer) + bytes * (own.first * point_stride + dimensions.first * dimension_stride);
    const fill_job<Word> job{table,
                             range(shape.first_index + own.first, own.count),
                             dimensions,
                             kind,
                             first,
                             point_stride,
                             dimension_stride,
                             values * bytes >= streaming_bytes};
    run_fill(code, job);
  });
  if (kind == detail::value_kind::uniform_double && detail::has_float_point(table.rules(), shape)) {
    const default_float_mode mode;
    detail::round_first_point(static_cast<double*>(buffer), shape);
  }
}

}  // namespace

void run_fill(const kernels& code, const fill_job<u32>& job) {
  job.table.rules().shuffled ? fill_shuffled(job) : code.fill_narrow(job);
}

void run_fill(const kernels& code, const fill_job<u64>& job) {
  job.table.rules().shuffled ? fill_shuffled(job) : code.fill_wide(job);
}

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
