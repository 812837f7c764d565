// Fits polynomial pieces to the quantile function of a continuous law.
//
// Each tail is cut by the binades of its probability p, and each binade into equal buckets, so the pieces shrink as the
// quantile steepens. With four buckets a binade, for example, p from 1/4 to 1/2 has pieces that start at 0.25, 0.3125,
// 0.375 and 0.4375, and p from 1/8 to 1/4 has four of half that width. If even 32 buckets a binade miss the tolerance,
// buckets are halved only where they need it, and a lookup searches among their pieces.
//
// It shares the solver of lut/fit, least_squares.hpp, but not the search, for three reasons. The runtime fixes the cuts
// and the degree, so there is no recipe to choose. The tolerance is in u: a result is good if it is the exact quantile
// of a probability close to the one asked for, or else if it is as near as the type's rounding allows. And a result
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
