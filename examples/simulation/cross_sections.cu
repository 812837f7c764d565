// Looks up neutron cross sections in 32 nuclides that each have their own energy grid, with a family and with the
// usual binary search, and prints both speeds. Without a GPU, or built without CUDA, it does the same on the CPU.
#include <cstdio>

#include "sigma.cuh"
#include "timing.hpp"

namespace {

constexpr int nuclides = 32;
constexpr int collisions = 64;

/// The sum, over a neutron's collisions, of its chance to be absorbed. It hits a random nuclide at a random energy.
template <class Sigma>
WARPTAB_HOST_DEVICE float absorptions(const Sigma& sigma, std::size_t neutron) {
  unsigned state = static_cast<unsigned>(neutron) * 0x9e3779b9U;
  float sum = 0;
  for (int collision = 0; collision < collisions; ++collision) {
    const int nuclide = static_cast<int>(next_uniform(state) * nuclides);
    const float energy = 0.01F * exp2f(23 * next_uniform(state));
    const auto barns = sigma(nuclide, energy);
    sum += barns.absorption / (barns.elastic + barns.absorption);
  }
  return sum;
}

struct WithTable {
  float* results;

  template <class Sigma>
  WARPTAB_HOST_DEVICE void operator()(std::size_t neutron, const Sigma& sigma) const {
    results[neutron] = absorptions(sigma, neutron);
  }
};

struct Row {
  float energy, elastic, absorption;
};

/// The plain code: all nuclides in one array, and a binary search in one of them.
struct PlainSigma {
  const Row* rows;
  const int* first_rows;

  WARPTAB_HOST_DEVICE Row operator()(int nuclide, float energy) const {
    int low = first_rows[nuclide];
    int high = first_rows[nuclide + 1] - 1;
    while (high - low > 1) {
      const int middle = (low + high) / 2;
      (rows[middle].energy <= energy ? low : high) = middle;
    }
    const Row a = rows[low];
    const Row b = rows[high];
    const float t = (energy - a.energy) / (b.energy - a.energy);
    return {energy, a.elastic + t * (b.elastic - a.elastic), a.absorption + t * (b.absorption - a.absorption)};
  }
};

struct WithPlainCode {
  PlainSigma sigma;
  float* results;

  WARPTAB_HOST_DEVICE void operator()(std::size_t neutron) const { results[neutron] = absorptions(sigma, neutron); }
};

}  // namespace

int main() {
  const auto rows = shared_copy<Row>({
#include "rows.inc"
  });
  const auto first_rows = shared_copy<int>({
#include "first_rows.inc"
  });
  const std::size_t neutrons = has_gpu() ? 1 << 22 : 1 << 12;
  const auto plain = shared_copy(std::vector<float>(neutrons));
  const auto table = shared_copy(std::vector<float>(neutrons));
  const double plain_seconds = seconds_of(neutrons, WithPlainCode{{rows.get(), first_rows.get()}, plain.get()});
  const double table_seconds = seconds_of<reactor::sigma>(neutrons, WithTable{table.get()});

  const double billions = 1e-9 * collisions * static_cast<double>(neutrons);
  const double difference = largest_difference(table.get(), plain.get(), neutrons);
  std::printf("On the %s, in G lookups/s: binary search %.3g, table %.3g, which is %.1f times as fast.\n",
              has_gpu() ? "GPU" : "CPU", billions / plain_seconds, billions / table_seconds,
              plain_seconds / table_seconds);
  std::printf("The results differ by at most %.2g of their size.\n", difference);
  return difference < 1e-5 ? 0 : 1;
}
