// A call on the average of a lognormal price at 64 even dates. The CPU and the GPU share this code.
#pragma once

#include <warptab/exact_math.hpp>
#include <warptab/sobol/bridge.hpp>
#include <warptab/sobol/integrate.hpp>

#include "paths.cuh"

namespace asian {

using Paths = paths<>;
constexpr int dates = Paths::dimensions();
constexpr float spot = 100, strike = 100, rate = 0.05f, volatility = 0.2f, maturity = 1;

/// It uses warptab::exact arithmetic, so that the CPU and the GPU give the same bits.
struct Payoff {
  using Bridge = warptab::brownian_bridge<float, dates>;
  Bridge bridge = Bridge::until(maturity);

  template <class Point>
  WARPTAB_HOST_DEVICE float operator()(const Point& point) const {
    namespace exact = warptab::exact;
    constexpr float drift = (rate - volatility * volatility / 2) * maturity / dates;
    float sum = 0;
    bridge.walk([&](auto dimension) { return point.normal(dimension); },
                [&](int date, float motion) {
                  sum = exact::add(sum, exact::exp(exact::fma(volatility, motion, exact::mul(drift, date + 1.0f))));
                });
    const float gain = exact::fma(sum, spot / dates, -strike);
    return gain > 0 ? exact::mul(gain, exact::exp(-rate * maturity)) : 0;
  }
};

constexpr int replicates = 16;
constexpr warptab::u64 seed = 1;

/// Adds the payoffs of `points` to `sums`, on GPU `rank` modulo their number. Returns false if there is no GPU.
bool add_on_gpu(int rank, warptab::range points, warptab::replicate_sums<>& sums);

}  // namespace asian
