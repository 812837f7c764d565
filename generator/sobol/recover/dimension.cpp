#include "sobol/recover/dimension.hpp"

#include <algorithm>

#include "sobol/gf2.hpp"
#include "sobol/recover/search.hpp"

namespace warptab::sobol {
namespace {

/// The affine function through some known words.
class Interpolant {
 public:
  void add(std::uint64_t index, std::uint64_t word) {
    if (!origin_) origin_ = {index, word};
    differences_.add(index ^ origin_->index, word ^ origin_->word);
  }

  std::optional<std::uint64_t> at(std::uint64_t index) const {
    const auto difference = origin_ ? differences_.solve(index ^ origin_->index) : std::nullopt;
    return difference ? std::optional(*difference ^ origin_->word) : std::nullopt;
  }

 private:
  struct Point {
    std::uint64_t index, word;
  };
  std::optional<Point> origin_;
  Basis differences_;
};

/// With an upper-triangular matrix and no shift, a word has no more leading bits than its index has bits.
std::optional<WordRange> triangular_words(WordRange words, std::uint64_t index, int bits) {
  const std::uint64_t zeros = low_bits(std::max(bits - static_cast<int>(std::bit_width(index)), 0));
  const std::uint64_t high = words.high & ~zeros;
  if (high < words.low) return std::nullopt;
  return WordRange{(words.low + zeros) & ~zeros, high};
}

std::optional<Interpolant> interpolate(const Observations& observed, std::uint64_t first_index, Derivation derivation) {
  Interpolant known;
  if (derivation == Derivation::triangular) known.add(0, 0);
  for (const auto& [position, range] : observed.points) {
    const std::uint64_t index = position + first_index;
    const auto words = derivation == Derivation::triangular ? triangular_words(range, index, observed.bits) : range;
    if (!words) return std::nullopt;
    if (words->low != words->high) continue;
    if (const auto word = known.at(index); !word) {
      known.add(index, words->low);
    } else if (*word != words->low) {
      return std::nullopt;
    }
  }
  for (std::size_t p = 0; p < observed.points.size(); ++p) {
    const auto& [position, words] = observed.points[p];
    if (words.low == words.high) continue;
    const auto word = known.at(position + first_index);
    if (word ? !words.holds(*word) : p < observed.near) return std::nullopt;
  }
  return known;
}

Dimension dimension_of(Interpolant known, Derivation derivation) {
  Dimension dimension{derivation};
  bool determined = true;
  const auto word_at = [&](std::uint64_t index, std::uint64_t filler) {
    if (const auto word = known.at(index)) return *word;
    determined = false;
    known.add(index, filler);
    return filler;
  };
  dimension.shift = word_at(0, 0);
  for (int k = 0; k < 64; ++k) {
    dimension.columns[k] = word_at(std::uint64_t{1} << k, dimension.shift) ^ dimension.shift;
    dimension.seen += determined ? 1 : 0;
  }
  return dimension;
}

}  // namespace

std::uint64_t Dimension::word_at(std::uint64_t index) const {
  std::uint64_t word = shift;
  for (; index != 0; index &= index - 1) word ^= columns[std::countr_zero(index)];
  return word;
}

std::optional<Dimension> fit_dimension(const Observations& observed, std::uint64_t first_index, Derivation weakest) {
  for (const Derivation derivation : {Derivation::triangular, Derivation::exact}) {
    const std::optional<Interpolant> known = interpolate(observed, first_index, derivation);
    if (!known) continue;
    Dimension dimension = dimension_of(*known, derivation);
    std::ranges::copy_if(observed.points, std::back_inserter(dimension.later), [&](const Observation& point) {
      return point.position + first_index > low_bits(dimension.seen);
    });
    return dimension;
  }
  const auto inexact = [](const Observation& point) { return point.words.low != point.words.high; };
  if (weakest != Derivation::searched || std::ranges::none_of(observed.points, inexact)) return std::nullopt;
  return search_dimension(observed, first_index);
}

}  // namespace warptab::sobol
