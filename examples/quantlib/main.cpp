// Gives the price of QuantLib's Monte Carlo engine for an Asian option, from the same paths.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <warptab/sobol/bridge.hpp>
#include <warptab/sobol/integrate.hpp>

#include "paths.cuh"

constexpr int weeks = 52;
constexpr double spot = 100, strike = 100, rate = 0.05, volatility = 0.2;

// From QuantLib 1.44, for a call with a fixing every 7 days under Actual365Fixed, on flat curves:
//   MCDiscreteArithmeticAPEngine(process, "lowdiscrepancy", brownianBridge=True, requiredSamples=32767, seed=42)
constexpr double quantlibs_price = 5.842989241454356;

int main() {
  double times[weeks];
  for (int week = 0; week < weeks; ++week) times[week] = 7.0 * (week + 1) / 365;
  const warptab::brownian_bridge<double, weeks> bridge(times);

  const auto payoff = [&](auto point) {
    double sum = 0;
    bridge.walk([&](auto dimension) { return point.template normal<double>(dimension); },
                [&](int week, double motion) {
                  sum += spot * std::exp((rate - volatility * volatility / 2) * times[week] + volatility * motion);
                });
    return std::exp(-rate * times[weeks - 1]) * std::max(sum / weeks - strike, 0.0);
  };
  using Unscrambled = warptab::scrambled_by<warptab::scramble::none>;
  const double price = warptab::cpu::integrate<pricer::paths<>, Unscrambled>(32767, 1, 0, payoff).mean;

  std::printf("price %.15f; QuantLib gives %.15f\n", price, quantlibs_price);
  return std::abs(price - quantlibs_price) < 1e-12 ? 0 : 1;
}
