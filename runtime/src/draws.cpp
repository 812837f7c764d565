// Draws from a distribution on the CPU: checks a call, and shares it among threads.
#include <algorithm>
#include <warptab/detail/distribution/cpu.hpp>

#include "fill.hpp"
#include "threads.hpp"

namespace warptab::cpu {
namespace {

namespace quantile = detail::quantile;

/// The words of a tile stay in the first-level cache.
constexpr u64 tile_words = 4096;
constexpr u64 widest_tile = 128;

/// Makes the words of a fill tile by tile, and turns each tile into draws.
template <class Real, class Word>
class tile_drawer {
 public:
  tile_drawer(const sobol_view<Word>& table, quantile::view law, const kernels& code, const detail::fill_shape& shape,
              Real* buffer)
      : table_(table), law_(law), code_(code), shape_(shape), buffer_(buffer) {}

  /// Points count from the first of the fill.
  void draw(range points, range dimensions) const {
    // A tile is long in the direction in which the buffer is contiguous.
    const u64 width = std::min(dimensions.count, shape_.point_major ? widest_tile : 1);
    const u64 length = tile_words / width;
    for (u64 p = 0; p < points.count; p += length) {
      for (u64 d = 0; d < dimensions.count; d += width) {
        draw_tile({points.first + p, std::min(length, points.count - p)},
                  {dimensions.first + d, std::min(width, dimensions.count - d)});
      }
    }
  }

 private:
  void draw_tile(range points, range dimensions) const {
    alignas(64) Word words[tile_words];
    const auto kind = sizeof(Word) == 4 ? detail::value_kind::word32 : detail::value_kind::word64;
    const range indexes(shape_.first_index + points.first, points.count);
    const fill_job<Word> job{table_,           indexes, dimensions, kind, reinterpret_cast<char*>(words),
                             dimensions.count, 1,       false};
    run_fill(code_, job);

    const auto draw_words = [&](Real* draws, u64 count) {
      code_.draw({law_, words, kind, table_.rules().bits, draws, count});
    };
    if (!shape_.point_major) {
      return draw_words(buffer_ + dimensions.first * shape_.stride + points.first, points.count);
    }
    Real* const first = buffer_ + points.first * shape_.stride + dimensions.first;
    if (shape_.stride == dimensions.count) return draw_words(first, points.count * dimensions.count);
    // Rows with gaps between them are drawn together and then copied, since a short row would not fill a vector.
    alignas(64) Real draws[tile_words];
    draw_words(draws, points.count * dimensions.count);
    for (u64 p = 0; p < points.count; ++p) {
      for (u64 d = 0; d < dimensions.count; ++d) first[p * shape_.stride + d] = draws[p * dimensions.count + d];
    }
  }

  const sobol_view<Word>& table_;
  quantile::view law_;
  const kernels& code_;
  const detail::fill_shape& shape_;
  Real* buffer_;
};

template <class Real, class Word>
void draw_as(const sobol_view<Word>& table, quantile::view law, void* buffer, range points, buffer_layout layout,
             options how) {
  const detail::fill_shape shape = detail::checked_shape(table, points, layout, sizeof(Real));
  const tile_drawer<Real, Word> drawer(table, law, kernels_for(how.target), shape, static_cast<Real*>(buffer));
  if (shape.count == 0) return;
  check_host_pointer(buffer, sizeof(Real), "the buffer");
  const bool by_points = shape.count >= shape.dimensions;
  share_work(by_points ? shape.count : shape.dimensions, shape.count * shape.dimensions, how.threads, [&](range part) {
    drawer.draw(by_points ? part : range(shape.count), by_points ? range(shape.dimensions) : part);
  });
}

template <class Uniform>
void quantiles_of(quantile::view law, const Uniform* uniforms, void* draws, u64 count, options how) {
  const kernels& code = kernels_for(how.target);
  if (count == 0) return;
  const u64 draw_bytes = law.shape->is_double ? sizeof(double) : sizeof(float);
  check_host_pointer(uniforms, sizeof(Uniform), "uniforms");
  check_host_pointer(draws, draw_bytes, "draws");
  if (draw_bytes == sizeof(Uniform)) quantile::check_arrays(uniforms, draws, count, draw_bytes);
  share_work(count, count, how.threads, [&](range part) {
    code.draw({law, uniforms + part.first, detail::real_kind<Uniform>(false), 0,
               static_cast<char*>(draws) + part.first * draw_bytes, part.count});
  });
}

}  // namespace
}  // namespace warptab::cpu

namespace warptab::detail {

void draw_on_cpu(const sobol_view<u32>& table, quantile::view law, void* buffer, range points, buffer_layout layout,
                 cpu::options how) {
  (law.shape->is_double ? cpu::draw_as<double, u32> : cpu::draw_as<float, u32>)(table, law, buffer, points, layout,
                                                                                how);
}

void draw_on_cpu(const sobol_view<u64>& table, quantile::view law, void* buffer, range points, buffer_layout layout,
                 cpu::options how) {
  (law.shape->is_double ? cpu::draw_as<double, u64> : cpu::draw_as<float, u64>)(table, law, buffer, points, layout,
                                                                                how);
}

void quantiles_on_cpu(quantile::view law, const float* uniforms, void* draws, u64 count, cpu::options how) {
  cpu::quantiles_of(law, uniforms, draws, count, how);
}

void quantiles_on_cpu(quantile::view law, const double* uniforms, void* draws, u64 count, cpu::options how) {
  cpu::quantiles_of(law, uniforms, draws, count, how);
}

}  // namespace warptab::detail
