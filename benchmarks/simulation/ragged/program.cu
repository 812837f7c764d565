// Times the macroscopic cross sections of particles: each reads 16 nuclides at its energy. The peers are the three
// usual searches of neutron transport codes. It prints the fastest peer's time, warptab's time and that peer's name.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>
#include <warptab/for_each.hpp>

#include "nuclides.cuh"

namespace {

constexpr int nuclide_count = timed::nuclides::members;
constexpr int reactions = 5;
constexpr int hash_bins = 10000;
constexpr unsigned particles = 1 << 22;

void check(cudaError_t code) {
  if (code == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(code));
  std::exit(1);
}

template <class T>
T* on_gpu(std::size_t count, const T* values = nullptr) {
  T* data = nullptr;
  check(cudaMalloc(&data, count * sizeof(T)));
  if (values != nullptr) check(cudaMemcpy(data, values, count * sizeof(T), cudaMemcpyHostToDevice));
  return data;
}

struct alignas(16) Point {
  double energy;
  double sections[reactions];

  __device__ double operator[](int reaction) const { return sections[reaction]; }
};

/// All nuclides' points, one nuclide after another.
struct Library {
  const Point* __restrict__ points;
  const int* __restrict__ starts;

  /// The last point from `low` to `high` that is not above the energy, or else `low`.
  __device__ int search(double energy, int low, int high) const {
    while (low < high) {
      const int middle = (low + high + 1) / 2;
      if (points[middle].energy <= energy) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  __device__ int cell_of(int nuclide, double energy) const {
    return search(energy, starts[nuclide], starts[nuclide + 1] - 2);
  }

  __device__ Point blend(int cell, double energy) const {
    Point low = points[cell];
    const Point high = points[cell + 1];
    const double t =
        energy == energy ? fmin(fmax((energy - low.energy) / (high.energy - low.energy), 0.0), 1.0) : energy;
    for (int k = 0; k < reactions; ++k) low.sections[k] = fma(t, high.sections[k] - low.sections[k], low.sections[k]);
    return low;
  }
};

/// `at_energy(energy)` gives a function from a nuclide to its cross sections.
template <class AtEnergy>
__device__ __forceinline__ double macroscopic(unsigned particle, AtEnergy at_energy) {
  unsigned long long random = (particle + 1) * 0x9e3779b97f4a7c15;
  random = (random ^ random >> 31) * 0xd6e8feb86659fd93;
  const auto sections_of = at_energy((random >> 11) * 0x1p-53);
  double sums[reactions] = {};
  for (int i = 0; i < 16; ++i) {
    random = random * 6364136223846793005 + 1442695040888963407;
    const auto sections = sections_of(__umulhi(random >> 32, nuclide_count));
    for (int k = 0; k < reactions; ++k) sums[k] = fma(sections[k], 1.0 + i, sums[k]);
  }
  return sums[0] + sums[1] + sums[2] + sums[3] + sums[4];
}

/// For each of some energies, the cell of every nuclide.
__global__ void index_kernel(Library library, const double* energies, int* cells) {
  const std::size_t row = blockIdx.x;
  for (int nuclide = threadIdx.x; nuclide < nuclide_count; nuclide += blockDim.x) {
    cells[row * nuclide_count + nuclide] = library.cell_of(nuclide, energies[row]);
  }
}

enum class Search { binary, hash, unionized };

struct Index {
  const double* __restrict__ energies;
  const int* __restrict__ cells;
  int rows;
};

Index index_over(const Library& library, const std::vector<double>& energies) {
  const double* uploaded = on_gpu(energies.size(), energies.data());
  int* cells = on_gpu<int>(energies.size() * nuclide_count);
  index_kernel<<<energies.size(), 128>>>(library, uploaded, cells);
  return {uploaded, cells, static_cast<int>(energies.size())};
}

template <Search How>
__global__ void peer_kernel(Library library, Index index, double* sums) {
  const unsigned particle = blockIdx.x * blockDim.x + threadIdx.x;
  sums[particle] = macroscopic(particle, [&](double energy) {
    int row = How == Search::hash ? min(max(static_cast<int>(energy * hash_bins), 0), hash_bins - 1) : 0;
    for (int left = index.rows; How == Search::unionized && left > 1; left -= left / 2) {
      row += index.energies[row + left / 2] <= energy ? left / 2 : 0;
    }
    const int* cells = index.cells + static_cast<std::size_t>(row) * nuclide_count;
    return [=](int nuclide) {
      if (How == Search::binary) return library.blend(library.cell_of(nuclide, energy), energy);
      if (How == Search::unionized) return library.blend(cells[nuclide], energy);
      return library.blend(library.search(energy, cells[nuclide], cells[nuclide_count + nuclide]), energy);
    };
  });
}

struct ByTable {
  double* sums;

  __device__ void operator()(std::size_t particle, const warptab::staged<timed::nuclides>& nuclides) const {
    sums[particle] = macroscopic(particle, [&](double energy) {
      return [&nuclides, energy](int nuclide) { return nuclides(nuclide, energy); };
    });
  }
};

/// The median time. The first run's sums are those that the others must give.
template <class Start>
double checked_seconds(double* sums, Start start) {
  static std::vector<double> expected;
  std::vector<double> found(particles);
  check(cudaMemset(sums, 0xff, particles * sizeof(double)));
  start();
  check(cudaMemcpy(found.data(), sums, particles * sizeof(double), cudaMemcpyDeviceToHost));
  if (expected.empty()) expected = found;
  if (!std::equal(found.begin(), found.end(), expected.begin(),
                  [](double a, double b) { return std::abs(a / b - 1) < 1e-13; })) {
    std::fprintf(stderr, "the cross sections differ\n");
    std::exit(1);
  }
  cudaEvent_t begin, end;
  check(cudaEventCreate(&begin));
  check(cudaEventCreate(&end));
  float milliseconds[5];
  for (float& time : milliseconds) {
    check(cudaEventRecord(begin));
    start();
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    check(cudaEventElapsedTime(&time, begin, end));
  }
  std::sort(milliseconds, milliseconds + 5);
  return 1e-3 * milliseconds[2];
}

}  // namespace

int main() {
  std::vector<Point> points;
  std::vector<int> starts = {0};
  std::vector<double> all_energies;
  for (int nuclide = 0; nuclide < nuclide_count; ++nuclide) {
    std::ifstream file(std::to_string(nuclide) + ".npy", std::ios::binary);
    file.ignore(128);
    for (Point point; file.read(reinterpret_cast<char*>(&point), sizeof point);) {
      points.push_back(point);
      all_energies.push_back(point.energy);
    }
    starts.push_back(points.size());
  }
  std::sort(all_energies.begin(), all_energies.end());
  std::vector<double> bin_edges;
  for (int bin = 0; bin <= hash_bins; ++bin) bin_edges.push_back(1.0 * bin / hash_bins);
  const Library library{on_gpu(points.size(), points.data()), on_gpu(starts.size(), starts.data())};
  double* const sums = on_gpu<double>(particles);

  double best = HUGE_VAL;
  const char* best_name = "";
  const auto try_peer = [&](const char* name, auto kernel, Index index) {
    for (const unsigned block : {128, 512}) {
      const double seconds = checked_seconds(sums, [&] { kernel<<<particles / block, block>>>(library, index, sums); });
      std::fprintf(stderr, "  %s in blocks of %u: %.2f ms\n", name, block, 1e3 * seconds);
      if (seconds < best) best_name = name;
      best = std::min(best, seconds);
    }
  };
  try_peer("a binary search", peer_kernel<Search::binary>, {});
  try_peer("a hash grid", peer_kernel<Search::hash>, index_over(library, bin_edges));
  try_peer("a unionized grid", peer_kernel<Search::unionized>, index_over(library, all_energies));
  const double ours =
      checked_seconds(sums, [&] { warptab::for_each<timed::nuclides>(particles, nullptr, ByTable{sums}); });
  std::printf("%g %g %s\n", best, ours, best_name);
}
