// The table of a discrete law.
#pragma once

#include "lut/distribution/distribution.hpp"
#include "lut/distribution/law.hpp"
#include "lut/fit/target.hpp"

namespace warptab::lut {

inline constexpr std::size_t most_outcomes = 1 << 24;

/// Gives each outcome the 64-bit words whose middles have it as their quantile. An outcome with none is left out.
QuantileTable table_of_outcomes(const DiscreteLaw& law, Precision precision);

}  // namespace warptab::lut
