// From a formula's syntax to its terms.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "base/ascii.hpp"
#include "base/blanks.hpp"
#include "base/counted.hpp"
#include "lut/formula/formula.hpp"
#include "read/expression.hpp"

namespace warptab::lut {
namespace {

using precise::Function;
using read::Expression;
using Kind = Term::Kind;

/// These names never reach C++, so a constant may be called M_E or M_PI.
void check_name(std::string_view name, std::string_view what, Location where) {
  if (!name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_name_letter)) return;
  fail(where, "the {} '{}' cannot stand in a formula; use ASCII letters, digits and underscores, and no digit first",
       what, name);
}

/// A function or operator: one term, or a formula in its arguments a, b and c.
struct Definition {
  std::string_view name;
  std::size_t arguments;
  std::string_view formula;
  Kind kind = Kind::special;
  Function function{};
};

// clang-format off
constexpr Definition definitions[] = {
    {"+", 2, "", Kind::add}, {"-", 2, "", Kind::subtract}, {"*", 2, "", Kind::multiply}, {"/", 2, "", Kind::divide},
    {"^", 2, "", Kind::power}, {"<", 2, "", Kind::is_negative}, {"==", 2, "", Kind::is_zero},
    {"+", 1, "a"}, {"-", 1, "0 - a"}, {"!", 1, "a == 0"}, {"%", 2, "fmod(a, b)"},
    {">", 2, "b < a"}, {"<=", 2, "b < a ? 0 : 1"}, {">=", 2, "a < b ? 0 : 1"}, {"!=", 2, "a == b ? 0 : 1"},
    {"&&", 2, "a != 0 ? b != 0 : 0"}, {"||", 2, "a != 0 ? 1 : b != 0"},

    {"abs", 1, "a < 0 ? -a : a"}, {"fabs", 1, "abs(a)"}, {"sign", 1, "(a > 0) - (a < 0)"},
    {"copysign", 2, "b < 0 ? -abs(a) : abs(a)"}, {"min", 2, "b < a ? b : a"}, {"max", 2, "a < b ? b : a"},
    {"fmin", 2, "min(a, b)"}, {"fmax", 2, "max(a, b)"}, {"fdim", 2, "max(a - b, 0)"}, {"fma", 3, "a * b + c"},
    {"clamp", 3, "min(max(a, b), c)"}, {"floor", 1, "", Kind::floor}, {"ceil", 1, "-floor(-a)"},
    {"trunc", 1, "a < 0 ? ceil(a) : floor(a)"}, {"round", 1, "copysign(floor(abs(a) + 0.5), a)"},
    {"rint", 1, "a - floor(a) == 0.5 ? 2 * round(a / 2) : round(a)"}, {"nearbyint", 1, "rint(a)"},
    {"fmod", 2, "a - b * trunc(a / b)"}, {"remainder", 2, "a - b * rint(a / b)"},

    {"pow", 2, "a ^ b"}, {"sqrt", 1, "", Kind::square_root}, {"rsqrt", 1, "1 / sqrt(a)"},
    {"cbrt", 1, "copysign(abs(a) ^ (1 / 3), a)"}, {"hypot", 2, "sqrt(a * a + b * b)"}, {"ldexp", 2, "a * 2 ^ b"},
    {"exp", 1, "", Kind::special, Function::exp}, {"expm1", 1, "", Kind::special, Function::expm1},
    {"exp2", 1, "2 ^ a"}, {"exp10", 1, "10 ^ a"},
    {"log", 1, "", Kind::special, Function::log}, {"log1p", 1, "", Kind::special, Function::log1p},
    {"ln", 1, "log(a)"}, {"log2", 1, "log(a) / log(2)"}, {"log10", 1, "log(a) / log(10)"},

    {"sin", 1, "", Kind::special, Function::sin}, {"cos", 1, "", Kind::special, Function::cos},
    {"tan", 1, "sin(a) / cos(a)"}, {"sinpi", 1, "sin(pi * a)"}, {"cospi", 1, "cos(pi * a)"},
    {"atan", 1, "", Kind::special, Function::atan}, {"asin", 1, "2 * atan(a / (1 + sqrt((1 - a) * (1 + a))))"},
    {"acos", 1, "a < 0 ? pi / 2 - asin(a) : 2 * atan(sqrt((1 - a) / (1 + a)))"},
    {"atan2", 2, "abs(b) < abs(a) ? copysign(pi / 2, a) - atan(b / a) : "
                 "b == 0 ? 0 : atan(a / b) + (b < 0 ? copysign(pi, a) : 0)"},
    {"sinh", 1, "(expm1(a) - expm1(-a)) / 2"}, {"cosh", 1, "(exp(a) + exp(-a)) / 2"},
    {"tanh", 1, "", Kind::special, Function::tanh}, {"atanh", 1, "(log1p(a) - log1p(-a)) / 2"},
    {"asinh", 1, "copysign(log1p(abs(a) + a * a / (1 + hypot(a, 1))), a)"},
    {"acosh", 1, "log(a + sqrt(a - 1) * sqrt(a + 1))"},

    {"erf", 1, "", Kind::special, Function::erf}, {"erfc", 1, "", Kind::special, Function::erfc},
    {"erfcx", 1, "", Kind::special, Function::erfcx}, {"erfinv", 1, "", Kind::special, Function::erfinv},
    {"erfcinv", 1, "", Kind::special, Function::erfcinv},
    {"normcdf", 1, "erfc(-a / sqrt(2)) / 2"}, {"normcdfinv", 1, "-sqrt(2) * erfcinv(2 * a)"},
    {"tgamma", 1, "", Kind::special, Function::tgamma}, {"lgamma", 1, "", Kind::special, Function::lgamma},
    {"digamma", 1, "", Kind::special, Function::digamma}, {"gamma", 1, "tgamma(a)"},
    {"beta", 2, "tgamma(a) * tgamma(b) / tgamma(a + b)"},
    {"gamma_p", 2, "", Kind::special, Function::gamma_p}, {"gamma_q", 2, "", Kind::special, Function::gamma_q},
    {"ibeta", 3, "", Kind::special, Function::ibeta}, {"ibetac", 3, "ibeta(b, a, 1 - c)"},
    {"gammainc", 2, "gamma_p(a, b)"}, {"gammaincc", 2, "gamma_q(a, b)"},
    {"betainc", 3, "ibeta(a, b, c)"}, {"betaincc", 3, "ibetac(a, b, c)"},

    {"cyl_bessel_j", 2, "", Kind::special, Function::bessel_j},
    {"cyl_neumann", 2, "", Kind::special, Function::bessel_y},
    {"cyl_bessel_i", 2, "", Kind::special, Function::bessel_i},
    {"cyl_bessel_k", 2, "", Kind::special, Function::bessel_k},
    {"jn", 2, "cyl_bessel_j(a, b)"}, {"j0", 1, "jn(0, a)"}, {"j1", 1, "jn(1, a)"},
    {"yn", 2, "cyl_neumann(a, b)"}, {"y0", 1, "yn(0, a)"}, {"y1", 1, "yn(1, a)"},
    {"i0", 1, "cyl_bessel_i(0, a)"}, {"i1", 1, "cyl_bessel_i(1, a)"},
    {"k0", 1, "cyl_bessel_k(0, a)"}, {"k1", 1, "cyl_bessel_k(1, a)"},
    {"cyl_bessel_i0", 1, "i0(a)"}, {"cyl_bessel_i1", 1, "i1(a)"},
};
// clang-format on

constexpr Wide wide_e(0x1.5bf0a8b145769p+1, 0x1.4d57ee2b1013ap-53);

/// The term that each name stands for.
using Scope = std::map<std::string, std::size_t, std::less<>>;

const Definition& definition_of(const Expression& call) {
  const Definition* named = nullptr;
  for (const Definition& definition : definitions) {
    if (definition.name != call.text) continue;
    if (definition.arguments == call.operands.size()) return definition;
    named = &definition;
  }
  if (named != nullptr) {
    fail(call.where, "{} takes {}, not {}", call.text, counted(named->arguments, "argument"), call.operands.size());
  }
  if (call.kind != Expression::Kind::call) fail(call.where, "a formula cannot use the operator '{}'", call.text);
  std::vector<std::string_view> functions;
  for (const Definition& definition : definitions) {
    if (definition.name[0] >= 'a' && definition.name[0] <= 'z') functions.push_back(definition.name);
  }
  std::ranges::sort(functions);
  fail(call.where, "there is no function '{}'\nnote: the functions are {}", call.text, fmt::join(functions, ", "));
}

void append_unknown_names(const Expression& expression, const Scope& scope, std::vector<std::string>& names) {
  if (expression.kind == Expression::Kind::name && !scope.contains(expression.text) &&
      std::ranges::find(names, expression.text) == names.end()) {
    names.push_back(expression.text);
  }
  for (const Expression& operand : expression.operands) append_unknown_names(operand, scope, names);
}

class Builder {
 public:
  Builder(bool in_float, Inputs& inputs) : in_float_(in_float), inputs_(inputs) {
    built_in_["pi"] = built_in_["M_PI"] = constant(wide_pi);
    built_in_["e"] = built_in_["M_E"] = constant(wide_e);
  }

