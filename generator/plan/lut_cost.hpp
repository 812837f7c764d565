// Estimates the time of a lookup. The constants were fitted to runs on an H100.
#pragma once

#include "lut/table.hpp"
#include "plan/lut_placement.hpp"

namespace warptab::plan {

struct Surroundings {
  Access access = Access::random;
  /// What the L1 cache can keep, and how many tables of about this size compete for it.
  double cache_bytes = 0;
  double tables = 1;
  int warp_size = 32;
};

/// Cycles of a multiprocessor for one lookup by each lane of a warp.
double lookup_cost(const lut::Form& form, const LutPlacement& placement, const Surroundings& around);

}  // namespace warptab::plan
