// What stands behind each candidate of a lookup table.
#pragma once

#include "lut/layout.hpp"
#include "plan/candidate.hpp"

namespace warptab::plan {

struct LutPlacement {
  Candidate candidate;
  const lut::Form* form;
  lookup::shape shape;
  /// Whether a texture unit interpolates, as `filter = "hardware"` asks.
  bool filtered = false;
};

/// The placement of a candidate that candidates() gave for the same arguments.
LutPlacement placement_of(const lut::Table& table, const Candidate& candidate, const manifest::Settings& settings,
                          const manifest::Manifest& manifest);

/// The form whose bits a candidate gives.
const lut::Form& form_of(const lut::Table& table, const Candidate& candidate);

}  // namespace warptab::plan
