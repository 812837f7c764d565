#include "cooling.hpp"

__global__ void cool(warptab::tables<kiln::capacity, kiln::emissivity, kiln::loss> tables, float* temperatures,
                     int parts) {
  const auto [capacity, emissivity, loss] = tables.stage();
  for (int part = blockIdx.x * blockDim.x + threadIdx.x; part < parts; part += gridDim.x * blockDim.x) {
    temperatures[part] = cooled(capacity, emissivity, loss, part, temperatures[part]);
  }
}

std::vector<float> cooled_on_gpu(std::vector<float> temperatures) {
  const size_t bytes = temperatures.size() * sizeof(float);
  float* on_gpu = nullptr;
  if (cudaMalloc(&on_gpu, bytes) != cudaSuccess) return {};
  cudaMemcpy(on_gpu, temperatures.data(), bytes, cudaMemcpyHostToDevice);
  warptab::launch(cool, {}, on_gpu, static_cast<int>(temperatures.size()));
  cudaMemcpy(temperatures.data(), on_gpu, bytes, cudaMemcpyDeviceToHost);
  cudaFree(on_gpu);
  return temperatures;
}
