// The ways in which programs commonly turn a word into a number: what `verify` suggests and `recover` tries.
#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include "base/sobol_names.hpp"

namespace warptab::sobol {

struct Style {
  /// Only the width, the output, the normal method and the mappings count.
  convention rules;
  /// The expression, or empty where the output takes no mapping.
  std::string mapping;
};

/// For one output and width, the plainest first.
std::vector<Style> common_styles(output kind, int bits);

/// Of words that programs use, the commonest first.
inline constexpr int common_widths[] = {32, 30, 64, 31, 53, 52, 24, 23};

bool takes_mapping(const convention& rules);

/// A convention, and the shift of one dimension under it.
struct Shifted {
  const convention& rules;
  std::uint64_t shift = 0;
};

/// How far apart two conventions' numbers can be, for points that have only `depth` leading bits before their shift.
/// It tries the ends, the middle and a few dozen scattered points.
double largest_gap(Shifted a, Shifted b, int depth);

}  // namespace warptab::sobol