  Formula build(const manifest::LutOptions& options, std::size_t variables) && {
    Scope scope = with_constants(options);
    const Expression whole = read::parse_expression(*options.formula, inputs_);
    formula_.variables = variable_names(options, variables, whole, scope);
    for (std::size_t i = 0; i < variables; ++i) {
      const std::string& name = formula_.variables[i];
      if (scope.contains(name) && scope[name] != built_in_["e"]) {
        fail(options.variables.where(), "'{}' cannot name this variable, as it names something else", name);
      }
      scope[name] = formula_.add({.kind = Kind::variable, .variables = 1U << i});
    }
    formula_.result = term_of(whole, scope);
    return std::move(formula_);
  }

  Formula build(std::string_view text, const Parameters& parameters) && {
    Scope scope = built_in_;
    scope["a"] = constant(parameters[0]);
    scope["b"] = constant(parameters[1]);
    scope["x"] = formula_.add({.kind = Kind::variable, .variables = 1});
    formula_.variables = {"x"};
    formula_.result = term_of(read::parse_expression({std::string(text)}, inputs_), scope);
    return std::move(formula_);
  }

  Wide value_of(const Expression& expression, const manifest::LutOptions& options) && {
    const std::size_t term = term_of(expression, with_constants(options));
    return formula_.terms()[term].constant.plain().value;
  }

