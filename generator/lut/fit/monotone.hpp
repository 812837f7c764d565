// The inverse of a function that never falls.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "lut/fit/target.hpp"

namespace warptab::lut {

class RisingFunction {
 public:
  /// `inputs` span the domain, and hold every place where the function could turn back. `breaks` are the first inputs
  /// after its kinks and jumps, in order.
  RisingFunction(std::function<Estimate(double)> at, std::vector<double> inputs, std::vector<double> breaks);

  Estimate operator()(double x) const { return at_(x); }
  double low() const { return inputs_.front(); }
  double high() const { return inputs_.back(); }

  /// The first input after which the function does fall, if there is one. The inverse then means nothing.
  std::optional<double> first_fall() const { return first_fall_; }

  /// The least input at which the function reaches y, or the top of the domain if it never does.
  Wide inverse(Wide y) const;

  /// The values on both sides of each break, where the inverse has its own kinks and jumps.
  std::vector<Wide> values_at_breaks() const;

 private:
  std::function<Estimate(double)> at_;
  std::vector<double> inputs_;
  std::vector<double> breaks_;
  /// The greatest value up to each input.
  std::vector<Wide> reached_;
  std::optional<double> first_fall_;
};

/// A formula of one variable, times `sign`.
RisingFunction as_rising_function(const Target& formula, int sign = 1);

}  // namespace warptab::lut
