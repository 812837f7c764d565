// Draws an old program's points from its own table, on the GPU if there is one, and compares them with its output.
//
//   demo [OLD_POINTS.csv]
#include <cstdio>
#include <exception>
#include <fstream>
#include <stdexcept>
#include <vector>

#include "paths.cuh"

namespace {

using Paths = ported::paths<>;
constexpr int dimensions = Paths::dimensions();

#ifdef __CUDACC__
void check(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorString(code));
}

__global__ void probe() {}

/// Null if the GPU can run this program's kernels. There may be no GPU, or the GPU or its driver may be too old.
const char* why_no_gpu() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return "there is no NVIDIA driver";
  cudaFuncAttributes attributes;
  const cudaError_t code = cudaFuncGetAttributes(&attributes, probe);
  return code == cudaSuccess ? nullptr : cudaGetErrorString(code);
}

void draw_on_gpu(std::vector<double>& values) {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  const std::size_t points = values.size() / dimensions;
  double* buffer = nullptr;
  check(cudaMalloc(&buffer, values.size() * sizeof(double)));
  warptab::fill(Paths{}, buffer, points, nullptr, warptab::point_major());
  check(cudaMemcpy(values.data(), buffer, values.size() * sizeof(double), cudaMemcpyDeviceToHost));
  check(cudaFree(buffer));
  std::printf("Ran on the GPU: %s.\n", device.name);
}
#else
const char* why_no_gpu() { return "this build has no CUDA"; }
void draw_on_gpu(std::vector<double>&) {}
#endif

void draw_on_cpu(std::vector<double>& values) {
  warptab::for_each_point<Paths>(values.size() / dimensions, [&](auto point) {
    for (int d = 0; d < dimensions; ++d) values[point.position() * dimensions + d] = point.template uniform<double>(d);
  });
  std::printf("Ran on the CPU, since no GPU can be used: %s.\n", why_no_gpu());
}

std::vector<double> read_old_points(const char* path) {
  std::ifstream file(path);
  std::vector<double> values;
  for (double value = 0; file >> value; file.ignore()) values.push_back(value);
  if (values.size() < 4 * dimensions) throw std::runtime_error("cannot read the old program's points");
  return values;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<double> old_values = read_old_points(argc > 1 ? argv[1] : OLD_POINTS);
  std::vector<double> values(old_values.size());
  if (why_no_gpu() == nullptr) {
    draw_on_gpu(values);
  } else {
    draw_on_cpu(values);
  }

  for (int i = 0; i < 4 * dimensions; ++i) std::printf("%8.4f%s", values[i], (i + 1) % dimensions == 0 ? "\n" : "");
  if (values != old_values) throw std::runtime_error("the points differ from the old program's");
  std::printf("All %zu points equal the old program's, bit for bit.\n", values.size() / dimensions);
} catch (const std::exception& error) {
  std::fprintf(stderr, "demo: %s\n", error.what());
  return 1;
}
