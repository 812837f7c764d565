// Points made inside a kernel: for_each_point and sobol_generator, beside cuRAND's device API and a tuned kernel.
// Every kernel sums the same integer function of the same points, so the sums must agree.
#include <curand.h>
#include <curand_kernel.h>

#include <algorithm>
#include <string>
#include <vector>

#include "harness/gpu.cuh"
#include "narrow.cuh"
#include "wide.cuh"

namespace warptab::bench {
namespace {

constexpr int most_dimensions = 256;
constexpr int looped_dimensions = 251;
/// A run makes about this many coordinates, or fewer where the peer is slow.
constexpr u64 many = u64{1} << 32;
constexpr u64 fewer = u64{1} << 27;

__device__ u32 total;
__device__ u64 seed = 2027;
__device__ unsigned curand_directions32[most_dimensions][32];
__device__ unsigned long long curand_directions64[32][64];
__constant__ __align__(16) u32 tuned_columns[30][most_dimensions];

void upload_peer_tables() {
  curandDirectionVectors32_t* narrow = nullptr;
  curandDirectionVectors64_t* wide = nullptr;
  require(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6) == CURAND_STATUS_SUCCESS &&
              curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6) == CURAND_STATUS_SUCCESS,
          "cuRAND has no direction vectors");
  std::vector<u32> columns(30 * most_dimensions);
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = narrow[i % most_dimensions][i / most_dimensions];
  check(cudaMemcpyToSymbol(curand_directions32, narrow, sizeof curand_directions32));
  check(cudaMemcpyToSymbol(curand_directions64, wide, sizeof curand_directions64));
  check(cudaMemcpyToSymbol(tuned_columns, columns.data(), sizeof tuned_columns));
}

/// One multiply-add for each coordinate.
class CheapConsumer {
 public:
  __device__ void take(int /*dimension*/, u32 word) { point_ = point_ * 33 + word; }
  __device__ void take(int dimension, u64 word) {
    take(dimension, static_cast<u32>(word >> 32) + static_cast<u32>(word));
  }
  __device__ void end_point() {
    sum_ += point_ ^ point_ >> 15;
    point_ = 0;
  }
  __device__ u32 sum() const { return sum_; }

 private:
  u32 point_ = 0;
  u32 sum_ = 0;
};

/// Keeps 96 sums of products, and so as many registers.
class WideConsumer {
 public:
  __device__ void take(int dimension, u32 word) {
    sums_[dimension % 96] += (word >> 16) * previous_;
    previous_ = word | 1;
  }
  __device__ void end_point() { previous_ = 1; }
  __device__ u32 sum() const {
    u32 all = 0;
#pragma unroll
    for (u32 i = 0; i < 96; ++i) all += sums_[i] * (2 * i + 1);
    return all;
  }

 private:
  u32 sums_[96] = {};
  u32 previous_ = 1;
};

__device__ void add_to_total(u32 sum) {
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&total, sum);
}

/// The peers give each thread a run of consecutive points, whose length is a power of two.
__device__ range own_run(u32 points) {
  const u32 length = points / (gridDim.x * blockDim.x);
  return {(blockIdx.x * blockDim.x + threadIdx.x) * length, length};
}

template <int Dimensions, class Word, class Consumer>
__global__ void with_curand(u32 points) {
  const range run = own_run(points);
  std::conditional_t<sizeof(Word) == 4, curandStateSobol32_t, curandStateSobol64_t> states[Dimensions];
  for (int d = 0; d < Dimensions; ++d) {
    if constexpr (sizeof(Word) == 4) {
      curand_init(curand_directions32[d], run.first, &states[d]);
    } else {
      curand_init(curand_directions64[d], run.first, &states[d]);
    }
  }
  Consumer consumer;
  for (u32 i = 0; i < run.count; ++i) {
    for (int d = 0; d < Dimensions; ++d) consumer.take(d, static_cast<Word>(curand(&states[d])));
    consumer.end_point();
  }
  add_to_total(consumer.sum());
}

