#include "plan/tune/timing.hpp"

#include <algorithm>
#include <cmath>

namespace warptab::plan {

std::vector<Timing> race(std::span<const Runner> runners) {
  constexpr int all_rounds = 15;
  constexpr int first_rounds = 3;
  constexpr double far_behind = 2;

  // The first run loads the code and the table, and is not timed.
  std::vector<Timing> timings;
  for (const Runner& runner : runners) timings.push_back({.digest = runner().digest});

  std::vector<std::vector<double>> times(runners.size());
  double fastest = INFINITY;
  for (int round = 0; round < all_rounds; ++round) {
    for (std::size_t i = 0; i < runners.size(); ++i) {
      if (round >= first_rounds && std::ranges::min(times[i]) > far_behind * fastest) continue;
      const Run run = runners[i]();
      if (run.digest != timings[i].digest) timings[i].digest.reset();
      times[i].push_back(run.seconds);
      fastest = std::min(fastest, run.seconds);
    }
  }

  for (std::size_t i = 0; i < runners.size(); ++i) {
    std::ranges::sort(times[i]);
    const std::size_t count = times[i].size();
    timings[i] = {times[i][count / 2], times[i][count / 4], times[i][count - 1 - count / 4], static_cast<int>(count),
                  timings[i].digest};
  }
  return timings;
}

}  // namespace warptab::plan
