// A gigabyte of draws from a distribution, against the usual pseudo-random samplers on cuRAND's device API.
#include <curand_kernel.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "gamma_law.cuh"
#include "harness/gpu.cuh"
#include "points.cuh"
#include "student.cuh"
#include "weighted.cuh"

namespace warptab::bench {
namespace {

using State = curandStatePhilox4_32_10_t;
constexpr u64 draw_points = 1 << 23;
constexpr u64 draw_count = 32 * draw_points;
constexpr int outcomes = 1000;

/// Marsaglia and Tsang's method, for a shape of at least 1.
__device__ float gamma_draw(State& state, float shape) {
  const float d = shape - 1.0F / 3;
  const float c = rsqrtf(9 * d);
  for (;;) {
    const float z = curand_normal(&state);
    const float root = 1 + c * z;
    if (root <= 0) continue;
    const float v = root * root * root;
    const float u = curand_uniform(&state);
    if (u < 1 - 0.0331F * z * z * z * z || __logf(u) < z * z / 2 + d * (1 - v + __logf(v))) return d * v;
  }
}

struct GammaSampler {
  __device__ float operator()(State& state) const { return gamma_draw(state, 2.5F); }
};

/// A normal over the root of a chi-squared of 4 degrees, which is -2 log(u v).
struct StudentSampler {
  __device__ float operator()(State& state) const {
    const float4 u = curand_uniform4(&state);
    const float z = sqrtf(-2 * __logf(u.x)) * __cosf(6.2831853F * u.y);
    return z * rsqrtf(fmaxf(-0.5F * __logf(u.z * u.w), 1e-9F));
  }
};

struct WeightSampler {
  const float* cumulative;

  __device__ float operator()(State& state) const {
    const float u = curand_uniform(&state);
    int first = 0;
    for (int size = outcomes; size > 1; size -= size / 2) {
      if (__ldg(cumulative + first + size / 2 - 1) < u) first += size / 2;
    }
    return static_cast<float>(first);
  }
};

template <class Sampler>
__global__ void sampler_kernel(Sampler sampler, float* out) {
  const u32 thread = blockIdx.x * blockDim.x + threadIdx.x;
  State state;
  curand_init(1, thread, 0, &state);
  for (u64 i = thread; i < draw_count; i += gridDim.x * blockDim.x) out[i] = sampler(state);
}

/// Of the last dimension's draws.
std::vector<float> sample_of(const float* draws) {
  std::vector<float> sample(1 << 20);
  check(cudaMemcpy(sample.data(), draws + 31 * draw_points, sample.size() * sizeof(float), cudaMemcpyDeviceToHost));
  return sample;
}

/// Both sides must give the law's mean absolute value.
template <class Law, class Sampler>
Row against_sampler(const char* peer, Sampler sampler, double mean_size) {
  const auto buffer = device_array<float>(draw_count);
  const auto has_mean = [&] {
    const std::vector<float> sample = sample_of(buffer.get());
    const double sum =
        std::accumulate(sample.begin(), sample.end(), 0.0, [](double s, float x) { return s + std::abs(x); });
    return std::abs(sum / static_cast<double>(sample.size()) / mean_size - 1) < 0.01;
  };
  const double ours = gpu_seconds([&] { fill_draws(drawn::points<>{}, Law{}, buffer.get(), draw_points); });
  require(has_mean(), "the draws have the wrong mean");
  sobol_generator<drawn::points<>> generator(31);
  for (const float x : sample_of(buffer.get())) {
    if (x != Law{}.draw(generator.word(), 32)) require(false, "the draws differ from the host's");
  }

  double theirs = HUGE_VAL;
  for (const int blocks : {8, 64}) {
    const int grid = blocks * detail::device_attribute(cudaDevAttrMultiProcessorCount);
    theirs = std::min(theirs, gpu_seconds([&] { sampler_kernel<<<grid, 256>>>(sampler, buffer.get()); }));
  }
  require(has_mean(), "the peer's draws have the wrong mean");
  return {peer, theirs, ours, memset_seconds(buffer.get(), draw_count * sizeof(float))};
}

Row weights_row() {
  std::vector<float> cumulative;
  double total = 0;
  double moment = 0;
  for (u64 k = 0; k < outcomes; ++k) {
    const auto weight = static_cast<double>(1 + k * k * 7919 % 1009);
    total += weight;
    moment += static_cast<double>(k) * weight;
    cumulative.push_back(static_cast<float>(total));
  }
  for (float& sum : cumulative) sum /= static_cast<float>(total);
  const auto on_device = device_array<float>(outcomes);
  check(cudaMemcpy(on_device.get(), cumulative.data(), outcomes * sizeof(float), cudaMemcpyHostToDevice));
  return against_sampler<drawn::weighted>("Philox and a binary search", WeightSampler{on_device.get()}, moment / total);
}

const Cases cases([] {
  add("sobol.draw", "gamma(2.5, 1)",
      [] { return against_sampler<drawn::gamma_law>("Philox and Marsaglia-Tsang", GammaSampler{}, 2.5); });
  add("sobol.draw", "student_t(4)",
      [] { return against_sampler<drawn::student>("Philox and a ratio of draws", StudentSampler{}, 1); });
  add("sobol.draw", "1000 weights", weights_row);
});

}  // namespace
}  // namespace warptab::bench
