// How far an explanation may be trusted, and why no further.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sobol/recover/explanation.hpp"

namespace warptab::sobol {

enum class Limit {
  /// The words have no more bits.
  width,
  hidden_bits,
  /// A dimension follows no known table or recurrence.
  no_rule,
  /// A digital shift looks like a later start.
  first_index,
  normal_method,
  /// Another width or mapping gives the same points.
  rival,
  /// Later columns could be inferred, but nobody has asked for that.
  unseen_columns,
};

struct Reach {
  std::uint64_t last_index;
  Limit limit;
  /// The number of columns that hold.
  int columns = 0;
  /// The positions of far points that would settle more.
  std::vector<std::uint64_t> wanted_positions;
  /// The first dimension that the limit concerns, from 0.
  std::size_t dimension = 0;
  Style rival;
};

/// `rivals` are the sketches that explain the stream as well as that of `chosen` does, its own first.
Reach reach_of(const Explanation& chosen, std::span<const Explanation> rivals, const Stream& stream, bool infer);

}  // namespace warptab::sobol
