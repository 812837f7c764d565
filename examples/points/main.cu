// Four ways to draw the same Sobol points. Each estimates the mean square length of a normal vector, which is 16.
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <vector>
#include <warptab/launch.cuh>

#include "paths.cuh"

using Paths = pricer::paths<16>;
constexpr int count = 1 << 14;

__global__ void by_points(warptab::range points, double* sum) {
  float own = 0;
  warptab::for_each_point<Paths>(points, [&](auto point) {
    // Each d is a constant, so the point stays in registers.
    warptab::static_for<16>([&](auto d) { own += point.normal(d) * point.normal(d); });
  });
  atomicAdd(sum, own);
}

__global__ void replicate(warptab::tables<Paths, warptab::normals<float>> tables, warptab::u64 seed, double* sum) {
  const auto [paths, normals] = tables.stage();
  float own = 0;
  warptab::for_each_point(paths.scrambled<warptab::scramble::owen>(seed), count, [&, normals = normals](auto point) {
    warptab::static_for<16>([&](auto d) { own += point.normal(d, normals) * point.normal(d, normals); });
  });
  atomicAdd(sum, own);
}

__global__ void by_generator(int per_thread, double* sum) {
  warptab::sobol_generator<Paths> generator(/*dimension=*/blockIdx.x);
  generator.skip(threadIdx.x * per_thread);
  float own = 0;
  for (int i = 0; i < per_thread; ++i) {
    const float z = generator.normal();
    own += z * z;
  }
  atomicAdd(sum, own);
}

void check(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorString(code));
}

int main() try {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess) throw std::runtime_error("there is no usable GPU");
  float* buffer = nullptr;
  double* sums = nullptr;
  check(cudaMalloc(&buffer, 16 * count * sizeof(float)));
  check(cudaMalloc(&sums, 3 * sizeof(double)));
  check(cudaMemset(sums, 0, 3 * sizeof(double)));

  cudaStream_t stream = nullptr;
  warptab::fill(Paths{}, buffer, count, stream);
  warptab::fill_normal(Paths{}, buffer, {0, count}, stream, warptab::point_major());
  by_points<<<8, 128>>>(count, sums);
  warptab::launch(replicate, {}, 2027, sums + 1);
  by_generator<<<16, 128>>>(count / 128, sums + 2);

  std::vector<float> filled(16 * count);
  double totals[4] = {};
  check(cudaMemcpy(filled.data(), buffer, filled.size() * sizeof(float), cudaMemcpyDeviceToHost));
  check(cudaMemcpy(totals, sums, 3 * sizeof(double), cudaMemcpyDeviceToHost));
  for (const float z : filled) totals[3] += z * z;

  const float on_host = Paths::normal<float>(/*position=*/1000, /*dimension=*/3);
  bool right = on_host == filled[1000 * 16 + 3];
  for (const double total : totals) {
    std::printf("%.4f\n", total / count);
    right = right && std::abs(total / count - 16) < 0.05;
  }
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "points: %s\n", error.what());
  return 1;
}
