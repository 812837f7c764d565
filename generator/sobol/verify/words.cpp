#include "sobol/verify/words.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sobol/gf2.hpp"
#include "sobol/values.hpp"

namespace warptab::sobol {
namespace {

/// The least word up to `last` that passes a test which every larger word passes too. A good guess saves steps.
template <class Test>
std::optional<std::uint64_t> least_word(std::uint64_t guess, std::uint64_t last, Test passes) {
  std::uint64_t fails = guess, holds = guess;
  if (passes(guess)) {
    for (std::uint64_t step = 1;; step = std::max(step, 4 * step)) {
      if (holds == 0) return 0;
      fails = holds - std::min(step, holds);
      if (!passes(fails)) break;
      holds = fails;
    }
  } else {
    for (std::uint64_t step = 1;; step = std::max(step, 4 * step)) {
      if (fails == last) return std::nullopt;
      holds = fails + std::min(step, last - fails);
      if (passes(holds)) break;
      fails = holds;
    }
  }
  while (holds - fails > 1) {
    const std::uint64_t middle = fails + (holds - fails) / 2;
    (passes(middle) ? holds : fails) = middle;
  }
  return holds;
}

/// About the word at which the numbers reach `bound`.
std::uint64_t word_near(double bound, const convention& rules) {
  if (gives_floats(rules.output)) {
    auto above = static_cast<float>(bound);
    if (above < bound) above = std::nextafter(above, HUGE_VALF);
    const bool truncates = rules.output == output::uniform_float && rules.to_float.size == 0;
    bound = truncates ? std::ceil(bound * 0x1p24) * 0x1p-24 : (double{above} + std::nextafter(above, -HUGE_VALF)) / 2;
  }
  const double fraction = detail::is_normal(rules.output) ? std::erfc(-bound / std::numbers::sqrt2) / 2 : bound;
  return realigned(static_cast<std::uint64_t>(std::clamp(fraction, 0.0, 1 - 0x1p-53) * 0x1p64), 64, rules.bits);
}

}  // namespace

std::uint64_t WordRange::roundest() const {
  if (low == 0) return 0;
  return high & ~low_bits(static_cast<int>(std::bit_width((low - 1) ^ high)) - 1);
}

std::optional<WordRange> words_behind(const Stream& stream, std::size_t point, std::size_t dimension,
                                      const convention& rules, double allowance) {
  const std::uint64_t last = low_bits(rules.bits);
  if (rules.output == output::raw) {
    if (stream.kind() != Stream::Kind::words) return std::nullopt;
    const std::uint64_t word = stream.word(point, dimension);
    return word <= last ? std::optional(WordRange{word, word}) : std::nullopt;
  }
  const Interval printed = stream.interval(point, dimension).widened(allowance);
  const std::uint64_t index = stream.position(point) + rules.first_index;
  const auto low = least_word(word_near(printed.low, rules), last,
                              [&](std::uint64_t word) { return number_at(index, word, rules) >= printed.low; });
  if (!low) return std::nullopt;
  const auto end = least_word(word_near(std::nextafter(printed.high, HUGE_VAL), rules), last,
                              [&](std::uint64_t word) { return number_at(index, word, rules) > printed.high; });
  if (end && *end <= *low) return std::nullopt;
  return WordRange{*low, end ? *end - 1 : last};
}

std::optional<std::uint64_t> index_of(std::uint64_t word, std::span<const std::uint64_t> columns, order sequence) {
  Basis indices;
  for (int k = 0; k < std::ssize(columns); ++k) {
    // In Gray order, column k stands alone at the index that has its k + 1 lowest bits set.
    indices.add(columns[k], sequence == order::gray ? low_bits(k + 1) : std::uint64_t{1} << k);
  }
  return indices.solve(word);
}

}  // namespace warptab::sobol
