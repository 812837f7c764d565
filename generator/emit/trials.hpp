// Writes, compiles and times the trials of `warptab tune`.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "plan/tune/contest.hpp"

namespace warptab::emit {

struct TrialOptions {
  int architecture;
  /// Without a GPU the trials are compiled and no more.
  bool timed;
  /// The user's own work, which defines warptab_trial(); or null.
  const SourceFile* kernel;
  /// Overrides of the shipped templates; or empty.
  std::filesystem::path templates;
  /// The user's queries, as trial_call holds them; or empty, for the table's `access` pattern.
  std::vector<double> queries;
};

/// Fills in every trial's `compiled` and, with a GPU, its `timing`.
void run_trials(const plan::Project& project, std::span<plan::Contest> contests, const TrialOptions& options);

}  // namespace warptab::emit
