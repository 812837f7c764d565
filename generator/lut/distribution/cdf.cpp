#include "lut/distribution/cdf.hpp"

#include <algorithm>
#include <memory>

namespace warptab::lut {
namespace {

/// `end` is the function's value at the tail's end, and `rise` leads from there to the other end.
Tail tail_of_cdf(const std::shared_ptr<const RisingFunction>& cdf, Wide end, Wide rise) {
  const int sign = rise.high > 0 ? 1 : -1;
  Tail tail;
  tail.quantile = [=](double p) { return cdf->inverse(end + rise * p) * sign; };
  tail.probability = [=](Wide value) {
    const Estimate y = (*cdf)(std::clamp(value.high * sign, cdf->low(), cdf->high()));
    const double uncertainty = y.uncertainty + std::abs(end.high) * 0x1p-100;
    return Estimate{(y.value - end) / rise, uncertainty / std::abs(rise.high)};
  };
  std::vector<Wide> levels = cdf->values_at_breaks();
  levels.push_back((*cdf)(cdf->low()).value);
  for (const Wide level : levels) tail.breaks.push_back((level - end) / rise);
  return tail;
}

}  // namespace

ContinuousLaw law_of_cdf(RisingFunction cdf, Wide bottom) {
  const Wide top = cdf(cdf.high()).value;
  const auto shared = std::make_shared<const RisingFunction>(std::move(cdf));
  return {tail_of_cdf(shared, bottom, top - bottom), tail_of_cdf(shared, top, bottom - top)};
}

}  // namespace warptab::lut
