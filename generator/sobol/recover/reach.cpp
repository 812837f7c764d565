#include "sobol/recover/reach.hpp"

#include <algorithm>
#include <cmath>

#include "sobol/values.hpp"

namespace warptab::sobol {
namespace {

/// Mappings that differ by no more than a step of a 30-bit word count as one where the digits cannot show that step.
constexpr double unprinted_gap = 0x1p-30;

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
    return {low_bits(std::max(bits_, static_cast<int>(std::bit_width(indices)))), Limit::width};
  }

  Reach by_hidden_bits() const {
    const auto searched = std::ranges::find(chosen_.dimensions, Derivation::searched, &Dimension::derivation);
    if (searched == chosen_.dimensions.end()) return unlimited;
    return {.last_index = 0,
            .limit = Limit::hidden_bits,
            .dimension = static_cast<std::size_t>(searched - chosen_.dimensions.begin())};
  }

  Reach by_missing_rule() const {
    Reach reach = unlimited;
    for (std::size_t d = 0; d < chosen_.dimensions.size(); ++d) {
      const int seen = chosen_.dimensions[d].seen;
      if (chosen_.continuation.recipes[d] || low_bits(seen) >= reach.last_index) continue;
      reach = after(seen, Limit::no_rule, !chosen_.merit.first_index_known);
      reach.dimension = d;
    }
    return reach;
  }

  Reach by_first_index() const {
    if (chosen_.merit.first_index_known) return unlimited;
    const int given = static_cast<int>(std::bit_width(stream_.near_size())) - 1;
    Reach reach = after(std::max(chosen_.safe_columns, given), Limit::first_index, true);
    reach.last_index = low_bits(chosen_.safe_columns);
    return reach;
  }

  /// Floats that match only within a few ulp could come from any accurate method. Index 0 would tell, as the methods
  /// differ most in the tails.
  Reach by_normal_method() const {
    const Model& model = chosen_.model;
    if (model.allowance == 0 || !gives_floats(model.style.rules.output) || first_ == 0) return unlimited;
    return after(chosen_.seen_columns(), Limit::normal_method, false);
  }

  Reach by_rival(const Explanation& own, const Explanation& rival) const {
    Reach reach = after(columns_in_agreement(own, rival, stream_), Limit::rival, true);
    reach.rival = rival.model.style;
    return reach;
  }

  Reach by_unseen_columns() const { return after(chosen_.seen_columns(), Limit::unseen_columns, false); }

 private:
  static inline const Reach unlimited{UINT64_MAX, Limit::width};

  /// The index 2^k shows column k. The one halfway to the next also shows a carry, or a mapping's rounding.
  Reach after(int columns, Limit limit, bool with_halves) const {
    Reach reach{low_bits(columns), limit, columns};
    for (int k = std::max(columns, 1); k < std::min(std::max(bits_, columns + 1), 64); ++k) {
      const std::uint64_t index = std::uint64_t{1} << k;
      if (index >= first_) reach.wanted_positions.push_back(index - first_);
      if (with_halves && index + index / 2 >= first_) reach.wanted_positions.push_back(index + index / 2 - first_);
    }
    return reach;
  }

  const Explanation& chosen_;
  const Stream& stream_;
  std::uint64_t first_;
  int bits_;
};

}  // namespace

Reach reach_of(const Explanation& chosen, std::span<const Explanation> rivals, const Stream& stream, bool infer) {
  const Limits limits(chosen, stream);
  std::vector all = {limits.by_width(), limits.by_hidden_bits(), limits.by_missing_rule(), limits.by_first_index(),
                     limits.by_normal_method()};
  for (const Explanation& rival : rivals.subspan(1)) all.push_back(limits.by_rival(rivals.front(), rival));
  // It comes last, so that --infer is offered only where it would lift the limit.
  if (!infer) all.push_back(limits.by_unseen_columns());
  const std::uint64_t last_seen = chosen.first_index + stream.near_size() - 1;
  for (Reach& reach : all) reach.last_index = std::max(reach.last_index, last_seen);
  return *std::ranges::min_element(all, {}, &Reach::last_index);
}

}  // namespace warptab::sobol
