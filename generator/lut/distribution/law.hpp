// Laws as the fitter and the table of outcomes take them.
#pragma once

#include <functional>
#include <variant>
#include <vector>

#include "lut/formula/wide.hpp"

namespace warptab::lut {

/// One end of a continuous law. The upper tail is that of the negated variable, so both rise with the probability.
struct Tail {
  /// The value that leaves a probability p, of at most a half, in the tail.
  std::function<Wide(double p)> quantile;
  /// The probability that a value leaves in the tail.
  std::function<Estimate(Wide value)> probability;
  /// The probabilities at which the quantile has a kink or a jump.
  std::vector<Wide> breaks;
};

struct ContinuousLaw {
  Tail lower;
  Tail upper;
};

struct Outcome {
  double value;
  /// On any scale, and not negative.
  Wide weight;
};

/// In ascending order, with some weight above 0.
using DiscreteLaw = std::vector<Outcome>;

using Law = std::variant<ContinuousLaw, DiscreteLaw>;

}  // namespace warptab::lut
