#include "even_constant.cuh"
#include "even_copies.cuh"
#include "second_file.cuh"
#include "support/gpu.cuh"
#include "uploaded.cuh"

namespace warptab::testing {
namespace {

__global__ void call_directly(float x, float* y) {
  y[0] = lookups::even_constant{}(x);
  y[1] = lookups::even_copies{}(x);
  y[2] = lookups::uploaded{}(x);
}

}  // namespace

std::vector<float> direct_calls_in_second_file(float x) {
  const DeviceArray<float> y(3);
  call_directly<<<1, 1>>>(x, y.data());
  return y.read();
}

}  // namespace warptab::testing
