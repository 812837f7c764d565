#include "lut/distribution/named_laws.hpp"

#include <fmt/format.h>

#include <memory>

#include <algorithm>
#include "base/counted.hpp"
#include "lut/distribution/density.hpp"
#include "lut/distribution/discrete.hpp"
#include "lut/formula/formula.hpp"

namespace warptab::lut {
namespace {

struct ParameterRange {
  std::string_view text;
  bool (*holds)(double);
};

constexpr ParameterRange any_number{"finite", [](double) { return true; }};
constexpr ParameterRange above_zero{"above 0", [](double x) { return x > 0; }};
constexpr ParameterRange not_negative{"0 or more", [](double x) { return x >= 0; }};
constexpr ParameterRange a_chance{"from 0 to 1", [](double x) { return x >= 0 && x <= 1; }};
constexpr ParameterRange some_chance{"above 0 and at most 1", [](double x) { return x > 0 && x <= 1; }};
constexpr ParameterRange a_count{"a whole number, 0 or more", [](double x) { return x >= 0 && x == std::floor(x); }};

struct LawParameter {
  std::string_view name;
  const ParameterRange* range = nullptr;
};

/// All but the names are formulas, in which the parameters are a and b.
struct LawDefinition {
  std::string_view name;
  std::array<LawParameter, 2> parameters;
  /// The ends of the support. An empty one is infinite.
  std::string_view low;
  std::string_view high;
  /// A value in the bulk of the law. For a discrete law it is the likeliest.
  std::string_view centre;
  /// About the width of the bulk. It is empty for a discrete law.
  std::string_view width;
  /// The density at x, on any scale. For a discrete law it is the probability of x + 1 over that of x.
  std::string_view formula;
};

// clang-format off
constexpr LawDefinition law_definitions[] = {
    {"uniform", {{{"low", &any_number}, {"high", &any_number}}}, "a", "b", "(a + b) / 2", "b - a", "1"},
    {"normal", {{{"mu", &any_number}, {"sigma", &above_zero}}}, "", "", "a", "b", "exp(-((x - a) / b)^2 / 2)"},
    {"lognormal", {{{"mu", &any_number}, {"sigma", &above_zero}}}, "0", "", "exp(a)", "exp(a) * min(b, 1)",
     "exp(-((log(x) - a) / b)^2 / 2) / x"},
    {"exponential", {{{"scale", &above_zero}}}, "0", "", "a", "a", "exp(-x / a)"},
    {"gamma", {{{"shape", &above_zero}, {"scale", &above_zero}}}, "0", "", "a * b", "min(a, sqrt(a)) * b",
     "exp((a - 1) * log(x / (a * b)) + a - x / b)"},
    {"inverse_gamma", {{{"shape", &above_zero}, {"scale", &above_zero}}}, "0", "", "b / a", "b / a / sqrt(1 + a)",
     "exp(-(a + 1) * log(x * a / b) + a - b / x)"},
    {"chi_squared", {{{"k", &above_zero}}}, "0", "", "a", "min(a, sqrt(a))", "exp((a / 2 - 1) * log(x / a) + (a - x) / 2)"},
    {"beta", {{{"a", &above_zero}, {"b", &above_zero}}}, "0", "1", "a / (a + b)", "min(a, b) / (a + b) / sqrt(1 + min(a, b))",
     "exp((a - 1) * log(x * (a + b) / a) + (b - 1) * log((1 - x) * (a + b) / b))"},
    {"student_t", {{{"nu", &above_zero}}}, "", "", "0", "1", "exp(-(a + 1) / 2 * log1p(x * x / a))"},
    {"fisher_f", {{{"d1", &above_zero}, {"d2", &above_zero}}}, "0", "", "1", "1 / sqrt(1 + min(a, b))",
     "exp((a / 2 - 1) * log(x) - (a + b) / 2 * log((a * x + b) / (a + b)))"},
    {"cauchy", {{{"location", &any_number}, {"scale", &above_zero}}}, "", "", "a", "b", "1 / (1 + ((x - a) / b)^2)"},
    {"laplace", {{{"location", &any_number}, {"scale", &above_zero}}}, "", "", "a", "b", "exp(-abs(x - a) / b)"},
    {"logistic", {{{"location", &any_number}, {"scale", &above_zero}}}, "", "", "a", "b", "1 / (1 + cosh((x - a) / b))"},
    {"gumbel", {{{"location", &any_number}, {"scale", &above_zero}}}, "", "", "a", "b",
     "exp((a - x) / b - exp((a - x) / b))"},
    {"weibull", {{{"shape", &above_zero}, {"scale", &above_zero}}}, "0", "", "b", "b / max(a, 1)",
     "(x / b)^a * exp(-(x / b)^a) / x"},
    {"pareto", {{{"shape", &above_zero}, {"scale", &above_zero}}}, "b", "", "b + b / a", "b / a", "(b / x)^(a + 1)"},

    {"poisson", {{{"mean", &not_negative}}}, "0", "", "floor(a)", "", "a / (x + 1)"},
    {"binomial", {{{"n", &a_count}, {"p", &a_chance}}}, "b == 1 ? a : 0", "a", "min(floor((a + 1) * b), a)", "",
     "(a - x) * b / ((x + 1) * (1 - b))"},
    {"negative_binomial", {{{"n", &above_zero}, {"p", &some_chance}}}, "0", "", "floor(max(a - 1, 0) * (1 - b) / b)", "",
     "(x + a) * (1 - b) / (x + 1)"},
};
// clang-format on

std::string signature_of(const LawDefinition& law) {
  const auto& [first, second] = law.parameters;
  return fmt::format("{}({}{}{})", law.name, first.name, second.name.empty() ? "" : ", ", second.name);
}

const LawDefinition& law_called(const read::Expression& call) {
  const bool is_named = call.kind == read::Expression::Kind::call || call.kind == read::Expression::Kind::name;
  std::vector<std::string> signatures;
  for (const LawDefinition& law : law_definitions) {
    if (is_named && law.name == call.text) return law;
    signatures.push_back(signature_of(law));
  }
  fail(call.where,
       "there is no distribution '{}'\nnote: the laws are {}\n"
       "note: density, cdf or weights says that 'source' or 'formula' holds one of your own",
       call.text, fmt::join(signatures, ", "));
}

/// A definition with the values of its parameters.
class NamedLaw {
 public:
  NamedLaw(const read::Expression& call, const manifest::LutOptions& options, Inputs& inputs)
      : definition_(law_called(call)), where_(call.where), inputs_(inputs) {
    const std::size_t count = definition_.parameters[1].name.empty() ? 1 : 2;
    if (call.operands.size() != count) {
      fail(where_, "{} takes {}, not {}", signature_of(definition_), counted(count, "parameter"), call.operands.size());
    }
    for (std::size_t i = 0; i < count; ++i) {
      const auto& [name, range] = definition_.parameters[i];
      parameters_[i] = constant_value(call.operands[i], options, inputs);
      if (!std::isfinite(parameters_[i].high) || !range->holds(parameters_[i].high)) {
        fail(call.operands[i].where, "in {}, {} must be {}, but it is {:g}", signature_of(definition_), name,
             range->text, parameters_[i].high);
      }
    }
    formula_ = std::make_shared<Formula>(built_in_formula(definition_.formula, parameters_, inputs));
    low_ = definition_.low.empty() ? -HUGE_VAL : value_of(definition_.low);
    high_ = definition_.high.empty() ? HUGE_VAL : value_of(definition_.high);
    centre_ = value_of(definition_.centre);
  }