 private:
  Scope with_constants(const manifest::LutOptions& options) {
    Scope scope = built_in_;
    for (const KeyValue& value : *options.constants) define_constant(value, scope);
    return scope;
  }

  static std::vector<std::string> variable_names(const manifest::LutOptions& options, std::size_t count,
                                                 const Expression& whole, const Scope& scope) {
    std::vector<std::string> names;
    for (const KeyValue& value : *options.variables) {
      check_name(value.text, "variable", value.where);
      names.push_back(value.text);
    }
    if (!names.empty() && names.size() != count) {
      fail(options.variables.where(), "'variables' names {}, but 'domain' gives the range of {}", names.size(), count);
    }
    if (names.empty() && count == 1) append_unknown_names(whole, scope, names);
    if (names.size() == count) return names;
    names = {"x", "y", "z"};
    names.resize(count);
    return names;
  }

  void define_constant(const KeyValue& value, Scope& scope) {
    const std::size_t equals = value.text.find('=');
    if (equals == std::string::npos) fail(value.where, "write a constant as \"NAME = VALUE\"");
    const std::string name(trim_blanks(std::string_view(value.text).substr(0, equals)));
    check_name(name, "constant", value.where);
    if (scope.contains(name) && scope[name] != built_in_["e"]) fail(value.where, "'{}' is already defined", name);
    KeyValue rest{value.text.substr(equals + 1), value.where};
    if (rest.where.offset != Location::whole_file) rest.where.offset += equals + 1;
    const std::size_t term = term_of(read::parse_expression(rest, inputs_), scope);
    if (!std::isfinite(formula_.terms()[term].constant.plain().size())) fail(value.where, "'{}' is not finite", name);
    scope[name] = term;
  }

  std::size_t constant(Wide value) { return formula_.add({.kind = Kind::constant, .constant = Estimate{value}}); }

