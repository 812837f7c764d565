// A manifest with its tables loaded: all that planning and emitting need.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "plan/planner.hpp"

namespace warptab::lut {
class Distribution;
}

namespace warptab::plan {

struct LoadedTable {
  std::variant<std::shared_ptr<const sobol::Table>, std::shared_ptr<const lut::Table>,
               std::shared_ptr<const lut::Distribution>>
      data;
  /// What was inferred, for the user.
  std::vector<std::string> notes;
  /// Changes with the table's keys, its files and the manifest's budgets.
  std::string fingerprint;
};

/// `tables` and `offers` are in the order of `manifest.tables`.
struct Project {
  manifest::Manifest manifest;
  std::vector<LoadedTable> tables;
  std::vector<Offer> offers;
  /// The GPU that layouts are chosen for.
  detail::gpu_profile gpu = detail::profile_of(default_architecture);
};

Project load_project(manifest::Manifest manifest, Inputs& inputs, int architecture = default_architecture);

}  // namespace warptab::plan
