// A call on the average of a lognormal price at 64 even dates. The CPU and the GPU share this code.
#pragma once

#include <vector>
#include <warptab/exact_math.hpp>
#include <warptab/sobol/bridge.hpp>

#include "paths.cuh"

namespace asian {

using Paths = paths<>;
constexpr int dates = Paths::dimensions();
constexpr float spot = 100, strike = 100, rate = 0.05f, volatility = 0.2f, maturity = 1;
using Bridge = warptab::brownian_bridge<float, dates>;

/// Payoffs are summed as whole numbers of this unit. Integer sums are the same in any order, so the price does not
/// depend on how the paths are shared out.
constexpr float unit = 0x1p-20f;
using Units = unsigned long long;

template <class Normal>
WARPTAB_HOST_DEVICE Units payoff(const Bridge& bridge, Normal normal) {
  namespace exact = warptab::exact;
  constexpr float drift = (rate - volatility * volatility / 2) * maturity / dates;
  float sum = 0;
  bridge.walk(normal, [&](auto date, float motion) {
    constexpr float trend = drift * (decltype(date)::value + 1);
    sum = exact::add(sum, exact::exp(exact::fma(volatility, motion, trend)));
  });
  const float gain = exact::fma(sum, spot / dates / unit, -strike / unit);
  return gain > 0 ? static_cast<Units>(gain) : 0;
}

/// Each replicate is the table under another Owen scramble, chosen at run time.
WARPTAB_HOST_DEVICE auto replicate(int number) { return Paths::scrambled<warptab::scramble::owen>(number); }

// Each of these adds the payoffs of `points` under replicate r to sums[r].

void add_on_cpu(const Bridge& bridge, warptab::range points, std::vector<Units>& sums);
/// Returns false if there is no GPU.
bool add_on_gpus(const Bridge& bridge, warptab::range points, std::vector<Units>& sums);

}  // namespace asian
