// A special function of an argument and of one parameter that varies too, such as J_y(x).
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "lut/formula/chebyshev.hpp"
#include "lut/formula/special.hpp"

namespace warptab::lut {

/// Does for two variables what Special does for one: where a rectangle of the plane is asked for often, Boost's values
/// are expanded in a double Chebyshev series. That takes hundreds of them, so the series keeps only the digits that a
/// table of the given type can need, and states the rest as its uncertainty.
class Bivariate {
 public:
  /// `parameters[varying]` is replaced in each call.
  Bivariate(precise::Function function, const Parameters& parameters, std::size_t varying, bool for_float);
  ~Bivariate();
  Bivariate(const Bivariate&) = delete;
  Bivariate& operator=(const Bivariate&) = delete;

  /// Gives nothing where there is no series yet, and the caller must ask Boost.
  std::optional<Estimate> operator()(Wide x, const Parameters& parameters);

 private:
  struct Patch;

  std::vector<std::vector<Wide>> values_on(const Patch& patch) const;
  void expand(Patch& patch) const;

  precise::Function function_;
  Parameters parameters_;
  std::size_t varying_;
  ChebyshevNodes nodes_;
  /// The error of a series, as a share of its largest value.
  double accuracy_;
  /// By the middle of the widest patches, which span a binade of the argument and 2 in the parameter.
  std::map<std::pair<double, double>, std::unique_ptr<Patch>> patches_;
};

}  // namespace warptab::lut
