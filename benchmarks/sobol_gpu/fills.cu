// Buffer fills, beside cuRAND's host API and a memset of the same bytes.
#include <chrono>
#include <cmath>
#include <string>
#include <vector>

#include "harness/curand.cuh"
#include "imitating.cuh"
#include "narrow.cuh"
#include "wide.cuh"

namespace warptab::bench {
namespace {

using Narrow = timed::narrow<>;
using Wide = timed::wide<>;
using Word64 = unsigned long long;

constexpr u64 gibibyte = 1 << 30;
constexpr const char* host_api = "cuRAND host API";

class Curand {
 public:
  Curand(curandRngType_t kind, u32 dimensions, u64 first = 0) {
    check_curand(curandCreateGenerator(&generator_, kind));
    check_curand(curandSetQuasiRandomGeneratorDimensions(generator_, dimensions));
    if (first != 0) check_curand(curandSetGeneratorOffset(generator_, first));
  }
  ~Curand() { curandDestroyGenerator(generator_); }
  Curand(const Curand&) = delete;
  Curand& operator=(const Curand&) = delete;

  void draw(u32* to, u64 size, bool) const { check_curand(curandGenerate(generator_, to, size)); }
  void draw(Word64* to, u64 size, bool) const { check_curand(curandGenerateLongLong(generator_, to, size)); }
  void draw(float* to, u64 size, bool normal) const {
    check_curand(normal ? curandGenerateNormal(generator_, to, size, 0, 1)
                        : curandGenerateUniform(generator_, to, size));
  }
  void draw(double* to, u64 size, bool normal) const {
    check_curand(normal ? curandGenerateNormalDouble(generator_, to, size, 0, 1)
                        : curandGenerateUniformDouble(generator_, to, size));
  }

