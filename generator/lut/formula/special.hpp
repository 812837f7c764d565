// A special function that is both precise and quick.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "lut/formula/precise.hpp"
#include "lut/formula/scaled.hpp"

namespace warptab::lut {

/// A series errs by a share of its largest value. Right beside a zero only Boost's own value has enough digits.
enum class Accuracy { cached, full };

/// Fitting and measuring ask for millions of values, and Boost takes up to 0.1 ms for one. So wherever the function
/// is asked for often, Boost's values are expanded in a Chebyshev series that agrees with them to about 90 bits.
class Special {
 public:
  explicit Special(precise::Function function, const Parameters& parameters = {});
  ~Special();
  Special(const Special&) = delete;
  Special& operator=(const Special&) = delete;

  Scaled operator()(const Scaled& argument, Accuracy accuracy);

 private:
  struct Patch;

  Wide from_boost(Wide x) const;
  Estimate direct(Estimate x) const;
  void expand(Patch& patch) const;
  Estimate from_patches(Estimate x, Accuracy accuracy);
  Scaled exponential(Estimate x, Accuracy accuracy);
  Estimate logarithm(const Scaled& argument, Accuracy accuracy);
  Estimate inverse_tail(const Scaled& x, Accuracy accuracy);

  precise::Function function_;
  Parameters parameters_;
  /// For inverse_tail().
  std::unique_ptr<Special> log_;
  std::unique_ptr<Special> tail_;
  /// By the leading bits of the argument.
  std::unordered_map<std::uint64_t, std::unique_ptr<Patch>> patches_;
};

}  // namespace warptab::lut
