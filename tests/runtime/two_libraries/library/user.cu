// A shared library that starts work on the GPU in each of warptab's ways.
#include <warptab/launch.cuh>
#include <warptab/lut/evaluate.cuh>
#include <warptab/sobol/integrate.hpp>

#include "large.cuh"
#include "line.cuh"
#include "uploaded.cuh"

namespace {

__global__ void read_tables(warptab::tables<twice::large<>, twice::line> tables, float* numbers) {
  const auto [large, line] = tables.stage();
  numbers[0] = line(large.uniform<float>(1, 8));
}

struct FirstCoordinate {
  template <class Point>
  __device__ float operator()(const Point& point) const {
    return point.uniform(0);
  }
};

}  // namespace

/// Writes three numbers to the device, and returns a fourth.
double USER(float* numbers) {
  warptab::launch(read_tables, {1, 1}, numbers);
  cudaMemcpyToSymbol(twice::uploaded_directions, twice::uploaded<>::view().directions, 2 * 32 * sizeof(unsigned));
  warptab::fill(twice::uploaded<>{}, numbers + 1, {2, 1});
  warptab::evaluate(twice::line{}, numbers + 2, numbers + 2, 1);
  return warptab::integrate<twice::large<2>>(1024, 2, 0, FirstCoordinate{}).mean;
}
