// The GPU that trials run on. It is reached at run time, so that warptab itself needs no CUDA.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "plan/tune/timing.hpp"

namespace warptab::plan {

struct Gpu {
  std::string name;
  /// 90 for sm_90.
  int architecture;
};

/// The first visible device.
std::optional<Gpu> find_gpu();

/// Loads a compiled trial for the rest of the process. `queries` must outlive the runner.
Runner load_trial(const std::filesystem::path& library, std::span<const double> queries);

}  // namespace warptab::plan
