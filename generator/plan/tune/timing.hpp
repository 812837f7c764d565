// Times the candidates of one table against each other.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace warptab::plan {

struct Run {
  /// For each use of the table.
  double seconds;
  /// A hash of the results.
  std::uint64_t digest;
};

using Runner = std::function<Run()>;

struct Timing {
  /// The median, and the quartiles around it.
  double seconds;
  double low;
  double high;
  int runs;
  /// Empty if the results differed from run to run, as when a kernel adds floats atomically.
  std::optional<std::uint64_t> digest;

  /// Whether the difference is more than noise: the quartile ranges are apart, and the medians 2% or more.
  bool clearly_faster_than(const Timing& other) const { return high < other.low && seconds < 0.98 * other.seconds; }
};

/// The runners take turns, so that a drift in the GPU's clock falls on all alike. One that is far behind is dropped
/// after three runs.
std::vector<Timing> race(std::span<const Runner> runners);

}  // namespace warptab::plan
