// Fits polynomial pieces to the quantile function of a continuous law.
//
// This fit differs from that of a formula in two ways. Its tolerance is in u: a result is good if it is the exact
// quantile of a probability close to the one asked for, or else if it is as near as the type's rounding allows. And it
// must never fall. So each piece starts at the rounded quantile of its first input, ends no higher than the rounded
// quantile of its last, and is kept only if its slope outweighs the rounding of Horner's rule at every step.
#pragma once

#include "lut/distribution/distribution.hpp"
#include "lut/distribution/law.hpp"
#include "lut/fit/target.hpp"

namespace warptab::lut {

/// `tolerance` is the error allowed in u, as a share of the probability of the nearer tail.
QuantileTable fit_quantiles(const ContinuousLaw& law, Precision precision, double tolerance, Location where);

}  // namespace warptab::lut
