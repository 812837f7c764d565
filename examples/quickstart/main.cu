// The mean of a tabulated payoff over Sobol points, in 16 dimensions.
#include <cmath>
#include <cstdio>

#include "paths.cuh"
#include "payoff.cuh"

__global__ void price(warptab::tables<pricer::payoff> tables, warptab::range points, double* total) {
  const auto payoff = tables.stage().get<0>();  // in whichever memory the planner chose
  float sum = 0;
  warptab::for_each_point<pricer::paths<16>>(
      points, [&](auto point) { warptab::static_for<16>([&](auto d) { sum += payoff(point.uniform(d)); }); });
  atomicAdd(total, sum);
}

int main() try {
  constexpr warptab::range points{0, 1 << 20};
  double* total = nullptr;
  cudaMalloc(&total, sizeof *total);
  cudaMemset(total, 0, sizeof *total);
  warptab::launch(price, {}, points, total);
  double mean = 0;
  if (cudaMemcpy(&mean, total, sizeof mean, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  mean /= 16.0 * points.count;
  std::printf("mean payoff %.6f; the integral is 0.5\n", mean);
  return std::abs(mean - 0.5) < 1e-4 ? 0 : 1;
} catch (const warptab::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
