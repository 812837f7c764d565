// An Asian option in double, on Brownian bridges: warptab::integrate against both of cuRAND's APIs.
#include <cmath>
#include <warptab/sobol/bridge.hpp>
#include <warptab/sobol/integrate.hpp>

#include "harness/curand.cuh"
#include "points.cuh"

namespace warptab::bench {
namespace {

constexpr unsigned paths = 1 << 22;
constexpr int threads = 256;

__device__ double price_at(double trend, double motion) { return ::exp(::fma(0.2, motion, trend)); }

template <int Assets>
__device__ double price_at(double trend, const values<double, Assets>& motions) {
  double sum = 0;
  for (int asset = 0; asset < Assets; ++asset) sum += price_at(trend, motions[asset]);
  return sum;
}

/// Every contender prices with this, and so with the same bridge: a call at the money on the average of independent
/// assets, at 5% interest and 20% volatility over a year.
template <int Dates, int Assets, class Normal>
__device__ double payoff(const brownian_bridge<double, Dates, Assets>& bridge, Normal normal) {
  double sum = 0;
  bridge.walk(normal, [&](int date, const auto& motion) { sum += price_at(0.03 / Dates * (date + 1), motion); });
  return fmax(sum / (Dates * Assets) - 1, 0.0);
}

template <class Bridge>
__global__ void price_buffer(const __grid_constant__ Bridge bridge, const double* normals, u64 count, double* total) {
  const double* own = normals + blockIdx.x * threads + threadIdx.x;
  add_to(total, payoff(bridge, [&](int d) { return own[d * count]; }));
}

/// A bridge reads its dimensions out of order and cannot keep a state for each, so each normal starts one.
template <class Bridge>
__global__ void price_with_states(const __grid_constant__ Bridge bridge, unsigned* directions, double* total) {
  add_to(total, payoff(bridge, [&](int d) {
           curandStateSobol32_t state;
           curand_init(directions + 32 * d, blockIdx.x * threads + threadIdx.x, &state);
           return curand_normal_double(&state);
         }));
}

/// Times `add_payoffs`, which takes the device's total, and checks its price.
template <class AddPayoffs>
double seconds_to_price(double expected, AddPayoffs add_payoffs) {
  const auto total = device_array<double>(1);
  double sum = 0;
  const auto price = [&] {
    check(cudaMemsetAsync(total.get(), 0, sizeof sum));
    add_payoffs(total.get());
    check(cudaMemcpy(&sum, total.get(), sizeof sum, cudaMemcpyDeviceToHost));
  };
  const double seconds = gpu_seconds(price, 5);
  require(std::abs(sum / paths - expected) < 1e-6 * expected, "two prices differ");
  return seconds;
}

template <class Bridge>
double seconds_by_host_api(const Bridge& bridge, u64 batch, double expected) {
  const auto normals = device_array<double>(batch * Bridge::dimensions);
  curandGenerator_t generator;
  check_curand(curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32));
  check_curand(curandSetQuasiRandomGeneratorDimensions(generator, Bridge::dimensions));
  const double seconds = seconds_to_price(expected, [&](double* total) {
    check_curand(curandSetGeneratorOffset(generator, 0));
    for (u64 done = 0; done < paths; done += batch) {
      check_curand(curandGenerateNormalDouble(generator, normals.get(), batch * Bridge::dimensions, 0, 1));
      price_buffer<<<batch / threads, threads>>>(bridge, normals.get(), batch, total);
    }
  });
  check_curand(curandDestroyGenerator(generator));
  return seconds;
}

/// With no scramble, as the peers have none.
template <class Bridge>
double price_by_warptab(const Bridge& bridge) {
  const auto body = [=] __device__(auto point, auto staged) {
    return payoff(bridge, [&](auto d) { return point.normal(d, staged); });
  };
  using Points = sampled::points<Bridge::dimensions>;
  return integrate<Points, normals<double>, scrambled_by<scramble::none>>(paths, 1, 0, body).mean;
}

template <int Dates, int Assets>
Row measure() {
  const auto bridge = brownian_bridge<double, Dates, Assets>::until(1);
  const auto directions = curand_directions(CURAND_DIRECTION_VECTORS_32_JOEKUO6, Dates * Assets);
  const double price = price_by_warptab(bridge);
  const double host =
      std::min({seconds_by_host_api(bridge, paths, price), seconds_by_host_api(bridge, paths / 4, price),
                seconds_by_host_api(bridge, paths / 32, price)});
  const double device = seconds_to_price(
      price, [&](double* total) { price_with_states<<<paths / threads, threads>>>(bridge, directions.get(), total); });
  return {host < device ? "cuRAND host API" : "cuRAND device API", std::min(host, device),
          gpu_seconds([&] { price_by_warptab(bridge); }, 5)};
}

const Cases cases([] {
  add("sobol.asian.double", "250 dates x 2^22 paths", measure<250, 1>);
  add("sobol.asian.double", "3 factors x 52 dates x 2^22 paths", measure<52, 3>);
});

}  // namespace
}  // namespace warptab::bench
