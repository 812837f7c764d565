#include "sobol/recover/reach.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sobol/values.hpp"

namespace warptab::sobol {
namespace {

/// Mappings that differ by no more than a step of a 30-bit word count as one where the digits cannot show that step.
constexpr double unprinted_gap = 0x1p-30;

/// Below this index a float holds every unscrambled coordinate, and so does one made from 23 bits. Position 2^23 is
/// promised from the first indices 0 and 1, so a rival of 23 bits is overruled for those one or two points.
constexpr std::uint64_t promised_index = std::uint64_t{1} << 23;

/// The positions of the indices 2^k, for k from `from` to `to` - 1, and perhaps of those halfway between them.
std::string octaves(int from, int to, std::uint64_t first_index, bool with_halves) {
  std::vector<std::uint64_t> positions;
  for (int k = std::max(from, 1); k < to; ++k) {
    const std::uint64_t index = std::uint64_t{1} << k;
    if (index >= first_index) positions.push_back(index - first_index);
    if (with_halves && index + index / 2 >= first_index) positions.push_back(index + index / 2 - first_index);
  }
  return fmt::to_string(fmt::join(positions, " "));
}

std::string describe(const Style& style) {
  const convention& rules = style.rules;
  std::string text = fmt::format("{} bits as {}", rules.bits, name_of(rules.output));
  if (detail::is_normal(rules.output)) text += fmt::format(" by {}", name_of(rules.normal));
  return style.mapping.empty() ? text : fmt::format("{} with the mapping \"{}\"", text, style.mapping);
}

double gap_at_points(const Explanation& a, const Explanation& b, std::size_t count) {
  double largest = 0;
  for (std::size_t d = 0; d < a.dimensions.size(); ++d) {
    for (std::uint64_t position = 0; position < count; ++position) {
      largest = std::max(largest, std::abs(a.number(position, d) - b.number(position, d)));
    }
  }
  return largest;
}

bool shows_rounding(const Explanation& sketch, const Stream& stream) {
  for (std::size_t point = 0; point < std::min(stream.near_size(), Explainer::sketched_points); ++point) {
    if (sketch.number(point, 0) != stream.number(point, 0)) return true;
  }
  return false;
}

/// The number of columns through which two sketches give the same numbers. Where they differ already in digits that
/// were not printed, that difference may stay but not grow.
int columns_in_agreement(const Explanation& a, const Explanation& b, const Stream& stream) {
  if (a.first_index != b.first_index) return 0;
  const auto gap = [&](int depth) {
    double largest = 0;
    for (std::size_t d = 0; d < (a.shifted() || b.shifted() ? a.dimensions.size() : 1); ++d) {
      largest = std::max(largest, largest_gap({a.model.style.rules, a.dimensions[d].shift},
                                              {b.model.style.rules, b.dimensions[d].shift}, depth));
    }
    return largest;
  };
  int depth = std::max(static_cast<int>(std::bit_width(a.first_index + stream.near_size() - 1)) - 1, 1);
  double allowed =
      2 * std::max(gap(depth), gap_at_points(a, b, std::min(stream.near_size(), Explainer::sketched_points)));
  if (stream.kind() == Stream::Kind::uniforms) {
    // The first numbers of a stream are short even where the program prints all digits.
    const bool few_digits = stream.digits() <= 7 && (allowed > 0 || shows_rounding(a, stream));
    allowed = few_digits ? unprinted_gap : std::min(allowed, unprinted_gap);
  }
  while (depth < 64 && gap(depth + 1) <= allowed) ++depth;
  return depth;
}

class Limits {
 public:
  Limits(const Explanation& chosen, const Stream& stream)
      : chosen_(chosen), stream_(stream), first_(chosen.first_index), bits_(chosen.model.style.rules.bits) {}

  Reach by_width() const {
    std::uint64_t indices = 0;
    for (std::size_t point = 0; point < stream_.size(); ++point) indices |= stream_.position(point) + first_;
    return {low_bits(std::max(bits_, static_cast<int>(std::bit_width(indices)))), {}};
  }