/// The point in registers, and a Gray step for each coordinate from a row of constant memory that the warp shares.
template <int Dimensions, class Consumer>
__global__ void tuned(u32 points) {
  const range run = own_run(points);
  u32 words[Dimensions] = {};
  u32 column = 0;
  for (auto code = static_cast<u32>(run.first ^ run.first >> 1); code != 0; code >>= 1, ++column) {
    if (code % 2 == 0) continue;
#pragma unroll
    for (int d = 0; d < Dimensions; ++d) words[d] ^= tuned_columns[column][d];
  }
  Consumer consumer;
  for (u32 i = 0; i < static_cast<u32>(run.count); ++i) {
    const u32* row = tuned_columns[__ffs(~i) - 1];
#pragma unroll
    for (int d = 0; d < Dimensions; ++d) {
      consumer.take(d, words[d]);
      words[d] ^= row[d];
    }
    consumer.end_point();
  }
  add_to_total(consumer.sum());
}

template <class Table, class Consumer, class Form = form::automatic>
__global__ void with_for_each_point(u32 points) {
  Consumer consumer;
  for_each_point<Table, Form>(points, [&](auto point) {
    static_for<Table::dimensions()>([&](auto d) { consumer.take(d, point.word(d)); });
    consumer.end_point();
  });
  add_to_total(consumer.sum());
}

/// cuRAND has no such scrambles, so the peer is random access to the same points.
template <scramble Kind, class Form>
__global__ void scrambled(u32 points) {
  CheapConsumer consumer;
  for_each_point<Form>(timed::narrow<11>::scrambled<Kind>(seed), points, [&](auto point) {
    static_for<11>([&](auto d) { consumer.take(d, point.word(d)); });
    consumer.end_point();
  });
  add_to_total(consumer.sum());
}

/// The dimension is a run-time index.
template <scramble Kind, class Form>
__global__ void looped(u32 points) {
  CheapConsumer consumer;
  for_each_point<Form>(timed::narrow<looped_dimensions>::scrambled<Kind>(seed), {12345, points}, [&](auto point) {
#pragma unroll 4
    for (int d = 0; d < looped_dimensions; ++d) consumer.take(d, __float_as_uint(point.normal(d)));
    consumer.end_point();
  });
  add_to_total(consumer.sum());
}

/// One uniform for each point, at an unrelated position and dimension.
template <bool Curand>
__global__ void scattered(u32 points) {
  const range run = own_run(points);
  u32 sum = 0;
  for (auto i = static_cast<u32>(run.first); i < run.first + run.count; ++i) {
    const u32 position = i * 0x9e3779b9u >> 4;
    const u32 dimension = i % most_dimensions;
    if constexpr (Curand) {
      curandStateSobol32_t state;
      curand_init(curand_directions32[dimension], position, &state);
      sum += __float_as_uint(curand_uniform(&state));
    } else {
      sum += __float_as_uint(timed::narrow<most_dimensions>::uniform<float>(position, dimension));
    }
  }
  add_to_total(sum);
}

template <class Table>
__global__ void with_generators(u32 points) {
  const range run = own_run(points);
  sobol_generator<Table> generators[Table::dimensions()];
  static_for<Table::dimensions()>([&](auto d) { generators[d] = sobol_generator<Table>(d, run.first); });
  CheapConsumer consumer;
  for (u32 i = 0; i < run.count; ++i) {
    static_for<Table::dimensions()>([&](auto d) { consumer.take(d, generators[d].word()); });
    consumer.end_point();
  }
  add_to_total(consumer.sum());
}

using Kernel = void (*)(u32 points);

struct Timing {
  double seconds;
  u32 sum;
};

