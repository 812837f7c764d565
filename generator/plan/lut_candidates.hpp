// What stands behind each candidate of a lookup table.
#pragma once

#include "lut/layout.hpp"
#include "plan/candidate.hpp"

namespace warptab::plan {

struct LutPlacement {
  Candidate candidate;
  const lut::Form* form;
  lut::Layout layout;
  lookup::shape shape;
  /// Whether a texture unit interpolates, as `filter = "hardware"` asks.
  bool filtered = false;
};

/// A layout in each storage that can have it, even where candidates() leaves it out as outdone by another.
std::vector<LutPlacement> placements_named(const lut::Table& table, const std::string& layout,
                                           const manifest::LutOptions& options, const manifest::Manifest& manifest);

/// The placement of a candidate that either function gave for the same arguments.
LutPlacement placement_of(const lut::Table& table, const Candidate& candidate, const manifest::LutOptions& options,
                          const manifest::Manifest& manifest);

/// The form whose bits a candidate gives.
const lut::Form& form_of(const lut::Table& table, const Candidate& candidate);

}  // namespace warptab::plan
