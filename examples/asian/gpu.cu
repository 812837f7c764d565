#include "option.hpp"

bool asian::add_on_gpu(int rank, warptab::range points, warptab::replicate_sums<>& sums) {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || cudaSetDevice(rank % gpus) != cudaSuccess) return false;
  sums += warptab::integrate_part<Paths>(points, replicates, seed, Payoff{});
  return true;
}