 private:
  curandGenerator_t generator_ = nullptr;
};

template <class T>
__global__ void find_difference(const T* a, const T* b, u64 size, double tolerance, int* found) {
  for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
    if (a[i] != b[i] && !(tolerance > 0 && fabs(static_cast<double>(a[i] - b[i])) <= tolerance)) *found = 1;
  }
}

template <class T>
void require_same(const T* ours, const T* theirs, u64 size, double tolerance) {
  const auto flag = device_array<int>(1);
  find_difference<<<2048, 256>>>(ours, theirs, size, tolerance, flag.get());
  int found = 0;
  check(cudaMemcpy(&found, flag.get(), sizeof found, cudaMemcpyDeviceToHost));
  require(found != 1, "the buffer differs from cuRAND's");
}

/// cuRAND's scrambled words are others, so a sample of these is checked against the host.
template <class Table, class T>
void require_as_host(const Table& table, const T* ours, u32 dimensions, u64 count, bool by_point) {
  for (u64 i = 0; i < count; i += count / 37) {
    T word = 0;
    const u64 place = by_point ? i * dimensions + i % dimensions : i % dimensions * count + i;
    check(cudaMemcpy(&word, ours + place, sizeof word, cudaMemcpyDeviceToHost));
    require(word == table.word(i, i % dimensions), "the buffer differs from the host's words");
  }
}

/// Tiles of about 2048 elements, which are narrow for few dimensions, so that no thread idles.
template <int Height, class T>
__global__ void transpose(const T* from, T* to, u64 points, u32 dimensions) {
  constexpr int width = 2048 / Height / 32 * 32;
  __shared__ T tile[Height][width + 1];
  const u32 across = (dimensions + Height - 1) / Height;
  const u64 point = u64{blockIdx.x / across} * width;
  const u32 dimension = blockIdx.x % across * Height;
#pragma unroll
  for (u32 pass = 0; pass < 8; ++pass) {
    const u32 i = pass * 256 + threadIdx.x, d = i / width, p = i % width;
    if (d < Height && dimension + d < dimensions && point + p < points)
      tile[d][p] = from[(dimension + d) * points + point + p];
  }
  __syncthreads();
#pragma unroll
  for (u32 pass = 0; pass < 8; ++pass) {
    const u32 i = pass * 256 + threadIdx.x, d = i % Height, p = i / Height;
    if (p < width && dimension + d < dimensions && point + p < points)
      to[(point + p) * dimensions + dimension + d] = tile[d][p];
  }
}

template <int Height, class T>
void launch_transpose(const T* from, T* to, u64 points, u32 dimensions) {
  const u64 tiles = ((points - 1) / (2048 / Height / 32 * 32) + 1) * ((dimensions - 1) / Height + 1);
  transpose<Height><<<tiles, 256>>>(from, to, points, dimensions);
}

struct Job {
  u32 dimensions;
  range points;
  bool by_point = false;
  /// Elements by which the buffers are out of line.
  u32 skew = 0;
  /// How far a number may be from cuRAND's, where the method is another.
  double tolerance = 0;
};

/// At least 1 GiB, in a whole number of thousands of points.
template <class T>
u64 large_count(u32 dimensions) {
  return (gibibyte / sizeof(T) / dimensions + 1023) / 1024 * 1024;
}

template <class T, bool Normal = false, class Table>
Row time_fill(const Table& table, const Job& job) {
  const u64 size = job.points.count * job.dimensions;
  const auto our_memory = device_array<T>(size + job.skew);
  const auto their_memory = device_array<T>(size + job.skew);
  const auto transposed = device_array<T>(job.by_point ? size : 1);
  T* const ours = our_memory.get() + job.skew;
  T* const theirs = their_memory.get() + job.skew;

  const bool scrambled = table.randomisation().kind != scramble::none;
  const Curand curand(table.rules().bits == 64 ? CURAND_RNG_QUASI_SOBOL64
                      : scrambled              ? CURAND_RNG_QUASI_SCRAMBLED_SOBOL32
                                               : CURAND_RNG_QUASI_SOBOL32,
                      job.dimensions, job.points.first);
  const auto peer = [&] {
    curand.draw(theirs, size, Normal);
    if (!job.by_point) return;
    (job.dimensions == 3 ? launch_transpose<3, T> : launch_transpose<32, T>)(theirs, transposed.get(), job.points.count,
                                                                             job.dimensions);
  };
  const buffer_layout layout = (job.by_point ? point_major() : dimension_major()).leading(job.dimensions);
  const auto own = [&] {
    if constexpr (Normal) {
      fill_normal(table, ours, job.points, nullptr, layout);
    } else {
      fill(table, ours, job.points, nullptr, layout);
    }
  };

  peer();
  own();
  if constexpr (std::is_same_v<Table, decltype(Narrow::scrambled(scramble::none, 0))>) {
    require_as_host(table, ours, job.dimensions, job.points.count, job.by_point);
  } else {
    require_same(ours, job.by_point ? transposed.get() : theirs, size, job.tolerance);
  }
  const bool large = size * sizeof(T) >= gibibyte;
  const auto time_each = [&, runs = large ? 9 : 101] {
    return std::array{gpu_seconds(peer, runs), gpu_seconds(own, runs),
                      memset_seconds(our_memory.get(), size * sizeof(T))};
  };
  const auto [peer_seconds, seconds, floor] = large ? medians_of_turns<3>(time_each) : medians_of_turns<41>(time_each);
  return {job.by_point ? "cuRAND host API, then a tiled transpose" : host_api, peer_seconds, seconds, floor};
}

template <class T, bool Normal = false, class Table>
void add_fill(const std::string& name, const std::string& what, const Table& table, const Job& job) {
  add(name, what + ", " + std::to_string(job.dimensions) + " x " + std::to_string(job.points.count),
      [=] { return time_fill<T, Normal>(table, job); });
}

Row time_first_batch() {
  constexpr u64 count = 1024;
  const auto ours = device_array<u32>(32 * count);
  const auto theirs = device_array<u32>(32 * count);
  const auto peer = [&] {
    const auto begin = std::chrono::steady_clock::now();
    const Curand curand(CURAND_RNG_QUASI_SOBOL32, 32);
    curand.draw(theirs.get(), 32 * count, false);
    check(cudaDeviceSynchronize());
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
  };
  const auto own = [&] {
    fill(timed::narrow<32>{}, ours.get(), count);
    check(cudaDeviceSynchronize());
  };
  peer();
  own();
  require_same(ours.get(), theirs.get(), 32 * count, 0);
  return {host_api, median(peer, 21), wall_seconds(own, 21)};
}

// cuRAND's float normal is the less accurate of the two.
constexpr double float_tolerance = 1e-5;
constexpr double double_tolerance = 1e-13;

template <class T, class Table>
void add_ragged(const std::string& bits, const Table& table) {
  const u64 count = large_count<T>(32);
  add_fill<T>("sobol.fill.ragged", bits + ", odd count", table, {32, count + 1});
  add_fill<T>("sobol.fill.ragged", bits + ", odd offset", table, {32, {12345, count}});
  add_fill<T>("sobol.fill.ragged", bits + ", unaligned buffer", table, {32, count, false, 1});
}

void add_targets() {
  for (const u32 dimensions : {1, 3, 32, 1000, 20000}) {
    const u64 count = large_count<u32>(dimensions);
    add_fill<u32>("sobol.fill.large", "words", Narrow{}, {dimensions, count});
    add_fill<float>("sobol.fill.large", "uniforms", Narrow{}, {dimensions, count});
    add_fill<float, true>("sobol.fill.large", "float normals", Narrow{},
                          {dimensions, count, false, 0, float_tolerance});
  }
  add_fill<u32>("sobol.fill.batch", "words", timed::narrow<32>{}, {32, 65536});
  add_fill<float>("sobol.fill.batch", "uniforms", timed::narrow<32>{}, {32, 65536});
  add("sobol.fill.first", "32 x 1024", time_first_batch);
  add_ragged<u32>("32 bits", Narrow{});
  add_ragged<Word64>("64 bits", Wide{});
  for (const u32 dimensions : {3, 32, 101, 1000}) {
    add_fill<u32>("sobol.fill.points", "words", Narrow{}, {dimensions, large_count<u32>(dimensions), true});
  }
  for (const u32 dimensions : {3, 32, 20000}) {
    add_fill<double, true>("sobol.fill.normal-double", "double normals", Narrow{},
                           {dimensions, large_count<double>(dimensions), false, 0, double_tolerance});
  }
}

void add_other_shapes() {
  const std::string name = "sobol.fill.other";
  const u64 count = large_count<u32>(29);
  add_fill<double>(name, "double uniforms", Narrow{}, {29, count / 2});
  add_fill<float, true>(name, "cuRAND's float normals", timed::imitating<>{}, {29, count});
  add_fill<u32>(name, "shifted words", Narrow::scrambled(scramble::shift, 1), {29, count});
  add_fill<u32>(name, "linearly scrambled words", Narrow::scrambled(scramble::lms, 1), {29, count});
  add_fill<u32>(name, "Owen-scrambled words", Narrow::scrambled(scramble::owen, 1), {29, count});
  add_fill<u32>(name, "short rows", Narrow{}, {20000, 1000});
  add_fill<float, true>(name, "a batch of float normals", Narrow{}, {32, 65536, false, 0, float_tolerance});
  add_fill<float, true>(name, "point-major float normals", Narrow{}, {29, {777, count + 1}, true, 0, float_tolerance});
  add_fill<u32>(name, "point-major linearly scrambled words", Narrow::scrambled(scramble::lms, 1), {29, count, true});
  add_fill<u32>(name, "point-major Owen-scrambled words", Narrow::scrambled(scramble::owen, 1), {29, count, true});
  add_fill<double, true>(name, "32 MB of double normals", Narrow{}, {32, 1 << 17, false, 0, double_tolerance});
  add_fill<Word64>(name, "point-major 64-bit words", Wide{}, {29, count / 2, true});
  add_fill<u32>(name, "point-major words", Narrow{}, {20000, large_count<u32>(20000), true});
}

const Cases targets(add_targets);
const Cases other_shapes(add_other_shapes);

}  // namespace
}  // namespace warptab::bench
