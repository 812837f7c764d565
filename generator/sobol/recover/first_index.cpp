#include "sobol/recover/first_index.hpp"

#include <algorithm>

namespace warptab::sobol {
namespace {

/// The first index modulo 2^levels.
struct Phase {
  std::uint64_t residue = 0;
  int levels = 0;

  /// The least position whose index ends in 1 and then `level` zeros, if the index of position 0 is `first`.
  static std::uint64_t position(std::uint64_t first, int level) {
    const std::uint64_t period = std::uint64_t{2} << level;
    return (period / 2 - first - 1) % period + 1;
  }
};

std::uint64_t change_at(const Observations& observed, std::uint64_t position) {
  return observed.points[position].words.roundest() ^ observed.points[position - 1].words.roundest();
}

/// How much the changes at every `period`th position differ, in bits on average. Hidden low bits and a damaged line
/// add only a little.
std::optional<double> unevenness(std::span<const Observations> sample, std::uint64_t start, std::uint64_t period) {
  double bits = 0, pairs = 0;
  for (const Observations& observed : sample) {
    for (std::uint64_t p = start; p + period < observed.near; p += period, ++pairs) {
      bits += static_cast<double>(std::bit_width(change_at(observed, p) ^ change_at(observed, p + period)));
    }
  }
  return pairs == 0 ? std::nullopt : std::optional(bits / pairs);
}

Phase phase_of(std::span<const Observations> sample) {
  for (Phase phase;; ++phase.levels) {
    const std::uint64_t bit = std::uint64_t{1} << phase.levels;
    const auto clear = unevenness(sample, Phase::position(phase.residue, phase.levels), 2 * bit);
    const auto set = unevenness(sample, Phase::position(phase.residue | bit, phase.levels), 2 * bit);
    if (!clear || !set) return phase;
    if (*set < *clear) phase.residue |= bit;
  }
}

/// The columns that the phase vouches for, with no shift.
Dimension leading_columns(const Observations& observed, Phase phase) {
  Dimension dimension{.derivation = Derivation::triangular, .seen = phase.levels};
  std::uint64_t previous = 0;
  for (int k = 0; k < phase.levels; ++k) {
    const std::uint64_t change = change_at(observed, Phase::position(phase.residue, k));
    dimension.columns[k] = change ^ std::exchange(previous, change);
  }
  return dimension;
}

/// The index at which the continued columns of some dimension give the first point.
std::optional<std::uint64_t> solve_first_index(std::span<const Observations> sample, Phase phase, order sequence,
                                               const Continuer& continuer) {
  const int bits = sample.front().bits;
  std::vector<Dimension> dimensions;
  for (const Observations& observed : sample) dimensions.push_back(leading_columns(observed, phase));
  const Continuation continuation = continuer.extend(dimensions, bits, 0, sequence);
  for (std::size_t d = 0; d < sample.size(); ++d) {
    const std::optional<Recipe>& recipe = continuation.recipes[d];
    if (!recipe) continue;
    std::vector<std::uint64_t> columns(bits);
    expand(*recipe, bits, columns);
    const auto index = index_of(sample[d].points.front().words.roundest(), columns, sequence);
    // In one dimension, every shift is the point of some index.
    const bool credible = index && (sample.size() > 1 || *index < 1 << 16);
    if (credible && (*index & low_bits(phase.levels)) == phase.residue) return index;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::uint64_t> first_index_candidates(std::span<const Observations> sample, const Continuer& continuer) {
  const Phase phase = phase_of(sample);
  std::vector<std::uint64_t> candidates;
  // The pattern runs out at a level that has fewer than four changes, so two more bits may matter.
  for (std::uint64_t high = 0; high < 4; ++high) candidates.push_back(phase.residue + (high << phase.levels));
  for (const order sequence : {order::gray, order::natural}) {
    const auto solved = solve_first_index(sample, phase, sequence, continuer);
    if (solved && std::ranges::count(candidates, *solved) == 0) candidates.push_back(*solved);
  }
  return candidates;
}

bool determines_index_zero(const Observations& observed, std::uint64_t first_index) {
  Basis changes;
  for (std::uint64_t position = 1; position < observed.near; ++position) {
    changes.add((position + first_index) ^ first_index);
  }
  return changes.solve(first_index).has_value();
}

// Were the true first index larger by an odd multiple of 2^b, bit b + 2 of the true index would hold the product of
// bits b and b + 1 of ours. The points rule that out if this product is not affine on them.
int columns_free_of_carries(std::span<const Observations> sample, std::uint64_t first_index) {
  const auto products = [](std::uint64_t index) { return index & index >> 1; };
  std::optional<std::uint64_t> origin;
  Basis changes;
  std::uint64_t ruled_out = 0;
  for (std::size_t p = 0; p < sample.front().points.size(); ++p) {
    const auto exact = [&](const Observations& seen) { return seen.points[p].words.low == seen.points[p].words.high; };
    if (!std::ranges::all_of(sample, exact)) continue;
    const std::uint64_t index = sample.front().points[p].position + first_index;
    origin = origin.value_or(index);
    const std::uint64_t label = products(index) ^ products(*origin);
    if (!changes.add(index ^ *origin, label)) ruled_out |= changes.solve(index ^ *origin).value_or(0) ^ label;
  }
  return std::countr_one(ruled_out) + 1;
}

}  // namespace warptab::sobol
