#include "lut/distribution/discrete.hpp"

#include <bit>

#include "read/number.hpp"

namespace warptab::lut {
namespace {

/// Many buckets for each outcome make a crowded one rare. The guide stops at 32 KiB, so that it can be staged, unless
/// an entry needs more bits for the outcome.
int discrete_bucket_bits(std::size_t outcomes) {
  const auto outcome_bits = static_cast<int>(std::bit_width(outcomes - 1));
  return std::max(std::min(outcome_bits + 5, 13), outcome_bits + 1);
}

std::vector<std::uint32_t> guide_to(const std::vector<std::uint64_t>& keys, int bucket_bits) {
  const quantile::discrete_guide layout{32 - bucket_bits};
  const int shift = 64 - bucket_bits;
  const std::uint32_t buckets = 1U << bucket_bits;
  // The entries after the last bucket lead to the last outcome. They fill one more run of slots.
  std::vector<std::uint32_t> guide(buckets + 32, static_cast<std::uint32_t>(keys.size() - 1) << layout.place_bits);
  for (std::uint32_t bucket = 0; bucket < buckets; ++bucket) {
    const auto next = std::ranges::upper_bound(keys, std::uint64_t{bucket} << shift);
    const auto starts_here = [&](std::ptrdiff_t i) { return keys.end() - next > i && next[i] >> shift == bucket; };
    std::uint32_t entry = static_cast<std::uint32_t>(next - keys.begin() - 1) << layout.place_bits;
    if (starts_here(1)) {
      entry |= quantile::discrete_guide::crowded;
    } else if (starts_here(0)) {
      entry |= ~static_cast<std::uint32_t>(*next >> 32) & layout.place_mask();
    }
    guide[quantile::discrete_guide::slot(bucket)] = entry;
  }
  return guide;
}

}  // namespace

QuantileTable table_of_outcomes(const DiscreteLaw& law, Precision precision) {
  Wide total;
  for (const Outcome& outcome : law) total = total + outcome.weight;

  QuantileTable table{.method = quantile::method::discrete, .is_double = !precision.single};
  Wide reached;
  read::Integer words_taken = 0;
  for (const Outcome& outcome : law) {
    reached = reached + outcome.weight;
    const Wide words = rounded_down(times_power_of_two(reached / total, 64) + 0.5);
    const read::Integer end = static_cast<read::Integer>(words.high) + static_cast<read::Integer>(words.low);
    if (end <= words_taken) continue;
    table.values.push_back(precision.nearest(outcome.value));
    table.keys.push_back(static_cast<std::uint64_t>(words_taken));
    words_taken = end;
  }
  table.bucket_bits = discrete_bucket_bits(table.keys.size());
  table.guide = guide_to(table.keys, table.bucket_bits);
  table.statement = {fmt::format("Its outcomes, {} in all, run from {} to {}.", table.values.size(),
                                 precision.text(table.values.front()), precision.text(table.values.back())),
                     "It is exact: a result is the least outcome whose cumulative probability reaches u."};
  return table;
}

}  // namespace warptab::lut
