// Chooses a storage and layout for every table. Only constant memory is shared out among them: a launch divides shared
// memory among the tables of its own kernel.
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
  /// The most shared memory that the table can have.
  std::uint64_t shared_room = UINT64_MAX;
  /// A candidate that is already decided, as by a lock file.
  std::optional<std::size_t> pinned;

  /// Whether the `storage` key allows this candidate.
  bool allows(const Candidate& candidate) const {
    return asked == Storage::automatic ? candidate.automatic : candidate.storage == asked;
  }
};

Offer offer_of(const manifest::TableOptions& options, std::vector<Candidate> candidates,
               const manifest::Manifest& manifest, const detail::gpu_profile& gpu);

struct Choice {
  /// An index into the offer's candidates.
  std::size_t candidate;
  bool pinned = false;
  /// Where the table is, in a few plain words that follow its name and size.
  std::string summary;
  /// Why that layout was chosen.
  std::string reason;
};

/// The fastest candidate of each offer that fits. A table whose storage was asked for and does not fit is refused,
/// with the sizes.
std::vector<Choice> choose(std::span<const Offer> offers, const manifest::Manifest& manifest);

/// Whether choose() would succeed.
bool fits(std::span<const Offer> offers, const manifest::Manifest& manifest);

/// "shared (slopes-x16)"
std::string describe(const Candidate& candidate);

}  // namespace warptab::plan
