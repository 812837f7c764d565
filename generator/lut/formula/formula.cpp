#include "lut/formula/formula.hpp"

#include <algorithm>

namespace warptab::lut {

using precise::Function;

std::size_t Formula::add(Term term) {
  for (const std::size_t index : term.operands) term.variables |= terms_[index].variables;
  if (term.variables == 0) {
    ++evaluation_;
    term = {.kind = Term::Kind::constant, .constant = compute(term, {})};
  }
  terms_.push_back(std::move(term));
  remembered_.emplace_back();
  return terms_.size() - 1;
}

Scaled Formula::scaled_value_of(std::size_t term, const Arguments& arguments, Accuracy accuracy) {
  ++evaluation_;
  accuracy_ = accuracy;
  return operand(term, arguments);
}

bool Formula::has_short_cache() const {
  return std::ranges::any_of(terms_, [](const Term& term) { return term.bivariate != nullptr; });
}

Scaled Formula::operand(std::size_t term, const Arguments& arguments) {
  Remembered& known = remembered_[term];
  if (known.evaluation != evaluation_) known = {compute(terms_[term], arguments), evaluation_};
  return known.value;
}

Scaled Formula::call(Function function, const Scaled& x) {
  std::shared_ptr<Special>& known = called_[function];
  if (!known) known = std::make_shared<Special>(function);
  return (*known)(x, accuracy_);
}

Scaled Formula::power(const Scaled& base, Estimate exponent) {
  const Estimate& digits = base.digits;
  if (std::isnan(digits.size() + exponent.size())) return no_estimate;
  const bool whole = rounded_down(exponent.value) == exponent.value;
  if (whole && exponent.size() <= 64) return whole_power(base, static_cast<int>(exponent.value.high));
  if (digits.could_be_zero())
    return exponent.value.high > 0 && base.plain().uncertainty < 1 ? Estimate{} : unknown_estimate;
  if (digits.size() == 0) return Estimate{exponent.value.high > 0 ? 0 : HUGE_VAL};
  if (digits.value.high > 0) return call(Function::exp, exponent * call(Function::log, base));
  if (!whole) return no_estimate;
  const Scaled size = power(-base, exponent);
  return std::fmod(exponent.value.high, 2) == 0 ? size : -size;
}

/// Only exp and log reach past the range of a double, so far out some others are written with them.
Scaled Formula::special(const Term& term, const Scaled& x) {
  const double near = x.plain().value.high;
  if (term.function == Function::expm1 && near > 200) return call(Function::exp, x);
  if (term.function == Function::log1p && near > 0x1p200) return call(Function::log, x);
  if (term.function == Function::tgamma && near > 170) return call(Function::exp, call(Function::lgamma, x));
  if (term.function == Function::erfc && near > 24 && near < 1024) {
    return call(Function::erfcx, x) * call(Function::exp, -x * x);
  }
  return (*term.special)(x, accuracy_);
}

Scaled Formula::with_varying_parameters(const Term& term, const Scaled& x, const Parameters& parameters) const {
  const Estimate argument = x.plain();
  if (term.bivariate && accuracy_ == Accuracy::cached && argument.uncertainty <= argument.size() * 0x1p-70) {
    if (const std::optional<Estimate> cached = (*term.bivariate)(argument.value, parameters)) return *cached;
  }
  return Special(term.function, parameters)(x, Accuracy::full);
}

Scaled Formula::compute(const Term& term, const Arguments& arguments) {
  using Kind = Term::Kind;
  if (term.kind == Kind::constant) return term.constant;
  if (term.kind == Kind::variable) return Estimate{arguments[term.variables / 2]};
  const auto at = [&](std::size_t i) { return operand(term.operands[i], arguments); };
  const Scaled first = at(0);
  const double sign = first.digits.value.high;
  if (std::isnan(sign)) return first;
  switch (term.kind) {
    case Kind::add:
      return first + at(1);
    case Kind::subtract:
      return first + -at(1);
    case Kind::multiply:
      return first * at(1);
    case Kind::divide:
      return first / at(1);
    case Kind::power:
      return power(first, at(1).plain());
    case Kind::square_root:
      return square_root(first);
    case Kind::floor:
      return Estimate{rounded_down(first.plain().value)};
    case Kind::is_negative:
      return Estimate{sign < 0 ? 1.0 : 0.0};
    case Kind::is_zero:
      return Estimate{sign == 0 ? 1.0 : 0.0};
    case Kind::choose:
      return at(sign != 0 ? 1 : 2);
    default:
      if (term.special) return special(term, first);
      return with_varying_parameters(term, first, {at(1).plain().value, at(2).plain().value});
  }
}

}  // namespace warptab::lut