  std::size_t term_of(const Expression& expression, const Scope& scope) {
    if (expression.kind == Expression::Kind::number) return constant(wide_number(expression.text));
    if (expression.kind == Expression::Kind::name) {
      if (const auto found = scope.find(expression.text); found != scope.end()) return found->second;
      if (formula_.variables.empty()) fail(expression.where, "'{}' is not an earlier constant", expression.text);
      fail(expression.where,
           "'{0}' is neither a variable nor a constant\n"
           "note: 'domain' gives a range to {1}; name others with 'variables', or set constants = [\"{0} = ...\"]",
           expression.text, fmt::join(formula_.variables, ", "));
    }
    std::vector<std::size_t> operands;
    for (const Expression& operand : expression.operands) operands.push_back(term_of(operand, scope));
    if (expression.kind == Expression::Kind::conditional) return formula_.add({Kind::choose, operands});

    const Definition& definition = definition_of(expression);
    const auto [known, is_new] = calls_.try_emplace({&definition, operands});
    if (is_new) known->second = apply(definition, operands);
    return known->second;
  }

  std::size_t apply(const Definition& definition, std::vector<std::size_t> operands) {
    if (!definition.formula.empty()) {
      Scope scope = built_in_;
      for (std::size_t i = 0; i < operands.size(); ++i) scope[std::string(1, "abc"[i])] = operands[i];
      return term_of(read::parse_expression({std::string(definition.formula)}, inputs_), scope);
    }
    if (definition.kind == Kind::special) return special(definition.function, operands);
    if (definition.kind == Kind::is_negative || definition.kind == Kind::is_zero) {
      operands = {
          formula_.add({Kind::subtract, {as_knot(operands[0], operands[1]), as_knot(operands[1], operands[0])}})};
    }
    return formula_.add({definition.kind, operands});
  }

  /// So that `x < 0.7` is false for the float that stands for 0.7, which is a little less.
  std::size_t as_knot(std::size_t term, std::size_t compared_with) {
    if (formula_.terms()[term].variables != 0 || formula_.terms()[compared_with].kind != Kind::variable) return term;
    const double value = formula_.terms()[term].constant.plain().value.high;
    return constant(in_float_ ? static_cast<float>(value) : value);
  }

  /// A call gives the parameters first, and the argument last.
  std::size_t special(Function function, const std::vector<std::size_t>& arguments) {
    Term term{.kind = Kind::special, .operands = {arguments.back()}, .function = function};
    Parameters parameters;
    std::vector<std::size_t> varying;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      term.operands.push_back(i + 1 < arguments.size() ? arguments[i] : constant(0.0));
      const Term& parameter = formula_.terms()[term.operands.back()];
      parameters[i] = parameter.constant.plain().value;
      if (parameter.variables != 0) varying.push_back(i);
    }
    if (varying.empty()) {
      std::shared_ptr<Special>& shared = specials_[{function, parameters}];
      if (!shared) shared = std::make_shared<Special>(function, parameters);
      term.special = shared;
    } else if (varying.size() == 1) {
      term.bivariate = std::make_shared<Bivariate>(function, parameters, varying.front(), in_float_);
    }
    return formula_.add(std::move(term));
  }

  bool in_float_;
  Inputs& inputs_;
  Formula formula_;
  Scope built_in_;
  std::map<std::pair<const Definition*, std::vector<std::size_t>>, std::size_t> calls_;
  std::map<std::pair<Function, Parameters>, std::shared_ptr<Special>> specials_;
};

}  // namespace

Wide wide_number(const std::string& text) {
  if (const std::size_t x = text.find_first_of("xX"); x != std::string::npos) {
    double value = 0;
    std::from_chars(text.data() + x + 1, text.data() + text.size(), value, std::chars_format::hex);
    return text[0] == '-' ? -value : value;
  }
  return precise::decimal(text);
}

Wide constant_value(const Expression& expression, const manifest::LutOptions& options, Inputs& inputs) {
  return Builder(false, inputs).value_of(expression, options);
}

Formula built_in_formula(std::string_view text, const Parameters& parameters, Inputs& inputs) {
  return Builder(false, inputs).build(text, parameters);
}

Formula read_formula(const manifest::LutOptions& options, std::size_t variables, bool in_float, Inputs& inputs) {
  return Builder(in_float, inputs).build(options, variables);
}

}  // namespace warptab::lut
