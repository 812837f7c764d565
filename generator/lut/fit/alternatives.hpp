// The fits of a target that are worth offering to the planner.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lut/fit/measure.hpp"

namespace warptab::lut {

inline constexpr std::uint64_t most_fitted_bytes = 16 << 20;

/// What the user has settled.
struct FitOptions {
  /// For progress reports.
  std::string table;
  Spacing spacing = Spacing::automatic;
  std::optional<int> degree;
  bool continuous = false;
  Coverage coverage = Coverage::dense;
};

/// Fits of at most `most_bytes`, from the quickest lookup to the smallest table, each smaller than the one before.
/// Each has been measured, and meets the tolerance. All but `main`, `name`, `method` and `error` come from `blank`.
std::vector<Form> fit_alternatives(const Target& target, const FitOptions& options, const Form& blank,
                                   std::uint64_t most_bytes);

/// For a target that has no alternatives: says where it is hardest, and what tolerance could be met.
[[noreturn]] void refuse_tolerance(const Target& target, const FitOptions& options, Location where);

}  // namespace warptab::lut
