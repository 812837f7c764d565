// lut.members on one core: evaluate with a member for each point, against a plain loop.
#include <random>

#include "cpu/contest.hpp"
#include "curves.cuh"
#include "simulation/samples.hpp"

namespace warptab::bench {
namespace {

[[gnu::noinline]] void plain_members(const float* __restrict table, const int* __restrict members,
                                     const float* __restrict inputs, float* __restrict outputs, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const float position = clamped(inputs[i]) * (family_knots - 1);
    const int cell = std::min(static_cast<int>(position), family_knots - 2);
    const float* ends = table + std::clamp(members[i], 0, family_members - 1) * family_knots + cell;
    outputs[i] = or_nan(inputs[i], ends[0] + (position - static_cast<float>(cell)) * (ends[1] - ends[0]));
  }
}

Row members_on_one_core() {
  constexpr std::size_t count = 1 << 15;
  const std::vector<float> table = family_values();
  std::vector<int> members(count);
  std::vector<float> inputs(count);
  std::mt19937 random(1);
  for (int& member : members) member = static_cast<int>(random() % family_members);
  for (float& x : inputs) x = 0x1p-32F * static_cast<float>(random());
  std::vector<float> theirs(count);
  std::vector<float> ours(count);
  const auto [plain_seconds, seconds] =
      cpu_seconds([&] { plain_members(table.data(), members.data(), inputs.data(), theirs.data(), count); },
                  [&] { cpu::evaluate(timed::curves{}, members.data(), inputs.data(), ours.data(), count); });
  for (std::size_t i = 0; i < count; ++i) require(std::abs(ours[i] - theirs[i]) < 1e-5, "a lookup");
  return {"a plain loop", plain_seconds, seconds};
}

const Cases cpu_cases([] { add("lut.members", "20 x 1024 knots on one core", members_on_one_core); });

}  // namespace
}  // namespace warptab::bench