/// Each kernel is timed on its best grid. Only for_each_point can use one that is not a power of two.
Timing best_timing(Kernel kernel, u32 points, bool any_grid) {
  std::vector<std::pair<u32, u32>> grids = {{128, 256}, {256, 256}, {512, 256}, {1024, 256}, {2048, 256}};
  if (any_grid) {
    int resident = 0, processors = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, 128, 0));
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    for (const int blocks : {resident, (resident + 1) / 2}) grids.emplace_back(blocks * processors, 128);
    // What warptab::launch chooses.
    int blocks = 0, threads = 0;
    check(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel));
    grids.emplace_back(blocks, threads);
  }
  Timing best{1e9, 0};
  for (const auto& grid : grids) {
    const auto launch = [&] { kernel<<<grid.first, grid.second>>>(points); };
    u32 sum = 0;
    check(cudaMemcpyToSymbol(total, &sum, sizeof sum));
    launch();
    check(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    require(grid == grids.front() || sum == best.sum, "the sum depends on the grid");
    best = {std::min(best.seconds, gpu_seconds(launch, 3)), sum};
  }
  return best;
}

void add_race(const std::string& name, const std::string& what, int dimensions, const std::string& peer_name,
              Kernel peer, Kernel own, u64 coordinates = many, bool any_grid = true) {
  add(name, what + std::to_string(dimensions) + " dimensions", [=]() -> Row {
    upload_peer_tables();
    u32 points = 1;
    while (u64{points} * dimensions < coordinates) points *= 2;
    const Timing theirs = best_timing(peer, points, false);
    const Timing ours = best_timing(own, points, any_grid);
    require(ours.sum == theirs.sum, "the sum differs from the peer's");
    return {peer_name, theirs.seconds, ours.seconds};
  });
}

constexpr const char* device_api = "cuRAND device API";
constexpr const char* tuned_kernel = "the expert's kernel";

template <int Dimensions>
void add_cheap() {
  const Kernel own = with_for_each_point<timed::narrow<Dimensions>, CheapConsumer>;
  add_race("sobol.fused", "", Dimensions, device_api, with_curand<Dimensions, u32, CheapConsumer>, own);
  add_race(Dimensions <= 64 ? "sobol.fused.few" : "sobol.fused.many", "", Dimensions, tuned_kernel,
           tuned<Dimensions, CheapConsumer>, own);
}

template <scramble Kind>
void add_looped(const std::string& what) {
  add_race("sobol.fused.other", what, looped_dimensions, "form::direct", looped<Kind, form::direct>,
           looped<Kind, form::automatic>, fewer);
}

const Cases cases([] {
  add_cheap<4>();
  add_cheap<16>();
  add_cheap<64>();
  add_cheap<128>();
  add_cheap<256>();

  const std::string other = "sobol.fused.other";
  add_race(other, "", 5, tuned_kernel, tuned<5, CheapConsumer>, with_for_each_point<timed::narrow<5>, CheapConsumer>);
  add_race(other, "", 37, tuned_kernel, tuned<37, CheapConsumer>,
           with_for_each_point<timed::narrow<37>, CheapConsumer>);
  add_race(other, "a consumer of 96 registers, ", 120, tuned_kernel, tuned<120, WideConsumer>,
           with_for_each_point<timed::narrow<120>, WideConsumer>);
  add_race(other, "64 bits, ", 13, device_api, with_curand<13, u64, CheapConsumer>,
           with_for_each_point<timed::wide<13>, CheapConsumer>);
  add_race(other, "a run-time linear scramble, ", 11, "form::direct", scrambled<scramble::lms, form::direct>,
           scrambled<scramble::lms, form::automatic>);
  add_race(other, "a run-time Owen scramble, ", 11, "form::direct", scrambled<scramble::owen, form::direct>,
           scrambled<scramble::owen, form::automatic>);
  add_race(other, "sobol_generator, ", 16, device_api, with_curand<16, u32, CheapConsumer>,
           with_generators<timed::narrow<16>>, many, false);
  add_race(other, "random access, ", most_dimensions, "cuRAND's skip-ahead", scattered<true>, scattered<false>,
           u64{1} << 34, false);
  add_looped<scramble::none>("normals in a loop, from an odd position, ");
  add_looped<scramble::lms>("the same with a linear scramble, ");
});

}  // namespace
}  // namespace warptab::bench
