// Timing calls of very different lengths on a CPU.
#pragma once

#include <algorithm>
#include <cstddef>

#include "harness/harness.hpp"

namespace warptab::bench {

/// The time of a call that writes `values` numbers. Short calls are timed many at once, and long ones fewer times.
template <class Call>
double cpu_seconds(std::size_t values, const Call& call) {
  const std::size_t repeats = std::clamp<std::size_t>((1 << 20) / values, 1, 4096);
  const auto repeated = [&] {
    for (std::size_t i = 0; i < repeats; ++i) call();
  };
  return wall_seconds(repeated, values > 1 << 22 ? 3 : 9) / static_cast<double>(repeats);
}

}  // namespace warptab::bench
