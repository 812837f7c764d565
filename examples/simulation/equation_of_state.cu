// Heats cells of gas, using an equation of state on log axes with its gradient and its inverse. It does that with two
// tables and with plain code, and prints both speeds. Without a GPU, or built without CUDA, it runs on the CPU.
#include <cstdio>

#include "energy.cuh"
#include "temperature.cuh"
#include "timing.hpp"

namespace {

constexpr int steps = 16;

struct Cell {
  float density, temperature;
};

WARPTAB_HOST_DEVICE Cell initial_state(std::size_t cell) {
  unsigned state = static_cast<unsigned>(cell) * 0x9e3779b9U;
  const float density = 2e-6F * exp2f(18 * next_uniform(state));
  return {density, 2000 * exp2f(7 * next_uniform(state))};
}

/// Each step adds 2% to the energy, and finds the new temperature. The first step also gives the heat capacity.
struct WithTables {
  float* temperatures;
  float* capacities;

  template <class Energy, class Temperature>
  WARPTAB_HOST_DEVICE void operator()(std::size_t cell, const Energy& energy, const Temperature& temperature) const {
    auto [rho, kelvin] = initial_state(cell);
    for (int step = 0; step < steps; ++step) {
      const auto [e, gradient] = energy.with_gradient(rho, kelvin);
      if (step == 0) capacities[cell] = gradient[1];
      kelvin = temperature(rho, 1.02F * e);
    }
    temperatures[cell] = kelvin;
  }
};

/// The plain code keeps the energies' logarithms, computes its cells, and inverts by a binary search along one row.
struct WithPlainCode {
  static constexpr int columns = 97;
  static constexpr float rows_an_octave = 8 * 0.30103F;
  static constexpr float columns_an_octave = 32 * 0.30103F;

  const float* log_energies;
  float* temperatures;
  float* capacities;

  WARPTAB_HOST_DEVICE float log_energy(float row, int column) const {
    const int below = static_cast<int>(row);
    const float* corner = log_energies + below * columns + column;
    return corner[0] + (row - static_cast<float>(below)) * (corner[columns] - corner[0]);
  }

  WARPTAB_HOST_DEVICE float temperature(float row, float energy) const {
    const float wanted = log2f(energy);
    int low = 0;
    int high = columns - 1;
    while (high - low > 1) {
      const int middle = (low + high) / 2;
      (log_energy(row, middle) <= wanted ? low : high) = middle;
    }
    const float t = (wanted - log_energy(row, low)) / (log_energy(row, high) - log_energy(row, low));
    return 1000 * exp2f((static_cast<float>(low) + t) / columns_an_octave);
  }

  WARPTAB_HOST_DEVICE void operator()(std::size_t cell) const {
    auto [rho, kelvin] = initial_state(cell);
    const float row = log2f(rho * 1e6F) * rows_an_octave;
    for (int step = 0; step < steps; ++step) {
      const float column = log2f(kelvin / 1000) * columns_an_octave;
      const int left = static_cast<int>(column);
      const float rise = log_energy(row, left + 1) - log_energy(row, left);
      const float e = exp2f(log_energy(row, left) + (column - static_cast<float>(left)) * rise);
      if (step == 0) capacities[cell] = e / kelvin * rise * columns_an_octave;
      kelvin = temperature(row, 1.02F * e);
    }
    temperatures[cell] = kelvin;
  }
};

double mean(const float* values, std::size_t count) {
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += values[i];
  return sum / static_cast<double>(count);
}

}  // namespace

int main() {
  const auto log_energies = shared_copy<float>({
#include "log_energies.inc"
  });
  const std::size_t cells = has_gpu() ? 1 << 22 : 1 << 13;
  // Each holds the cells' temperatures, and then their heat capacities.
  const auto plain = shared_copy(std::vector<float>(2 * cells));
  const auto table = shared_copy(std::vector<float>(2 * cells));
  const double plain_seconds = seconds_of(cells, WithPlainCode{log_energies.get(), &plain[0], &plain[cells]});
  const double table_seconds = seconds_of<gas::energy, gas::temperature>(cells, WithTables{&table[0], &table[cells]});

  const double billions = 1e-9 * steps * static_cast<double>(cells);
  std::printf("On the %s, in G steps/s: plain code %.3g, tables %.3g, which is %.1f times as fast.\n",
              has_gpu() ? "GPU" : "CPU", billions / plain_seconds, billions / table_seconds,
              plain_seconds / table_seconds);
  // The slope jumps at a knot, so a cell that starts on one may get either side's. That leaves the mean alone.
  const double difference = largest_difference(table.get(), plain.get(), cells);
  const double capacity_ratio = mean(&table[cells], cells) / mean(&plain[cells], cells);
  std::printf("The temperatures differ by at most %.2g of their size, and the mean heat capacity by %.2g.\n",
              difference, std::abs(capacity_ratio - 1));
  return difference < 1e-3 && std::abs(capacity_ratio - 1) < 1e-3 ? 0 : 1;
}
