// The trials of one table, and who wins them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/project.hpp"
#include "plan/tune/compiled.hpp"
#include "plan/tune/timing.hpp"

namespace warptab::plan {

struct Trial {
  std::size_t candidate;
  Compiled compiled;
  std::optional<Timing> timing;
};

struct Contest {
  std::size_t table;
  /// The planner's own choice.
  std::size_t planned;
  std::optional<std::size_t> winner;
  std::vector<Trial> trials;
};

/// The offers with one table held to one candidate, even one that its `storage` key rules out.
std::vector<Offer> with_pinned(std::vector<Offer> offers, std::size_t table, std::size_t candidate);

/// A trial for every candidate that fits the budgets beside what the other tables must have; or for the `most`
/// that the planner expects to be fastest.
Contest enter(const Project& project, std::size_t table, std::size_t most = SIZE_MAX);

/// Throws CheckFailed if two trials differ. Returns false if a trial's own results vary: then the
/// others may agree with themselves by chance, and nothing can be compared.
bool check_same_bits(const Project& project, const Contest& contest);

/// Plans again with measured times for costs, and pins the contests' tables to the result. The planner's choice
/// stands unless another is clearly faster, so that noise does not change a lock file.
void decide(Project& project, std::span<Contest> contests);

}  // namespace warptab::plan
