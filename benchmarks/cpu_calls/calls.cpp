// A direct call in a loop on one core, in which each item picks its member, against the same loop by hand.
#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "cpu/timing.hpp"
#include "hundred.cuh"
#include "ten_large.cuh"
#include "ten_small.cuh"

namespace warptab::bench {
namespace {

constexpr std::size_t items = 1 << 14;

template <class LookUp>
[[gnu::noinline]] void call_for_each_item(LookUp look_up, const int* members, const float* inputs,
                                          float* __restrict outputs) {
  for (std::size_t i = 0; i < items; ++i) outputs[i] = look_up(members[i], inputs[i]);
}

/// It clamps, and gives NaN for NaN, as warptab does.
template <int Knots>
struct CurvesByHand {
  const float* values;

  float operator()(int member, float x) const {
    const float above_zero = x > 0 ? x : 0;
    const float position = (above_zero < 1 ? above_zero : 1) * (Knots - 1);
    const int cell = std::min(static_cast<int>(position), Knots - 2);
    const float* ends = values + member * Knots + cell;
    return std::fma(std::isnan(x) ? x : position - static_cast<float>(cell), ends[1] - ends[0], ends[0]);
  }
};

template <class Table, int Knots>
Row against_hand() {
  std::vector<float> values;
  for (u32 member = 0; member < Table::members; ++member) {
    for (int knot = 0; knot < Knots; ++knot) {
      values.push_back(static_cast<float>(2 + std::sin((2 + 0.03 * member) * knot / (Knots - 1) + member)));
    }
  }
  std::mt19937 random(1);
  std::vector<int> members(items);
  std::vector<float> inputs(items);
  std::ranges::generate(members, [&] { return static_cast<int>(random() % Table::members); });
  std::ranges::generate(inputs, [&] { return static_cast<float>(0x1p-32 * static_cast<double>(random())); });

  std::vector<float> theirs(items);
  std::vector<float> ours(items);
  const auto [peer_seconds, seconds] = cpu_seconds(
      [&] { call_for_each_item(CurvesByHand<Knots>{values.data()}, members.data(), inputs.data(), theirs.data()); },
      [&] { call_for_each_item(Table{}, members.data(), inputs.data(), ours.data()); });
  require(std::ranges::equal(ours, theirs, [](float a, float b) { return std::abs(a - b) < 1e-5F; }), "a lookup");
  return {"the same loop by hand", peer_seconds, seconds};
}

const Cases cases([] {
  add("lut.cpu.call", "10 x 4 KB", against_hand<timed::ten_small, 1024>);
  add("lut.cpu.call", "10 x 16 KB", against_hand<timed::ten_large, 4096>);
  add("lut.cpu.call", "100 x 4 KB", against_hand<timed::hundred, 1024>);
});

}  // namespace
}  // namespace warptab::bench
