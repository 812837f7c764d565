#include "lut/formula/special.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>
#include <vector>

#include "lut/formula/chebyshev.hpp"

namespace warptab::lut {
namespace {

using precise::Function;

constexpr int terms = 24;
/// The widest patches are quarters of a binade, on which a singularity at 0 costs 4 bits a term.
constexpr int patch_shift = 50;
/// A place that is asked for no more often than this is not worth a series.
constexpr int direct_calls = 8;
constexpr double series_accuracy = 0x1p-92;
constexpr Wide ln_2(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);

/// Clenshaw's recurrence in doubles, with its roundings carried in a second one (Jiang and others, 2011). Terms from
/// `wide_terms` on are so small that their roundings do not count.
Wide sum_series(const std::vector<Wide>& series, std::size_t wide_terms, Wide u) {
  struct Split {
    double rough = 0;
    double rest = 0;
  };
  Split next;
  Split after;
  for (std::size_t k = series.size(); k-- > 0;) {
    const double times = k == 0 ? 1 : 2;
    const double factor = times * u.high;
    Split current{factor * next.rough + (series[k].high - after.rough)};
    if (k < wide_terms) {
      const Wide product = exact_product(factor, next.rough);
      const Wide term = exact_sum(series[k].high, -after.rough);
      const double lost = exact_sum(product.high, term.high).low + product.low + term.low + series[k].low;
      current.rest = factor * next.rest + (lost + times * u.low * next.rough - after.rest);
    }
    after = std::exchange(next, current);
  }
  return exact_sum(next.rough, next.rest);
}

}  // namespace

struct Special::Patch {
  double middle;
  /// A power of two.
  double radius;
  int calls = 0;
  /// Once it is expanded, a patch has either a series or two halves.
  std::vector<Wide> series;
  std::array<std::unique_ptr<Patch>, 2> halves;
  std::size_t wide_terms = 0;
  double largest_slope = 0;
  double uncertainty = 0;
};

Special::Special(Function function, const Parameters& parameters) : function_(function), parameters_(parameters) {}
Special::~Special() = default;

Wide Special::from_boost(Wide x) const {
  const Function function = function_ == Function::log ? Function::log1p : function_;
  return precise::evaluate(function, x, parameters_);
}

Estimate Special::direct(Estimate x) const {
  Estimate y{from_boost(x.value)};
  y.uncertainty = y.size() * 0x1p-100 + (x.size() > 0 ? std::numeric_limits<double>::denorm_min() : 0);
  if (x.uncertainty == 0 && x.value.low == 0) return y;
  const double step = std::max(x.uncertainty, x.size() * 0x1p-70);
  const double change = std::abs((from_boost(x.value + step) - y.value).high);
  if (std::isfinite(change)) y.uncertainty += change * ((x.uncertainty + x.size() * 0x1p-104) / step);
  return y;
}

void Special::expand(Patch& patch) const {
  static const ChebyshevNodes nodes(terms);
  std::array<Wide, terms> values;
  double least = std::numeric_limits<double>::infinity();
  double largest = 0;
  for (int node = 0; node < terms; ++node) {
    values[node] = from_boost(patch.middle + nodes[node] * patch.radius);
    least = std::min(least, std::abs(values[node].high));
    largest = std::max(largest, std::abs(values[node].high));
  }
  std::vector<Wide> series = nodes.series_through(values);

  patch.uncertainty = std::max(largest * series_accuracy, 0x1p-1060);
  while (series.size() > 1 && std::abs(series.back().high) <= patch.uncertainty / 4) series.pop_back();
  // A function that falls by many decades needs narrow patches, or its small values would lose their digits.
  const bool even_in_size = least >= largest * 0x1p-20 || largest < 0x1p-1000;
  if (series.size() + 2 > terms || !even_in_size) {
    const double radius = patch.radius / 2;
    patch.halves = {std::make_unique<Patch>(Patch{patch.middle - radius, radius}),
                    std::make_unique<Patch>(Patch{patch.middle + radius, radius})};
    return;
  }
  for (std::size_t k = 0; k < series.size(); ++k) {
    if (std::abs(series[k].high) > largest * 0x1p-46) patch.wide_terms = k + 1;
    patch.largest_slope += static_cast<double>(k * k) * std::abs(series[k].high);
  }
  patch.series = std::move(series);
}

Estimate Special::from_patches(Estimate x, Accuracy accuracy) {
  if (accuracy == Accuracy::full || !(x.size() > 0x1p-1000 && x.size() < 0x1p1000)) return direct(x);
  const std::uint64_t key = std::bit_cast<std::uint64_t>(x.value.high) >> patch_shift;
  std::unique_ptr<Patch>& widest = patches_[key];
  if (!widest) {
    const auto start = std::bit_cast<double>(key << patch_shift);
    const auto end = std::bit_cast<double>((key + 1) << patch_shift);
    widest = std::make_unique<Patch>(Patch{(start + end) / 2, std::abs(end - start) / 2});
  }

  Patch* patch = widest.get();
  while (patch->series.empty()) {
    if (patch->halves[0]) {
      patch = patch->halves[x.value < patch->middle ? 0 : 1].get();
    } else if (++patch->calls <= direct_calls || patch->radius < x.size() * 0x1p-50) {
      return direct(x);
    } else {
      expand(*patch);
    }
  }
  const Wide offset = x.value - patch->middle;
  return {sum_series(patch->series, patch->wide_terms, {offset.high / patch->radius, offset.low / patch->radius}),
          patch->uncertainty + patch->largest_slope * (x.uncertainty / patch->radius)};
}

/// exp(x) = 2^k exp(x - k ln 2), with the rest in [1, 1.7), so that three patches serve every argument.
Scaled Special::exponential(Estimate x, Accuracy accuracy) {
  // Out of Scaled's range, any exponent beyond it serves.
  if (x.size() > Scaled::most_exponent) return {{1.0}, 2 * (x.value.high > 0 ? 1 : -1) * Scaled::most_exponent};
  const double k = std::floor((x.value.high - 1) / ln_2.high);
  return {from_patches({x.value - ln_2 * k, x.uncertainty + x.size() * 0x1p-103}, accuracy), static_cast<int>(k)};
}

/// log(x) = k ln 2 + log1p(x / 2^k - 1), which keeps every digit near x = 1. The patches are those of log1p.
Estimate Special::logarithm(const Scaled& argument, Accuracy accuracy) {
  const Estimate& x = argument.digits;
  if (x.could_be_zero()) return unknown_estimate;
  if (x.value.high < 0) return no_estimate;
  if (x.value.high == 0) return {-std::numeric_limits<double>::infinity()};
  if (std::isinf(x.value.high)) return x;
  const int k = std::ilogb(x.value.high * 0.75) + 1 + argument.exponent;
  const Estimate near_one = argument.in_units_of(k);
  const Estimate rest = from_patches({near_one.value - 1, near_one.uncertainty}, accuracy);
  return {ln_2 * k + rest.value, rest.uncertainty + std::abs(k) * 0x1p-103};
}

/// As a function of log(x), erfcinv needs a few dozen patches for a thousand binades.
Estimate Special::inverse_tail(const Scaled& x, Accuracy accuracy) {
  if (!tail_) {
    log_ = std::make_unique<Special>(Function::log);
    tail_ = std::make_unique<Special>(Function::erfcinv_of_exp);
  }
  return tail_->from_patches(log_->logarithm(x, accuracy), accuracy);
}

Scaled Special::operator()(const Scaled& argument, Accuracy accuracy) {
  const Estimate x = argument.plain();
  if (std::isnan(x.value.high)) return x;
  if (std::isfinite(x.size()) && !std::isfinite(x.uncertainty)) return unknown_estimate;
  if (function_ == Function::exp) return exponential(x, accuracy);
  if (function_ == Function::log) return logarithm(argument, accuracy);
  if (function_ == Function::erfcinv && x.value.high > 1)
    return -(*this)(Estimate{2 - x.value, x.uncertainty}, accuracy);
  if (function_ == Function::erfcinv && x.value.high > 0 && x.value.high < 0x1p-4)
    return inverse_tail(argument, accuracy);
  // Infinity stands for a number past the range of double, where a function that levels off has done so.
  if (std::isinf(x.value.high)) {
    const Wide far = from_boost(std::copysign(0x1p200, x.value.high));
    const bool level = std::abs((far - from_boost(std::copysign(0x1p201, x.value.high))).high) < 0x1p-100;
    return level || std::isinf(far.high) ? Estimate{far} : no_estimate;
  }
  if ((function_ == Function::sin || function_ == Function::cos) && x.size() > 8 && accuracy == Accuracy::cached) {
    const Wide turns = rounded_down(x.value / (2 * wide_pi)) - 1;
    return from_patches({x.value - 2 * wide_pi * turns, x.uncertainty + x.size() * 0x1p-102}, accuracy);
  }
  return from_patches(x, accuracy);
}

}  // namespace warptab::lut
