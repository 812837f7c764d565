#include <algorithm>
#include <cmath>
#include <deque>
#include <vector>
#include <warptab/sobol/bridge.hpp>

#include "support.hpp"

namespace warptab::testing {
namespace {

std::vector<double> uneven_times(int dates) {
  std::vector<double> times(dates);
  for (int date = 0; date < dates; ++date) times[date] = 0.1 * (date + 1) + 0.04 * std::sin(7.0 * date);
  return times;
}

/// The bridge is linear. Row d is the path when normal d is 1 and the others are 0.
std::vector<std::vector<double>> responses(const std::vector<double>& times) {
  const int dates = times.size();
  std::vector<bridge_weights<double>> weights(dates);
  plan_bridge(times.data(), dates, weights.data());
  std::vector<std::vector<double>> paths(dates);
  for (int unit = 0; unit < dates; ++unit) {
    const auto visit = [&](int date, double value) {
      EXPECT_EQ(date, std::ssize(paths[unit]));
      paths[unit].push_back(value);
    };
    bridge_view<double>{weights.data(), dates}.walk([&](int d) { return d == unit ? 1.0 : 0.0; }, visit);
  }
  return paths;
}

TEST(BrownianBridge, TheCovarianceIsTheEarlierTime) {
  for (const int dates : {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 31, 32, 33, 100}) {
    const std::vector<double> times = uneven_times(dates);
    const auto paths = responses(times);
    for (int i = 0; i < dates; ++i) {
      for (int j = i; j < dates; ++j) {
        double covariance = 0;
        for (const auto& path : paths) covariance += path.at(i) * path.at(j);
        ASSERT_NEAR(covariance, times[i], 1e-13) << "dates " << i << " and " << j << " of " << dates;
      }
    }
  }
}

TEST(BrownianBridge, DimensionsBisectLevelByLevelFromTheLeft) {
  for (int dates = 1; dates <= 70; ++dates) {
    std::vector<int> expected{dates - 1};
    for (std::deque<std::pair<int, int>> gaps{{-1, dates - 1}}; !gaps.empty(); gaps.pop_front()) {
      const auto [left, right] = gaps.front();
      if (right - left < 2) continue;
      expected.push_back((left + right) / 2);
      gaps.insert(gaps.end(), {{left, expected.back()}, {expected.back(), right}});
    }
    std::vector<int> peaks;
    for (const auto& path : responses(uneven_times(dates)))
      peaks.push_back(std::ranges::max_element(path) - path.begin());
    ASSERT_EQ(peaks, expected);
  }
}

TEST(BrownianBridge, TheUnrolledWalkGivesTheSameBits) {
  constexpr int dates = 21;
  const brownian_bridge<float, dates> bridge(uneven_times(dates).data());
  const auto normal = [](int d) { return std::cos(3.0f * d); };
  std::vector<float> unrolled, looped;
  bridge.walk(normal, [&](auto date, float value) {
    static_assert(date < dates);
    EXPECT_EQ(date, std::ssize(unrolled));
    unrolled.push_back(value);
  });
  bridge.view().walk(normal, [&](int, float value) { looped.push_back(value); });
  EXPECT_EQ(std::ssize(unrolled), dates);
  EXPECT_EQ(unrolled, looped);
}

TEST(BrownianBridge, EvenDatesEndAtTheMaturity) {
  std::vector<double> path;
  brownian_bridge<double, 4>::until(4).walk([](int d) { return d == 0 ? 1.0 : 0.0; },
                                            [&](int, double value) { path.push_back(value); });
  EXPECT_EQ(path, (std::vector<double>{0.5, 1, 1.5, 2}));
}

TEST(BrownianBridge, TimesThatDoNotIncreaseAreRefused) {
  const auto refusal = [](std::vector<double> times) {
    bridge_weights<float> weights[3];
    return error_of([&] { plan_bridge(times.data(), times.size(), weights); });
  };
  EXPECT_CONTAINS(refusal({}), "from 1 to");
  EXPECT_CONTAINS(refusal({0, 1}), "time 0");
  EXPECT_CONTAINS(refusal({1, 2, 2}), "time 2");
  EXPECT_CONTAINS(refusal({1, NAN, 3}), "time 1");
  EXPECT_CONTAINS(refusal({1, INFINITY}), "time 1");
}

}  // namespace
}  // namespace warptab::testing
