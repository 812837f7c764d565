// The kernel does not say where the table is stored: the manifest and the planner do.
#include <memory>
#include <stdexcept>
#include <warptab/launch.cuh>

#include "grade.hpp"

namespace colour {
namespace {

__global__ void grade_all(warptab::tables<look> tables, Pixel* pixels, std::size_t count) {
  const auto [staged] = tables.stage();
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += threads) {
    pixels[i] = grade(staged, pixels[i]);
  }
}

void check(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorString(code));
}

}  // namespace

bool grade_on_gpu(std::vector<Pixel>& pixels) {
  const std::size_t bytes = pixels.size() * sizeof(Pixel);
  Pixel* on_gpu = nullptr;
  const cudaError_t allocated = cudaMalloc(&on_gpu, bytes);
  if (allocated == cudaErrorNoDevice || allocated == cudaErrorInsufficientDriver) return false;
  check(allocated);
  const std::shared_ptr<Pixel> owner(on_gpu, cudaFree);

  check(cudaMemcpy(on_gpu, pixels.data(), bytes, cudaMemcpyHostToDevice));
  warptab::launch(grade_all, {}, on_gpu, pixels.size());
  check(cudaMemcpy(pixels.data(), on_gpu, bytes, cudaMemcpyDeviceToHost));
  return true;
}

}  // namespace colour
