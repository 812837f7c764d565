#include "cooling.hpp"

void cool(float* temperatures, std::size_t parts, cudaStream_t stream) {
  warptab::for_each<kiln::capacity, kiln::emissivity, kiln::loss>(
      parts, stream, [=] __device__(std::size_t part, auto capacity, auto emissivity, auto loss) {
        temperatures[part] = cooled(capacity, emissivity, loss, part, temperatures[part]);
      });
}

std::vector<float> cooled_on_gpu(std::vector<float> temperatures) {
  const size_t bytes = temperatures.size() * sizeof(float);
  float* on_gpu = nullptr;
  if (cudaMalloc(&on_gpu, bytes) != cudaSuccess) return {};
  cudaMemcpy(on_gpu, temperatures.data(), bytes, cudaMemcpyHostToDevice);
  cool(on_gpu, temperatures.size(), nullptr);
  cudaMemcpy(temperatures.data(), on_gpu, bytes, cudaMemcpyDeviceToHost);
  cudaFree(on_gpu);
  return temperatures;
}