  Reach by_hidden_bits() const {
    const auto searched = std::ranges::find(chosen_.dimensions, Footing::searched, &Dimension::footing);
    if (searched == chosen_.dimensions.end()) return unlimited;
    return {0,
            {fmt::format("The printed numbers hide low bits of the words, first in dimension {}. The table is one of "
                         "several that give these points, and it predicts no other.",
                         searched - chosen_.dimensions.begin() + 1),
             "The same points as raw words, or as doubles with 17 digits, would settle those bits."}};
  }

  Reach by_columns() const {
    std::size_t weakest = 0;
    int seen = 64;
    for (std::size_t d = 0; d < chosen_.dimensions.size(); ++d) {
      if (chosen_.continuation.recipes[d] || chosen_.dimensions[d].seen >= seen) continue;
      weakest = d;
      seen = chosen_.dimensions[d].seen;
    }
    return {low_bits(seen),
            {fmt::format("No known table or recurrence is borne out for dimension {}, of which {} columns are seen.",
                         weakest + 1, seen),
             settled_by(seen, !chosen_.merit.first_index_known)}};
  }

  Reach by_first_index() const {
    if (chosen_.merit.first_index_known) return unlimited;
    return {
        low_bits(chosen_.safe_columns),
        {"These points cannot tell a digital shift from a later start, and the two differ further on. "
         "If you know the first index, give --first-index.",
         settled_by(std::max(chosen_.safe_columns, static_cast<int>(std::bit_width(stream_.near_size())) - 1), true)}};
  }

  /// Floats that match only within a few ulp could come from any accurate method. Index 0 would tell, as the methods
  /// differ most in the tails.
  Reach by_allowance() const {
    const Model& model = chosen_.model;
    if (model.allowance == 0 || !gives_floats(model.style.rules.output) || first_ == 0) return unlimited;
    const int seen = std::ranges::min_element(chosen_.dimensions, {}, &Dimension::seen)->seen;
    return {low_bits(seen),
            {"These normals do not identify their method, and methods differ in the tails.", settled_by(seen, false)}};
  }

  Reach by_rival(const Explanation& own, const Explanation& rival) const {
    const int columns = columns_in_agreement(own, rival, stream_);
    Reach reach{low_bits(columns),
                {fmt::format("The points fit {} just as well, and that gives other numbers from about index 2^{}.",
                             describe(rival.model.style), columns)}};
    if (rival.model.style.rules.bits == 23 && columns == 23 && first_ <= 1) {
      reach.last_index = promised_index + first_;
      reach.reasons.emplace_back("Few programs keep only 23 bits, so position 2^23 is given all the same.");
    }
    reach.reasons.push_back(settled_by(columns, true) + " So would --bits and --mapping.");
    return reach;
  }

 private:
  static inline const Reach unlimited{UINT64_MAX, {}};

  std::string settled_by(int from, bool with_halves) const {
    return fmt::format("Far points at these positions, with all their digits, would settle more: {}.",
                       octaves(from, std::min(std::max(bits_, from + 1), 64), first_, with_halves));
  }

  const Explanation& chosen_;
  const Stream& stream_;
  std::uint64_t first_;
  int bits_;
};

}  // namespace

Reach reach_of(const Explanation& chosen, std::span<const Explanation> rivals, const Stream& stream) {
  const Limits limits(chosen, stream);
  std::vector all = {limits.by_width(), limits.by_hidden_bits(), limits.by_columns(), limits.by_first_index(),
                     limits.by_allowance()};
  for (const Explanation& rival : rivals.subspan(1)) all.push_back(limits.by_rival(rivals.front(), rival));
  const std::uint64_t last_seen = chosen.first_index + stream.near_size() - 1;
  for (Reach& reach : all) reach.last_index = std::max(reach.last_index, last_seen);
  return *std::ranges::min_element(all, {}, &Reach::last_index);
}

}  // namespace warptab::sobol
