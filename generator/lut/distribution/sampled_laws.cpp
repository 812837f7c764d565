#include <memory>
#include <numeric>

#include <algorithm>
#include "lut/distribution/cdf.hpp"
#include "lut/distribution/density.hpp"
#include "lut/distribution/own_laws.hpp"
#include "lut/evaluator.hpp"
#include "lut/fit/target.hpp"
#include "lut/load/grid.hpp"

namespace warptab::lut {
namespace {

/// A table of one input and one output, between its knots.
class SampledCurve {
 public:
  explicit SampledCurve(const Samples& samples) : knots_(samples.axes.front().knots) {
    std::ranges::transform(samples.values, std::back_inserter(values_), &read::Number::real);
    const bool is_straight =
        samples.interpolation == Interpolation::linear && !samples.scales.axes[0] && !samples.scales.outputs;
    if (!is_straight) interpolate_.emplace(exact_form(samples, Scalar::f64));
  }

  /// A straight line is computed here with all the digits of a Wide, which a tail needs where the line reaches zero.
  Estimate operator()(Wide x) const {
    const auto after = std::upper_bound(knots_.begin() + 1, knots_.end() - 1, x, std::less<Wide>());
    const auto cell = static_cast<std::size_t>(after - knots_.begin()) - 1;
    const double first = values_[cell];
    const double second = values_[cell + 1];
    if (!(x < knots_.back())) return {values_.back()};
    if (interpolate_) {
      const double value = (*interpolate_)({&x.high, 1}).front();
      const double rounding_of_x = std::abs((second - first) / (knots_[cell + 1] - knots_[cell]) * x.high);
      return {value, (std::abs(first) + std::abs(second) + std::abs(value)) * 0x1p-47 + rounding_of_x * 0x1p-50};
    }
    return {((knots_[cell + 1] - x) * first + (x - knots_[cell]) * second) / exact_sum(knots_[cell + 1], -knots_[cell]),
            std::abs(x.low) * std::abs(second - first) / (knots_[cell + 1] - knots_[cell]) * 0x1p-51};
  }

 private:
  std::vector<double> knots_;
  std::vector<double> values_;
  std::optional<Evaluator> interpolate_;
};

Location place_of_value(const Samples& samples, std::size_t index) {
  return {samples.where.file, samples.values[index].offset};
}

/// The knots, and for a staircase the steps between them.
std::vector<double> breaks_of_samples(const Samples& samples) {
  const std::vector<double>& knots = samples.axes.front().knots;
  std::vector<double> breaks = knots;
  for (std::size_t i = 1; i < knots.size() && samples.interpolation == Interpolation::nearest; ++i) {
    breaks.push_back(std::midpoint(knots[i - 1], knots[i]));
  }
  sort_unique(breaks);
  return breaks;
}

Law density_of_samples(const Samples& samples) {
  const auto curve = std::make_shared<const SampledCurve>(samples);
  const std::vector<double> breaks = breaks_of_samples(samples);
  return law_of_density({.at = [curve](Wide x) { return Scaled((*curve)(x)); },
                         .points = {breaks.begin(), breaks.end()},
                         .breaks = breaks,
                         .where = samples.where});
}

/// A first value above 0 is the probability of the first knot itself.
Law cdf_of_samples(const Samples& samples, std::vector<std::string>& notes) {
  for (std::size_t i = 1; i < samples.values.size(); ++i) {
    if (samples.values[i].real() >= samples.values[i - 1].real()) continue;
    fail(place_of_value(samples, i), "the CDF falls from {} to {} here, and it must never fall",
         samples.values[i - 1].real(), samples.values[i].real());
  }
  if (const double top = samples.values.back().real(); top != 1) {
    notes.push_back(fmt::format("the CDF ends at {}, so its values are divided by that", top));
  }
  // A spline can fall between knots at which it rises.
  constexpr int parts = 16;
  const std::vector<double> breaks = breaks_of_samples(samples);
  std::vector<double> inputs = breaks;
  for (std::size_t i = 1; i < breaks.size() && samples.interpolation != Interpolation::linear; ++i) {
    for (int part = 1; part < parts; ++part)
      inputs.push_back(doubles.between(breaks[i - 1], breaks[i], 1.0 * part / parts));
  }
  const RisingFunction cdf([curve = std::make_shared<const SampledCurve>(samples)](double x) { return (*curve)(x); },
                           inputs, breaks);
  if (const std::optional<double> x = cdf.first_fall()) {
    fail(samples.where, "the interpolated CDF falls after x = {}\nnote: interpolation = \"pchip\" never does", *x);
  }
  return law_of_cdf(cdf, 0);
}

Law weights_of_samples(const Samples& samples) {
  const double greatest = std::ranges::max(samples.values, {}, &read::Number::real).real();
  DiscreteLaw law;
  for (std::size_t i = 0; i < samples.values.size(); ++i) {
    const std::vector<double>& knots = samples.axes.front().knots;
    const double outcome =
        samples.interpolation == Interpolation::index ? knots.front() + static_cast<double>(i) : knots[i];
    law.push_back({outcome, std::ldexp(samples.values[i].real(), -std::ilogb(greatest))});
  }
  return law;
}

void check_samples_of_law(const Samples& samples, LawContent content) {
  if (samples.axes.size() != 1 || samples.outputs.size() != 1 || samples.family || !samples.shapers.empty()) {
    fail(samples.where,
         "a distribution needs one table, with one input and one output\n"
         "note: 'inputs' and 'outputs' choose the columns");
  }
  if (content != LawContent::weights && samples.interpolation == Interpolation::index) {
    fail(samples.where, "the values have no inputs\nnote: give the range over which they lie as 'domain'");
  }
  const std::string_view noun = content == LawContent::weights ? "weight"
                                : content == LawContent::cdf   ? "CDF"
                                                               : "density";
  for (std::size_t i = 0; i < samples.values.size(); ++i) {
    if (const double value = samples.values[i].real(); !(value >= 0) || std::isinf(value)) {
      fail(place_of_value(samples, i), "the {} is {} here, and it must be finite and not negative", noun, value);
    }
  }
  if (std::ranges::all_of(samples.values, [](const read::Number& value) { return value.real() == 0; })) {
    fail(samples.where, "the {} is zero everywhere", noun);
  }
}

}  // namespace

Law law_of_samples(LawContent content, const manifest::LutOptions& options, Inputs& inputs,
                   std::vector<std::string>& notes) {
  refuse_keys({&options.variables, &options.constants}, "a table that has no formula");
  if (content == LawContent::weights) refuse_keys({&options.interpolation, &options.output_scale}, "weights");
  // The table's type is that of its results. The samples keep all their digits.
  manifest::LutOptions reading = options;
  reading.type.set("double");
  const Samples samples = load_samples(reading, inputs);
  check_samples_of_law(samples, content);
  notes.insert(notes.end(), samples.notes.begin(), samples.notes.end());
  if (content == LawContent::density) return density_of_samples(samples);
  return content == LawContent::cdf ? cdf_of_samples(samples, notes) : weights_of_samples(samples);
}

}  // namespace warptab::lut
