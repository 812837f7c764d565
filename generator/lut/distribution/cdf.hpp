// From a cumulative distribution function to its quantiles.
#pragma once

#include "lut/distribution/law.hpp"
#include "lut/fit/monotone.hpp"

namespace warptab::lut {

/// The function is scaled so that `bottom` is a probability of 0, and its last value, which must be greater, is 1.
ContinuousLaw law_of_cdf(RisingFunction cdf, Wide bottom);

}  // namespace warptab::lut
