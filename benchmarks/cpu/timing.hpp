// Timing calls of very different lengths on a CPU.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>

#include "harness/harness.hpp"

namespace warptab::bench {

/// Repeats a short call, so that each sample lasts long enough for the clock.
inline double call_seconds(const std::function<void()>& call, double rough_seconds) {
  const int repeats = std::clamp(100e-6 / rough_seconds, 1.0, 2000.0);
  const auto repeated = [&] {
    for (int i = 0; i < repeats; ++i) call();
  };
  return wall_seconds(repeated, 3) / repeats;
}

/// The median time of each call.
template <class... Calls>
std::array<double, sizeof...(Calls)> cpu_seconds(const Calls&... calls) {
  const std::array rough{wall_seconds(calls, 3)...};
  if (std::ranges::max(rough) > 2e-3) return rough;
  return medians_of_turns<9>([&] {
    std::size_t call = 0;
    return std::array<double, sizeof...(Calls)>{call_seconds(calls, rough[call++])...};
  });
}

/// Keeps the row of the faster peer.
inline void keep_fastest_peer(Row& kept, const Row& other) {
  if (kept.peer.empty() || other.peer_seconds < kept.peer_seconds) kept = other;
}

}  // namespace warptab::bench
