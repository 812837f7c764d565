// Times warptab beside its peer. Each program prints one CSV row for each shape of each case.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <string>

namespace warptab::bench {

struct Row {
  std::string peer;
  double peer_seconds;
  double warptab_seconds;
  /// A memset of the same bytes, or 0 where memory is not the limit.
  double floor_seconds = 0;
};

/// Adds a row, named "CASE/SHAPE" for --benchmark_filter. `measure` checks the results before it times them.
void add(const std::string& name, const std::string& shape, std::function<Row()> measure);

/// Calls `add_rows` before main(): `const Cases cases([] { add(...); });`
struct Cases {
  explicit Cases(void (*add_rows)()) { add_rows(); }
};

/// Thrown where a row cannot be measured on this machine, as without a GPU. It is no failure.
struct Skip {
  std::string why;
};

/// A wrong result fails the row and the program.
void require(bool holds, const std::string& what);

/// The median of `runs` values of `time_once`, after two that warm up.
double median(const std::function<double()>& time_once, int runs);

/// Median wall-clock time of one call.
double wall_seconds(const std::function<void()>& call, int runs = 9);

/// The median of each of the times that `time_each` gives in an array. Short calls are timed in such turns, so that
/// a shared host's changes of speed meet all alike.
template <std::size_t Turns, class TimeEach>
auto medians_of_turns(TimeEach time_each) {
  std::array<decltype(time_each()), Turns> turns;
  std::generate(turns.begin(), turns.end(), time_each);
  auto medians = turns.front();
  for (std::size_t call = 0; call < medians.size(); ++call) {
    std::sort(turns.begin(), turns.end(), [call](const auto& a, const auto& b) { return a[call] < b[call]; });
    medians[call] = turns[Turns / 2][call];
  }
  return medians;
}

}  // namespace warptab::bench
