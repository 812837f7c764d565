// An Asian option from nothing to its price: warptab's fused points against both of cuRAND's APIs.
#include <algorithm>
#include <cmath>
#include <warptab/launch.cuh>

#include "harness/curand.cuh"
#include "paths.cuh"

namespace warptab::bench {
namespace {

constexpr u32 paths = 1 << 22;
constexpr int threads = 256;

/// Every contender prices with this: a call at the money, at 5% interest and 20% volatility over a year.
template <int Dates>
struct Path {
  /// In base 2, which is what the hardware's exponential takes.
  float log_price = 0;
  float sum = 0;

  __device__ void step(float normal) {
    constexpr float log2_e = 1.44269504f;
    log_price += fmaf(normal, 0.2f * log2_e / sqrtf(Dates), 0.03f * log2_e / Dates);
    float price;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(price) : "f"(log_price));
    sum += price;
  }
  __device__ float payoff() const { return fmaxf(sum / Dates - 1, 0); }
};

template <int Dates>
__global__ void price_fused(tables<normals<float>> held, double* total) {
  const normals<float> quantile = held.stage().get<0>();
  float sum = 0;
  for_each_point<asian::paths<Dates>, form::shared>(paths, [&](auto point) {
    Path<Dates> path;
    // A third of 252: many more dates overflow the instruction cache.
#pragma unroll 84
    for (int date = 0; date < Dates; ++date) path.step(point.normal(date, quantile));
    sum += path.payoff();
  });
  add_to(total, sum);
}

template <int Dates>
__global__ void price_buffer(const float* normals, u32 count, double* total) {
  const u32 first = 4 * (blockIdx.x * threads + threadIdx.x);
  Path<Dates> path[4];
#pragma unroll 8
  for (u64 date = 0; date < Dates; ++date) {
    const float4 normal = *reinterpret_cast<const float4*>(normals + date * count + first);
    path[0].step(normal.x);
    path[1].step(normal.y);
    path[2].step(normal.z);
    path[3].step(normal.w);
  }
  add_to(total, path[0].payoff() + path[1].payoff() + path[2].payoff() + path[3].payoff());
}

/// A cuRAND state serves one dimension and is slow to make, so a thread takes many paths through each date in turn.
template <int Dates, int Paths>
__global__ void price_with_states(u32* directions, double* total) {
  Path<Dates> path[Paths];
  for (int date = 0; date < Dates; ++date) {
    curandStateSobol32_t state;
    curand_init(directions + 32 * date, (blockIdx.x * threads + threadIdx.x) * Paths, &state);
#pragma unroll
    for (Path<Dates>& one : path) one.step(curand_normal(&state));
  }
  float sum = 0;
#pragma unroll
  for (const Path<Dates>& one : path) sum += one.payoff();
  add_to(total, sum);
}

struct Timed {
  double seconds;
  double price;
};

/// `add_payoffs` takes the device's total.
template <class AddPayoffs>
Timed timed(AddPayoffs add_payoffs) {
  const auto total = device_array<double>(1);
  double sum = 0;
  const double seconds = gpu_seconds(
      [&] {
        check(cudaMemsetAsync(total.get(), 0, sizeof sum));
        add_payoffs(total.get());
        check(cudaMemcpy(&sum, total.get(), sizeof sum, cudaMemcpyDeviceToHost));
      },
      5);
  return {seconds, sum / paths};
}

Timed faster(Timed a, Timed b) {
  require(std::abs(a.price - b.price) < 1e-5 * a.price, "two prices differ");
  return a.seconds < b.seconds ? a : b;
}

template <int Dates>
Timed by_host_api(u32 batch) {
  const auto normals = device_array<float>(u64{batch} * Dates);
  curandGenerator_t generator;
  check_curand(curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32));
  check_curand(curandSetQuasiRandomGeneratorDimensions(generator, Dates));
  const Timed result = timed([&](double* total) {
    check_curand(curandSetGeneratorOffset(generator, 0));
    for (u32 done = 0; done < paths; done += batch) {
      check_curand(curandGenerateNormal(generator, normals.get(), u64{batch} * Dates, 0, 1));
      price_buffer<Dates><<<batch / 4 / threads, threads>>>(normals.get(), batch, total);
    }
  });
  check_curand(curandDestroyGenerator(generator));
  return result;
}

template <int Dates, int Paths>
Timed by_device_api() {
  const auto directions = curand_directions(CURAND_DIRECTION_VECTORS_32_JOEKUO6, Dates);
  return timed([&](double* total) {
    price_with_states<Dates, Paths><<<paths / Paths / threads, threads>>>(directions.get(), total);
  });
}

template <int Dates>
Row measure() {
  const Timed host = faster(by_host_api<Dates>(paths), by_host_api<Dates>(paths / 32));
  const Timed device = faster(by_device_api<Dates, 16>(), by_device_api<Dates, 32>());
  const Timed peer = faster(host, device);
  const Timed ours = timed([](double* total) { launch(price_fused<Dates>, {}, total); });
  faster(peer, ours);
  return {host.seconds < device.seconds ? "cuRAND host API" : "cuRAND device API", peer.seconds, ours.seconds};
}

const Cases cases([] {
  add("sobol.asian", "64 dates x 2^22 paths", measure<64>);
  add("sobol.asian", "252 dates x 2^22 paths", measure<252>);
});

}  // namespace
}  // namespace warptab::bench
