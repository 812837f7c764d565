// Parts of eight materials cool down. The CPU and the GPU run this same code on the same ten tables.
#pragma once

#include <vector>

#include "capacity.cuh"
#include "emissivity.cuh"
#include "loss.cuh"

/// The temperature after a minute. The arithmetic of warptab::exact gives the same bits everywhere, as lookups do.
WARPTAB_HOST_DEVICE float cooled(const warptab::staged<kiln::capacity>& capacity,
                                 const warptab::staged<kiln::emissivity>& emissivity,
                                 const warptab::staged<kiln::loss>& loss, std::size_t part, float temperature) {
  namespace exact = warptab::exact;
  for (int second = 0; second < 60; ++second) {
    const auto [radiation, convection] = loss(temperature).values;
    const float flow = exact::fma(emissivity(temperature), radiation, convection);
    temperature = exact::fma(-0.1F, exact::div(flow, capacity(part % 8, temperature)), temperature);
  }
  return temperature;
}

/// Gives nothing where there is no GPU.
std::vector<float> cooled_on_gpu(std::vector<float> temperatures);
