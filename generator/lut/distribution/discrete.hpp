// The table of a discrete law.
//
// Each outcome takes a run of the 2^64 words, in proportion to its weight, and its key is the first word of that run.
// The weights 1, 1 and 2, for example, give the keys 0, 2^62 and 2^63. A guide, indexed by a word's leading bits, names
// the outcome at the start of each bucket of words and where the next one begins. So only a bucket in which several
// outcomes begin needs a search of the keys.
#pragma once

#include "lut/distribution/distribution.hpp"
#include "lut/distribution/law.hpp"
#include "lut/fit/target.hpp"

namespace warptab::lut {

inline constexpr std::size_t most_outcomes = 1 << 24;

/// Gives each outcome the 64-bit words whose middles have it as their quantile. An outcome with none is left out.
QuantileTable table_of_outcomes(const DiscreteLaw& law, Precision precision);

}  // namespace warptab::lut
