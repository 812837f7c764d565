// Where a distribution's data goes. It has one layout, of which each launch stages a part if there is room.
#pragma once

#include <cstdint>

#include "plan/candidate.hpp"

namespace warptab::lut {
class Distribution;
}

namespace warptab::plan {

Candidate only_candidate(const lut::Distribution& law);

struct DistributionPlacement {
  /// The most shared memory that a launch may give it.
  std::uint64_t shared_limit;
  /// Whether the header holds a string of bytes, which compiles sooner than a list of numbers.
  bool as_string;
};

DistributionPlacement place_distribution(const lut::Distribution& law, const manifest::Manifest& manifest);

}  // namespace warptab::plan
