// One lookup table as `generate` would store it.
#pragma once

#include "plan/candidate.hpp"

namespace warptab::plan {

/// The estimated choice, within the budgets of the table's manifest if it has one.
Candidate planned_storage(const lut::Table& table, const manifest::LutOptions& options, Inputs& inputs);

}  // namespace warptab::plan
