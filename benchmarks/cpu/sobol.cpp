// Sobol fills on the CPU. The peers write point by point, so the shapes of sobol.cpu do too.
#include <cmath>
#include <cstring>
#include <span>
#include <vector>
#include <warptab/cpu.hpp>

#include "like_mkl.cuh"
#include "narrow.cuh"
#include "sobol_peers.hpp"
#include "timing.hpp"
#include "wide.cuh"

namespace warptab::bench {
namespace {

constexpr u64 in_cache = 256 << 10;
constexpr u64 in_memory = 256 << 20;

struct Shape {
  u32 dimensions;
  bool normal;
  u64 bytes = in_cache;
  buffer_layout layout = point_major();
  unsigned threads = 1;
  /// oneMKL's speed depends on where the buffer starts, so a time in cache is the mean over the four offsets from a
  /// cache line that malloc can give.
  u64 offsets() const { return bytes == in_memory ? 1 : 4; }
};

/// The peers' tables differ from ours, so their output is held to its moments.
template <class Real>
void check_moments(std::span<Real> values, bool normal) {
  const std::size_t count = std::min<std::size_t>(values.size(), 1 << 16);
  double sum = 0, squares = 0;
  for (std::size_t i = values.size() - count; i < values.size(); ++i) {
    sum += values[i];
    squares += values[i] * values[i];
  }
  require(
      std::abs(sum / count - (normal ? 0 : 0.5)) < 0.02 && std::abs(squares / count - (normal ? 1 : 1.0 / 3)) < 0.02,
      "the peer's moments");
}

template <class Real, class Word>
Row measure(const sobol_view<Word>& table, const Shape& shape) {
  const u64 points = shape.bytes / sizeof(Real) / shape.dimensions;
  std::vector<Real> room(points * shape.dimensions + 128 / sizeof(Real));
  Real* const line = room.data() + -reinterpret_cast<std::uintptr_t>(room.data()) % 64 / sizeof(Real);
  const std::span values(shape.bytes == in_memory ? room.data() : line, points * shape.dimensions);
  // The last call writes `values`.
  const auto at_each_offset = [&](auto write) {
    return [&, write] {
      for (u64 offset = shape.offsets(); offset-- > 0;) write(values.data() + offset * 16 / sizeof(Real));
    };
  };
  const buffer_layout layout = shape.layout.leading(shape.dimensions);
  const auto fill = at_each_offset([&](Real* out) {
    if (shape.normal) return cpu::fill_normal(table, out, points, layout, {shape.threads});
    cpu::fill_uniform(table, out, points, layout, {shape.threads});
  });
  fill();
  for (u64 i = 0; i < values.size(); i += values.size() / 1000 + 1) {
    const u64 position = layout.point_major ? i / shape.dimensions : i % points;
    const u64 d = layout.point_major ? i % shape.dimensions : i / points;
    require(values[i] ==
                (shape.normal ? table.template normal<Real>(position, d) : table.template uniform<Real>(position, d)),
            "a coordinate");
  }

  const auto clear = at_each_offset([&](Real* out) { std::memset(out, 0x5a, values.size_bytes()); });
  // No peer's own table has more than 40 dimensions.
  if (shape.dimensions > 40) {
    const auto [seconds, floor] = cpu_seconds(fill, clear);
    return {"", 0, seconds / shape.offsets(), floor / shape.offsets()};
  }
  Row row{};
  for (const SobolPeer<Real>& peer : sobol_peers<Real>(shape.dimensions, shape.normal)) {
    const auto [seconds, floor, peer_seconds] =
        cpu_seconds(fill, clear, at_each_offset([&](Real* out) { peer.fill(out, points); }));
    if (values.size() >= 4096) check_moments(values, shape.normal);
    keep_fastest_peer(row,
                      {peer.name, peer_seconds / shape.offsets(), seconds / shape.offsets(), floor / shape.offsets()});
  }
  return row;
}

template <class Real, class Word>
void add_shape(const std::string& name, const std::string& variant, const sobol_view<Word>& table, const Shape& shape) {
  const std::string size = shape.bytes == in_cache ? "in cache"
                           : shape.bytes == in_memory
                               ? "256 MB"
                               : std::to_string(shape.bytes / sizeof(Real) / shape.dimensions) + " points";
  const std::string text = std::string(sizeof(Real) == 4 ? "float " : "double ") +
                           (shape.normal ? "normals, " : "uniforms, ") + std::to_string(shape.dimensions) +
                           " dimensions, " + size + variant;
  add(name, text, [=] { return measure<Real>(table, shape); });
}

sobol_view<u32> scrambled(scramble kind) {
  sobol_view<u32> table = cpu_bench::narrow<>::view();
  table.chosen = {kind, 1};
  return table;
}

const Cases cases([] {
  const sobol_view<u32> plain = scrambled(scramble::none);
  for (const bool normal : {false, true}) {
    for (const u64 bytes : {in_cache, in_memory}) {
      for (const u32 dimensions : {3, 32}) add_shape<float>("sobol.cpu", "", plain, {dimensions, normal, bytes});
    }
  }

  // The peer stays oneMKL's plain 32-bit stream on one core.
  const std::string more = "sobol.cpu.more";
  for (const bool normal : {false, true}) {
    add_shape<double>(more, "", plain, {32, normal});
    add_shape<double>(more, ", 64 bits", cpu_bench::wide<>::view(), {32, normal});
    add_shape<float>(more, ", dimension-major", plain, {32, normal, in_cache, dimension_major()});
    add_shape<float>(more, ", Owen scramble", scrambled(scramble::owen), {7, normal});
    add_shape<float>(more, "", plain, {32, normal, 16 << 10});
    for (const u32 dimensions : {1, 5, 37, 100, 1000}) add_shape<float>(more, "", plain, {dimensions, normal});
  }
  for (const u64 points : {1, 10, 100}) add_shape<float>(more, "", plain, {5, false, points * 5 * sizeof(float)});
  add_shape<float>(more, ", dimension-major", plain, {1000, false, in_cache, dimension_major()});
  sobol_view<u32> other = plain;
  other.convention.order = detail::order::natural;
  add_shape<float>(more, ", natural order", other, {32, false});
  other.convention.normal = detail::normal_method::curand;
  add_shape<float>(more, ", cuRAND's", other, {32, true});
  other.convention.normal = detail::normal_method::acklam;
  add_shape<double>(more, ", Acklam's", other, {32, true});
  add_shape<float>(more, ", linear scramble", scrambled(scramble::lms), {7, false});
  add_shape<float>(more, ", like oneMKL", cpu_bench::like_mkl<>::view(), {32, false});
  add_shape<float>(more, ", dimension-major", plain, {1000, false, in_memory, dimension_major()});
  add_shape<float>(more, "", plain, {252, false, in_memory});
  add_shape<float>(more, "", plain, {1000, false, in_memory});
  add_shape<float>(more, ", every core", plain, {32, true, in_memory, point_major(), 0});
});

}  // namespace
}  // namespace warptab::bench
