// How far an explanation may be trusted, and why no further.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sobol/recover/explanation.hpp"

namespace warptab::sobol {

struct Reach {
  std::uint64_t last_index;
  /// Sentences: the reason, and the points that would settle more.
  std::vector<std::string> reasons;
};

/// `rivals` are the sketches that explain the stream as well as that of `chosen` does, its own first.
Reach reach_of(const Explanation& chosen, std::span<const Explanation> rivals, const Stream& stream);

}  // namespace warptab::sobol
