#include "plan/distribution_placement.hpp"

#include <algorithm>
#include <warptab/detail/distribution/law.hpp>

#include "lut/distribution/distribution.hpp"

namespace warptab::plan {

Candidate only_candidate(const lut::Distribution& law) {
  const bool is_staged = detail::quantile::staged_part::of(law.shape()).bytes != 0;
  return {.storage = is_staged ? Storage::shared : Storage::global,
          .bytes = law.data().size(),
          .reason = is_staged ? "the part that most draws read is copied to each block's shared memory"
                              : "read through the cache"};
}

DistributionPlacement place_distribution(const lut::Distribution& law, const manifest::Manifest& manifest) {
  return {
      .shared_limit = std::min<std::uint64_t>(law.shape().shared_limit, manifest.shared_budget.value_or(UINT64_MAX)),
      .as_string = law.data().size() > manifest.inline_limit};
}

}  // namespace warptab::plan
