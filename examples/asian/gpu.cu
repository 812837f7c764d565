// Prices paths on every GPU that this process sees. Points and paths stay in registers.
#include <memory>
#include <stdexcept>
#include <warptab/sobol/split.hpp>

#include "option.hpp"

namespace asian {
namespace {

__global__ void add_payoffs(Bridge bridge, int number, warptab::range points, Units* total) {
  Units sum = 0;
  warptab::for_each_point(replicate(number), points, [&](auto point) {
    sum += payoff(bridge, [&](auto dimension) { return point.normal(dimension); });
  });
  if (sum != 0) atomicAdd(total, sum);
}

void check(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorString(code));
}

}  // namespace

bool add_on_gpus(const Bridge& bridge, warptab::range points, std::vector<Units>& sums) {
  int gpus = 0;
  const cudaError_t found = cudaGetDeviceCount(&gpus);
  if (found == cudaErrorNoDevice || found == cudaErrorInsufficientDriver) return false;
  check(found);

  const int replicates = static_cast<int>(sums.size());
  std::vector<std::shared_ptr<Units>> totals;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    check(cudaSetDevice(gpu));
    Units* total = nullptr;
    check(cudaMalloc(&total, replicates * sizeof(Units)));
    totals.emplace_back(total, cudaFree);
    check(cudaMemsetAsync(total, 0, replicates * sizeof(Units)));
    const warptab::range share = warptab::split(points, gpu, gpus);
    for (int r = 0; r < replicates; ++r) add_payoffs<<<512, 128>>>(bridge, r, share, total + r);
    check(cudaGetLastError());
  }

  std::vector<Units> copy(replicates);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    check(cudaSetDevice(gpu));
    check(cudaMemcpy(copy.data(), totals[gpu].get(), replicates * sizeof(Units), cudaMemcpyDeviceToHost));
    for (int r = 0; r < replicates; ++r) sums[r] += copy[r];
  }
  return true;
}

}  // namespace asian