  Law law() const { return definition_.width.empty() ? Law(outcomes()) : Law(law_of_density(density())); }

 private:
  Wide value_of(std::string_view text) const {
    Formula formula = built_in_formula(text, parameters_, inputs_);
    return formula.value_of(formula.result, {}).value;
  }

  Density density() const {
    if (!(low_ < high_)) fail(where_, "in {}, low must be less than high", signature_of(definition_));
    Density found{.at = [formula = formula_](Wide x) { return formula->scaled_value_of(formula->result, {x}); },
                  .where = where_};
    found.points = points_towards(low_, found);
    std::ranges::reverse(found.points);
    found.points.push_back(centre_);
    std::ranges::copy(points_towards(high_, found), std::back_inserter(found.points));
    return found;
  }

  /// Steps that double, from the centre to an end, or until what lies beyond is negligible.
  std::vector<Wide> points_towards(Wide end, const Density& density) const {
    const double width = value_of(definition_.width).high;
    const Scaled negligible = density.at(centre_) * Estimate{width} * Estimate{negligible_probability / 1024};
    std::vector<Wide> points;
    for (double distance = width; std::isnormal(distance) && distance < 0x1p1000; distance *= 2) {
      const bool reaches_end = 2 * distance >= std::abs((end - centre_).high);
      points.push_back(reaches_end ? end : centre_ + (end < centre_ ? -distance : distance));
      if (reaches_end || density.at(points.back()) * Estimate{distance} < negligible) return points;
    }
    fail(where_, "the tail of this {} reaches beyond the range of a double", definition_.name);
  }

  /// From the likeliest outcome outwards, each weight follows from its neighbour's.
  DiscreteLaw outcomes() const {
    const auto ratio = [&](double x) { return formula_->value_of(formula_->result, {x}).value; };
    DiscreteLaw law = {{centre_.high, 1}};
    const auto goes_on = [&] {
      if (law.size() > most_outcomes || centre_.high > 0x1p52) {
        fail(where_, "this {} has more than {} outcomes that a word can reach", definition_.name, most_outcomes);
      }
      return law.back().weight.high > negligible_probability;
    };
    for (double x = centre_.high - 1; x >= low_.high && goes_on(); --x)
      law.push_back({x, law.back().weight / ratio(x)});
    std::ranges::reverse(law);
    for (double x = centre_.high; x < high_.high && goes_on(); ++x)
      law.push_back({x + 1, law.back().weight * ratio(x)});
    return law;
  }

  const LawDefinition& definition_;
  Location where_;
  Inputs& inputs_;
  Parameters parameters_;
  std::shared_ptr<Formula> formula_;
  Wide low_;
  Wide high_;
  Wide centre_;
};

}  // namespace

Law named_law(const read::Expression& call, const manifest::LutOptions& options, Inputs& inputs) {
  return NamedLaw(call, options, inputs).law();
}

}  // namespace warptab::lut
