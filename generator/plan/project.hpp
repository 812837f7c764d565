// A manifest with its tables loaded: all that planning and emitting need.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "plan/planner.hpp"

namespace warptab::plan {

struct LoadedTable {
  std::variant<std::shared_ptr<const sobol::Table>, std::shared_ptr<const lut::Table>> data;
  /// What was inferred, for the user.
  std::vector<std::string> notes;
  /// Changes with the table's keys, its files and the manifest's budgets.
  std::string fingerprint;

  /// Candidates of one form give the same bits. Only a table with a tolerance has more than one form.
  std::string form_name(const Candidate& candidate) const;
};

/// `tables` and `offers` are in the order of `manifest.tables`.
struct Project {
  manifest::Manifest manifest;
  std::vector<LoadedTable> tables;
  std::vector<Offer> offers;
};

/// The options that a table was loaded with, as their own kind.
inline const manifest::SobolOptions& options_for(const sobol::Table& /*table*/, const manifest::AnyOptions& options) {
  return std::get<manifest::SobolOptions>(options);
}
inline const manifest::LutOptions& options_for(const lut::Table& /*table*/, const manifest::AnyOptions& options) {
  return std::get<manifest::LutOptions>(options);
}

Project load_project(manifest::Manifest manifest, Inputs& inputs);

}  // namespace warptab::plan
