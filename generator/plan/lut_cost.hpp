// Estimates the time of a lookup. The constants were fitted to runs on an H100.
#pragma once

#include "lut/table.hpp"
#include "manifest/lut_options.hpp"
#include "plan/candidate.hpp"

namespace warptab::plan {

struct Surroundings {
  Access access = Access::random;
  /// How many tables of about this size compete for the caches.
  double tables = 1;
  int warp_size = 32;
};

/// Cycles of a multiprocessor for one lookup by each lane of a warp.
double lookup_cost(const lut::Form& form, const lookup::shape& shape, Storage storage, const Surroundings& around);

}  // namespace warptab::plan
