#include <algorithm>
#include <cmath>
#include <deque>
#include <vector>
#include <warptab/sobol/bridge.hpp>

#include "quantlib.cuh"
#include "support/support.hpp"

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

/// Each factor must follow the path of a bridge_view that reads its own dimensions.
template <class Real, int Dates, int Factors, factor_order Order = factor_order::diagonal>
void expect_paths_of_views(double tolerance = 0) {
  const std::vector<double> times = uneven_times(Dates);
  const auto normal = [](int d) { return static_cast<Real>(std::cos(3.0 * d)); };
  std::vector<values<Real, Factors>> path;
  std::vector<int> reads(Dates * Factors);
  brownian_bridge<Real, Dates, Factors, Order>(times.data())
      .walk([&](int d) { return ++reads.at(d), normal(d); },
            [&](int date, auto value) {
              EXPECT_EQ(date, std::ssize(path));
              path.push_back({value});
            });
  ASSERT_EQ(std::ssize(path), Dates);
  EXPECT_EQ(reads, std::vector<int>(Dates * Factors, 1));

  std::vector<bridge_weights<Real>> weights(Dates);
  plan_bridge(times.data(), Dates, weights.data());
  for (int factor = 0; factor < Factors; ++factor) {
    bridge_view<Real>{weights.data(), Dates}.walk(
        [&](int input) { return normal(factor_dimension(Order, factor, Factors, input, Dates)); },
        [&](int date, Real value) { EXPECT_NEAR(path[date][factor], value, tolerance) << date << " of " << Dates; });
  }
}

TEST(BrownianBridge, UnrolledAndLoopedWalksGiveTheBitsOfAView) {
  expect_paths_of_views<float, 21, 1>();
  expect_paths_of_views<double, 5, 3>();
  expect_paths_of_views<float, 65, 1>();
  expect_paths_of_views<double, 127, 1>();
  expect_paths_of_views<double, 128, 1>();
  expect_paths_of_views<float, 250, 1>();
  expect_paths_of_views<double, 52, 3, factor_order::steps>();
  expect_paths_of_views<double, 1, 70>();
  expect_paths_of_views<double, 3, 40, factor_order::factors>();
}

TEST(BrownianBridge, AShortWalkGivesConstants) {
  brownian_bridge<float, 21>::until(1).walk([](auto d) { return float{decltype(d)::value}; },
                                            [](auto date, float) { EXPECT_LT(decltype(date)::value, 21); });
}

TEST(BrownianBridge, AYearOfDoublesFitsAKernelsArguments) {
  EXPECT_LE(sizeof(brownian_bridge<double, 252>), 4096u - 64);
  expect_paths_of_views<double, 252, 1>(1e-14);
}

TEST(BrownianBridge, TheDiagonalOrderSortsBySumAndThenByFallingFactor) {
  for (int factors = 1; factors < 8; ++factors) {
    for (int dates = 1; dates < 8; ++dates) {
      std::vector<std::pair<int, int>> sorted;
      for (int i = 0; i < factors * dates; ++i) sorted.emplace_back(i / dates + i % dates, -(i / dates));
      std::ranges::sort(sorted);
      for (int rank = 0; const auto& [sum, minus_factor] : sorted) {
        ASSERT_EQ(factor_dimension(factor_order::diagonal, -minus_factor, factors, sum + minus_factor, dates), rank++);
      }
    }
  }
}

TEST(BrownianBridge, IncrementsAreTheDifferencesOfTheValues) {
  std::vector<double> steps;
  brownian_bridge<double, 4>::until(4).walk_increments([](int d) { return d < 2 ? 1.0 : 0.0; },
                                                       [&](int, double step) { steps.push_back(step); });
  EXPECT_EQ(steps, (std::vector<double>{1, 1, 0, 0}));
}

template <factor_order Order>
void expect_quantlibs_increments(const std::string& order) {
  const std::string text = read_file(case_path("commands/seeded/quantlib_brownian_3x7_" + order + ".csv"));
  const auto rows = split_csv(text.substr(text.find('\n') + 1));
  ASSERT_GT(rows.size(), 8u);
  const auto bridge = brownian_bridge<double, 7, 3, Order>::until(7);
  for_each_point<tested::quantlib<>>(rows.size(), [&](auto point) {
    bridge.walk_increments([&](auto d) { return point.template normal<double>(d); },
                           [&](int step, values<double, 3> change) {
                             for (int factor = 0; factor < 3; ++factor) {
                               EXPECT_NEAR(change[factor], std::stod(rows[point.position()].at(3 * step + factor)),
                                           1e-13);
                             }
                           });
  });
}

TEST(BrownianBridge, GivesQuantLibsIncrementsInItsThreeOrders) {
  WARPTAB_SKIP_WITHOUT_CASES();
  expect_quantlibs_increments<factor_order::factors>("factors");
  expect_quantlibs_increments<factor_order::steps>("steps");
  expect_quantlibs_increments<factor_order::diagonal>("diagonal");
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
