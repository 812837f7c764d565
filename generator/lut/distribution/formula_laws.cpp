#include <memory>

#include "lut/distribution/cdf.hpp"
#include "lut/distribution/density.hpp"
#include "lut/distribution/discrete.hpp"
#include "lut/distribution/own_laws.hpp"
#include "lut/fit/critical_points.hpp"
#include "lut/fit/formula_target.hpp"

namespace warptab::lut {
namespace {

using manifest::LutOptions;

/// Unlike a table of the formula, a density may have a pole at an end, or at a kink, if its integral is finite.
Law density_of_formula(const LutOptions& options, Inputs& inputs) {
  const std::vector<Wide> ends = read_domain(options, doubles);
  const auto formula = std::make_shared<Formula>(read_formula(options, 1, false, inputs));
  const CriticalPoints critical = find_critical_points(*formula, {}, 0, ends[0].high, ends[1].high);
  Density density{.at = [formula](Wide x) { return formula->scaled_value_of(formula->result, {x}); },
                  .points = {ends[0]},
                  .breaks = critical.breaks,
                  .where = options.formula.where(),
                  .variable = formula->variables.front()};
  // A term that is zero at one input changes its sign there and again at the next. One point serves for both.
  const auto are_apart = [](double a, double b) { return b - a > std::max(std::abs(a) * 0x1p-48, 0x1p-900); };
  for (const double x : critical.all) {
    if (are_apart(density.points.back().high, x) && are_apart(x, ends[1].high)) density.points.emplace_back(x);
  }
  density.points.push_back(ends[1]);
  return law_of_density(density);
}

/// The law is that of the variable, given that it lies in the domain.
Law cdf_of_formula(const LutOptions& options, Inputs& inputs) {
  const Target target = formula_to_invert(options, inputs);
  const RisingFunction cdf = as_rising_function(target);
  if (const std::optional<double> x = cdf.first_fall()) {
    fail(target.where, "the CDF falls after {}, and it must never fall", target.place({*x}));
  }
  const Estimate bottom = cdf(cdf.low());
  const Estimate top = cdf(cdf.high());
  if (!((top.value - bottom.value).high > (top.uncertainty + bottom.uncertainty) * 0x1p50)) {
    fail(target.where, "the CDF hardly rises over the domain\nnote: widen the domain, or give the density");
  }
  return law_of_cdf(cdf, bottom.value);
}

/// The outcomes are the whole numbers of the domain.
Law weights_of_formula(const LutOptions& options, Inputs& inputs) {
  const std::vector<Wide> ends = read_domain(options, doubles);
  const double first = std::ceil(ends[0].high);
  const double count = std::floor(ends[1].high) - first + 1;
  if (count < 1 || count > most_outcomes || std::abs(first) > 0x1p52) {
    fail(options.domain.where(), "the outcomes are the whole numbers of the domain, and there must be from 1 to {}",
         most_outcomes);
  }
  Formula formula = read_formula(options, 1, false, inputs);
  std::vector<Scaled> weights;
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
    const double x = first + static_cast<double>(i);
    const Scaled weight = formula.scaled_value_of(formula.result, {x});
    weights.push_back(weight.digits.could_be_zero() ? Estimate{} : weight);
    if (const double digits = weights.back().digits.value.high; !(digits >= 0) || std::isinf(digits)) {
      fail(options.formula.where(), "the weight at {} = {} is {:g}, and it must be finite and not negative",
           formula.variables.front(), x, weight.plain().value.high);
    }
  }
  const Scaled greatest = *std::max_element(weights.begin(), weights.end());
  if (greatest.digits.size() == 0) fail(options.formula.where(), "every weight is zero");
  DiscreteLaw law;
  for (const Scaled& weight : weights) {
    law.push_back({first + static_cast<double>(law.size()), (weight / greatest).plain().value});
  }
  return law;
}

}  // namespace

Law law_of_formula(LawContent content, const LutOptions& options, Inputs& inputs) {
  if (options.domain->size() != 2) {
    fail(options.domain.where(),
         "the formula of a distribution needs a 'domain' of one variable, such as [0, 20]\n"
         "note: for a tail without an end, give a far one, such as 1e30");
  }
  if (content == LawContent::density) return density_of_formula(options, inputs);
  return content == LawContent::cdf ? cdf_of_formula(options, inputs) : weights_of_formula(options, inputs);
}

}  // namespace warptab::lut
