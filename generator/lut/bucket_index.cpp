// The bucket index of an uneven axis.
#include <algorithm>
#include <bit>
#include <cmath>
#include <warptab/lut/locate.hpp>

#include "lut/axes.hpp"

namespace warptab::lut {
namespace {

std::uint32_t bucket_of(const lookup::axis& axis, bool is_double, double x) {
  return is_double ? lookup::bucket_of(axis, x) : lookup::bucket_of(axis, static_cast<float>(x));
}

/// The lowest input of a bucket, to within rounding.
double bucket_start(const lookup::axis& axis, bool is_double, std::uint32_t bucket) {
  const bool below = bucket < axis.middle;
  const std::uint64_t piece = axis.first_piece + (below ? axis.middle - bucket : bucket - axis.middle);
  const double edge = is_double ? std::bit_cast<double>(piece << (52 - axis.split))
                                : std::bit_cast<float>(static_cast<std::uint32_t>(piece << (23 - axis.split)));
  return std::clamp(axis.origin + (below ? axis.offset - edge : edge - axis.offset), axis.low, axis.high);
}

/// Numbers the buckets from 0 at the bottom of the axis, and returns how many there are.
std::uint64_t number_buckets(lookup::axis& axis, bool is_double) {
  axis.first_piece = 0;
  if (axis.middle == 0) {
    axis.first_piece = bucket_of(axis, is_double, axis.low);
  } else {
    // With the middle at 1, a bucket below it is numbered as minus its piece.
    axis.middle = 1;
    axis.first_piece = bucket_of(axis, is_double, axis.origin) - 1;
    axis.middle = 1 - bucket_of(axis, is_double, axis.low);
  }
  return std::uint64_t{bucket_of(axis, is_double, axis.high)} + 1;
}

/// The middle of the narrowest run of a sixteenth of the knots.
double densest_place(std::span<const double> knots) {
  const std::size_t run = knots.size() / 16 + 1;
  std::size_t best = 0;
  for (std::size_t i = 0; i + run < knots.size(); ++i) {
    if (knots[i + run] - knots[i] < knots[best + run] - knots[best]) best = i;
  }
  return knots[best + run / 2];
}

/// Buckets grow in proportion to the distance from a point, plus an offset. So a large offset makes them equal, and a
/// small one logarithmic. The point is the bottom of the axis, or the place where its knots are densest.
std::vector<lookup::axis> trials(const GridAxis& axis, bool is_double) {
  lookup::axis trial = axis.shape;
  trial.spacing = lookup::spacing::indexed;
  trial.buckets.type = axis.knots.size() <= 1 << 14 ? lookup::scalar::u16 : lookup::scalar::u32;
  std::vector<lookup::axis> found;
  const auto add = [&](double offset) {
    trial.offset = rounded(offset, is_double) + 0.0;
    const double least = trial.middle == 0 ? trial.low + trial.offset : trial.offset;
    if (least >= 0 && std::isfinite(rounded(least + (trial.high - trial.low), is_double))) found.push_back(trial);
  };
  int exponent = 0;
  std::frexp(trial.high - trial.low, &exponent);
  for (const int fall : {0, 2, 4, 7, 10, 14, 20, 30}) add(std::ldexp(1.0, exponent - fall) - trial.low);
  add(trial.low > 0 ? 0 : -trial.low);
  trial.origin = densest_place(axis.knots);
  trial.middle = 1;
  if (trial.origin == trial.low) return found;
  for (const int fall : {4, 6, 7, 8, 10, 14, 20}) add(std::ldexp(1.0, exponent - fall));
  return found;
}

SearchWork search_work(const lookup::axis& axis, std::span<const double> knots, bool is_double) {
  const std::vector<std::uint32_t> entries = bucket_entries(axis, knots, is_double);
  SearchWork work;
  for (std::uint32_t bucket = 0; bucket + 1 < entries.size(); ++bucket) {
    if (entries[bucket] % 4 == 0) continue;
    const std::uint32_t first = entries[bucket] / 4;
    const std::uint32_t last = entries[bucket + 1] / 4;
    const double width = bucket_start(axis, is_double, bucket + 1) - bucket_start(axis, is_double, bucket);
    const double around = knots[std::min<std::size_t>(last + 1, knots.size() - 1)] - knots[first];
    const double cells = (last - first + 1) * std::min(1.0, width / around);
    // Never 0, so that no crowded bucket goes unnoticed.
    const double share = std::max(1e-30, width / (axis.high - axis.low) / 2 + cells / knots.size() / 2);
    (entries[bucket] % 4 == 1 ? work.compared : work.bisected) += share;
    if (entries[bucket] % 4 == 2) work.steps += share * std::bit_width(last - first);
  }
  if (work.bisected > 0) work.steps /= work.bisected;
  return work;
}

BucketIndex best_index(const GridAxis& axis, bool is_double, std::uint32_t most) {
  BucketIndex best{axis.shape};
  double least = HUGE_VAL;
  for (lookup::axis& trial : trials(axis, is_double)) {
    // Pieces are counted in 32 bits, of which a double's exponent takes 11.
    trial.split = 20;
    while (trial.split > 0 && number_buckets(trial, is_double) > most) --trial.split;
    trial.buckets.records = number_buckets(trial, is_double) + 1;
    const SearchWork work = search_work(trial, axis.knots, is_double);
    trial.crowded = work.steps > 0;
    // A warp waits for its slowest lane, so even a rare bisection weighs heavily.
    const double cost = work.compared + std::min(1.0, 16 * work.bisected) * 2 * work.steps + work.bisected +
                        (trial.middle == 0 ? 0 : 0.1) + (trial.crowded ? 0.1 : 0);
    if (cost < least) best = {trial, work};
    least = std::min(least, cost);
    // Little is left to gain, and a long axis takes long to try.
    if (!trial.crowded && axis.knots.size() > 1 << 16) break;
  }
  return best;
}

}  // namespace

std::vector<std::uint32_t> bucket_entries(const lookup::axis& axis, std::span<const double> knots, bool is_double) {
  // A knot is to be compared with only if the number just below it falls in the same bucket.
  std::vector<std::uint32_t> passed(axis.buckets.records);
  std::vector<std::uint32_t> held(axis.buckets.records);
  for (const double knot : knots.subspan(1)) {
    const std::uint32_t bucket = bucket_of(axis, is_double, knot);
    const std::uint32_t start =
        knot == axis.low ? 0 : bucket_of(axis, is_double, next_real(knot, is_double, false)) + 1;
    ++passed[start];
    if (start > bucket) ++held[bucket];
  }
  std::uint32_t cell = 0;
  for (std::size_t bucket = 0; bucket < held.size(); ++bucket) {
    cell += passed[bucket];
    held[bucket] = 4 * cell + std::min(held[bucket], 2U);
  }
  return held;
}

const BucketIndex& bucket_index(const GridAxis& axis, bool is_double, std::uint32_t per_knot) {
  const std::uint32_t most = std::min<std::uint64_t>(per_knot * std::bit_ceil(axis.knots.size()), 1 << 20);
  const auto [known, is_new] = axis.indexes.try_emplace(most, BucketIndex{axis.shape});
  if (is_new && axis.shape.high > axis.shape.low) known->second = best_index(axis, is_double, most);
  return known->second;
}

}  // namespace warptab::lut
