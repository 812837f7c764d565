// Arrays of draws on every instruction set, against the same laws called for one number at a time.
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "arrivals.cuh"
#include "paths.cuh"
#include "runtime/cpu/support.hpp"
#include "speed.cuh"
#include "tent.cuh"
#include "waiting.cuh"
#include "wide_paths.cuh"

namespace warptab::testing {
namespace {

/// Numbers from every binade of both tails, with the ends of the interval and numbers that lie outside it.
template <class Uniform>
std::vector<Uniform> uniforms_for(u64 count) {
  using limits = std::numeric_limits<Uniform>;
  const Uniform rare[] = {0, 1, 0.5, -0.0, -3, 7, limits::denorm_min(), limits::infinity(), limits::quiet_NaN()};
  std::mt19937_64 random(1);
  std::vector<Uniform> uniforms(count);
  for (Uniform& u : uniforms) {
    const double plain = 0x1p-64 * static_cast<double>(random());
    const double tail = std::ldexp(plain, -static_cast<int>(random() % 70));
    const double choices[] = {plain, tail, 1 - tail, rare[random() % std::size(rare)]};
    u = static_cast<Uniform>(choices[random() % 4]);
  }
  return uniforms;
}

class CpuDraws : public EveryTarget {
 protected:
  /// A smooth law in each type, a searched one and a discrete one.
  template <class Check>
  static void for_each_law(Check check) {
    check(laws::waiting{});
    check(laws::speed{});
    check(laws::tent{});
    check(laws::arrivals{});
  }

  template <class Uniform, class Law>
  static void check_quantiles(Law law, u64 count) {
    const Fenced<Uniform> uniforms(uniforms_for<Uniform>(count));
    const Fenced<typename Law::value_type> draws(count);
    detail::quantiles_on_cpu(law.host_view(), uniforms.data(), draws.data(), count, on_threads(2));
    for (u64 i = 0; i < count; ++i) ASSERT_EQ(bits_of(draws[i]), bits_of(law(uniforms[i]))) << "u = " << uniforms[i];
  }

  template <class Table, class Law>
  static void check_fill(const Table& table, Law law, buffer_layout layout) {
    const range points(37, 4100);
    const u64 dimensions = 3;
    const Fenced<typename Law::value_type> draws(points.count * std::max(dimensions, layout.stride));
    cpu::fill_draws(table, law, draws.data(), points, layout, on_threads(2));
    for (u64 d = 0; d < dimensions; ++d) {
      sobol_generator generator(table, d, points.first);
      for (u64 i = 0; i < points.count; ++i) {
        const u64 place = layout.point_major ? i * layout.stride + d : d * points.count + i;
        ASSERT_EQ(bits_of(draws[place]), bits_of(generator.draw(law))) << "dimension " << d << ", point " << i;
      }
    }
  }
};

TEST_P(CpuDraws, QuantilesOfFloatsAndDoubles) {
  for_each_law([](auto law) {
    for (const u64 count : {1, 15, 17, 100003}) {
      check_quantiles<float>(law, count);
      check_quantiles<double>(law, count);
    }
  });
}

TEST_P(CpuDraws, FillsFromNarrowAndWideWords) {
  for_each_law([](auto law) {
    for (const buffer_layout layout : {dimension_major(), point_major(3), point_major(4)}) {
      check_fill(laws::paths<3>::scrambled<scramble::owen>(5), law, layout);
      check_fill(laws::wide_paths<3>::scrambled<scramble::owen>(5), law, layout);
    }
  });
}

INSTANTIATE_TEST_SUITE_P(On, CpuDraws, targets, target_name);

}  // namespace
}  // namespace warptab::testing
