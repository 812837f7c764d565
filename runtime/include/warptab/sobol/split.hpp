// Dividing a range of positions among ranks, GPUs or threads.
#pragma once

#include <warptab/detail/sobol/stream.hpp>

namespace warptab {

/// Part `part`, counted from 0, of `whole` cut into `parts` consecutive ranges. Together they hold every position
/// once. Each cut lies a multiple of `granule` after `whole.first`, and the parts differ by at most one granule, so
/// some are empty when there are too few. Split a part again for the GPUs of a rank.
///
/// split({0, 10}, p, 3) is {0, 4}, {4, 3} and {7, 3}.
WARPTAB_HOST_DEVICE range split(range whole, u64 part, u64 parts, u64 granule = 1) {
  detail::require(part < parts, status::invalid_argument, "there is no part %llu, counted from 0, of %llu", part,
                  parts);
  detail::require(granule > 0, status::invalid_argument, "a granule must hold at least one position");
  detail::require(whole.count == 0 || whole.count - 1 <= ~whole.first, status::out_of_range,
                  "%llu points from position %llu overflow", whole.count, whole.first);
  const u64 granules = whole.count / granule + (whole.count % granule != 0);
  const u64 longer = granules % parts;
  const u64 before = part * (granules / parts) + (part < longer ? part : longer);
  const u64 after = before + granules / parts + (part < longer);
  const u64 begin = before < granules ? before * granule : whole.count;
  const u64 end = after < granules ? after * granule : whole.count;
  return {whole.first + begin, end - begin};
}

}  // namespace warptab
