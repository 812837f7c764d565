// Builds the index that guesses an input's cell among uneven knots. The runtime's bucket_index.hpp explains its use.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/lookup_names.hpp"

namespace warptab::lut {

/// What a guess leaves to do, for inputs of which half are spread evenly over the axis and half over its cells.
struct SearchWork {
  /// The share of inputs whose guess is too high, and the share for which it is so by two cells or more.
  double stepped = 0;
  double galloped = 0;
  /// The mean number of further knots that the latter read.
  double reads = 0;
};

struct BucketIndex {
  lookup::bucket_index shape;
  /// [bucket][list of knots]
  std::vector<std::uint32_t> lines;
  SearchWork work;

  /// Whether more buckets would gain nothing.
  bool is_fine() const { return work.stepped < 0.004 && work.galloped < 1e-4; }
};

/// Ascending numbers that are exact in the table's type.
using KnotList = std::span<const double>;

/// The index with at most so many buckets that leaves the least to search. The lists share their buckets, which span
/// `low` to `high`, and each has a line of its own in every bucket.
BucketIndex build_index(std::span<const KnotList> lists, double low, double high, std::uint32_t most_buckets,
                        bool is_double);

}  // namespace warptab::lut
