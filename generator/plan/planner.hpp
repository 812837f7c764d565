// Chooses a storage and layout for every table, within the budgets that they share.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/candidate.hpp"

namespace warptab::plan {

struct Offer {
  std::string name;
  /// Where the storage was asked for.
  Location where;
  Storage asked = Storage::automatic;
  std::vector<Candidate> candidates;
  /// A candidate that is already decided, as by a lock file.
  std::optional<std::size_t> pinned;

  /// Whether the `storage` key allows this candidate.
  bool allows(const Candidate& candidate) const {
    return asked == Storage::automatic ? candidate.automatic : candidate.storage == asked;
  }
};

struct Choice {
  /// An index into the offer's candidates.
  std::size_t candidate;
  std::string reason;
};

/// One choice for each offer, with as low a summed cost as the budgets allow. Tables whose storage was asked for
/// and does not fit are refused, with their sizes.
std::vector<Choice> choose(std::span<const Offer> offers, const manifest::Manifest& manifest);

/// Whether choose() would succeed.
bool fits(std::span<const Offer> offers, const manifest::Manifest& manifest);

std::string_view storage_name(Storage storage);

/// "shared (slopes-x16)"
std::string describe(const Candidate& candidate);

}  // namespace warptab::plan
