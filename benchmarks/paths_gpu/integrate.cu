// An integral with its standard error: warptab::integrate against cuRAND's scrambled device API.
#include <cmath>
#include <vector>
#include <warptab/sobol/integrate.hpp>

#include "harness/curand.cuh"
#include "points.cuh"

namespace warptab::bench {
namespace {

constexpr int dimensions = 16;
constexpr int replicates = 32;

/// The integrand is the product of these over the dimensions, so its mean is 1.
__device__ float factor(float u, int dimension) {
  const float weight = 1.0f / (dimension + 1);
  return fmaf(u, weight, 1 - weight / 2);
}

/// A cuRAND state serves one dimension and is slow to make, so a thread takes many points through each in turn.
template <int Points>
__global__ void sum_with_states(unsigned* directions, const unsigned* constants, double* total) {
  float product[Points];
  for (float& one : product) one = 1;
  for (int d = 0; d < dimensions; ++d) {
    curandStateScrambledSobol32_t state;
    curand_init(directions + 32 * d, constants[d], (blockIdx.x * blockDim.x + threadIdx.x) * Points, &state);
#pragma unroll
    for (float& one : product) one *= factor(curand_uniform(&state), d);
  }
  double sum = 0;
#pragma unroll
  for (const float one : product) sum += one;
  add_to(total, sum);
}

void require_mean_of_one(estimate found) {
  require(found.error > 0 && found.error < 1e-3 && std::abs(found.mean - 1) < 5 * found.error + 1e-6, "an integral");
}

/// Each replicate takes the next 16 of cuRAND's scramble constants.
template <int Points>
double seconds_by_curand(unsigned points) {
  constexpr int threads = 128;
  const auto directions = curand_directions(CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6, dimensions);
  const auto constants = device_array<unsigned>(dimensions * replicates);
  const auto totals = device_array<double>(replicates);
  unsigned* on_host = nullptr;
  check_curand(curandGetScrambleConstants32(&on_host));
  check(cudaMemcpy(constants.get(), on_host, dimensions * replicates * sizeof *on_host, cudaMemcpyHostToDevice));

  std::vector<double> means(replicates);
  const double seconds = gpu_seconds([&] {
    check(cudaMemsetAsync(totals.get(), 0, replicates * sizeof(double)));
    for (int r = 0; r < replicates; ++r) {
      sum_with_states<Points><<<points / Points / threads, threads>>>(
          directions.get(), constants.get() + r * dimensions, totals.get() + r);
    }
    check(cudaMemcpy(means.data(), totals.get(), replicates * sizeof(double), cudaMemcpyDeviceToHost));
  });
  for (double& mean : means) mean /= points;
  require_mean_of_one(detail::estimate_from(means));
  return seconds;
}

estimate by_warptab(unsigned points) {
  return integrate<sampled::points<dimensions>>(points, replicates, /*seed=*/1, [] __device__(auto point) {
    float product = 1;
    static_for<dimensions>([&](auto d) { product *= factor(point.uniform(d), d); });
    return product;
  });
}

Row measure(unsigned points) {
  const double peer =
      std::min({seconds_by_curand<1>(points), seconds_by_curand<8>(points), seconds_by_curand<32>(points)});
  require_mean_of_one(by_warptab(points));
  return {"cuRAND device API", peer, gpu_seconds([&] { by_warptab(points); })};
}

const Cases cases([] {
  add("sobol.integrate", "32 replicates x 4096 points", [] { return measure(4096); });
  add("sobol.integrate", "32 replicates x 2^20 points", [] { return measure(1 << 20); });
});

}  // namespace
}  // namespace warptab::bench
