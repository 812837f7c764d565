// One lookup table as `generate` would store it.
#pragma once

#include <memory>

#include "plan/candidate.hpp"

namespace warptab::plan {

struct PlannedLut {
  std::shared_ptr<const lut::Table> table;
  Candidate chosen;
};

/// A table with a tolerance has several fits, and the budgets choose among them. To give the header's bits, such a
/// table is planned with the rest of its manifest, if it has one, and with the lock file.
PlannedLut plan_lut(const manifest::LutOptions& options, Inputs& inputs);

}  // namespace warptab::plan
