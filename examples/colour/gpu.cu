// The code does not say where the table is stored: for_each chooses that for the GPU.
#include <memory>
#include <stdexcept>
#include <warptab/for_each.hpp>

#include "grade.hpp"

namespace colour {
namespace {

void grade_all(Pixel* pixels, std::size_t count, cudaStream_t stream) {
  warptab::for_each<look>(count, stream,
                          [=] __device__(std::size_t i, auto table) { pixels[i] = grade(table, pixels[i]); });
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
  grade_all(on_gpu, pixels.size(), nullptr);
  check(cudaMemcpy(pixels.data(), on_gpu, bytes, cudaMemcpyDeviceToHost));
  return true;
}

}  // namespace colour
