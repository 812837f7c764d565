#include "lut/formula/formula.hpp"

#include <limits>

namespace warptab::lut {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
/// The relative error of a product or a quotient of Wides.
constexpr double roundoff = 0x1p-103;

Estimate sum(Estimate a, Estimate b) {
  return {a.value + b.value, a.doubt + b.doubt + (std::abs(a.value.low) + std::abs(b.value.low)) * 0x1p-51};
}

Estimate product(Estimate a, Estimate b) {
  // An overflow times a small number could be anything.
  if (std::isinf(a.size() * b.size()) && std::min(a.size(), b.size()) < 0x1p-500) return {not_a_number};
  const double underflow = std::min(underflow_doubt(a), underflow_doubt(b));
  return {a.value * b.value,
          a.doubt * (b.size() + b.doubt) + b.doubt * a.size() + a.size() * b.size() * roundoff + underflow};
}

Estimate quotient(Estimate a, Estimate b) {
  if (b.could_be_zero()) return unknown_estimate;
  Estimate result{a.value / b.value};
  if (std::isinf(b.size())) return {a.size() < 0x1p500 ? result.value : not_a_number};
  result.doubt = (a.doubt + result.size() * b.doubt) / b.size() + result.size() * roundoff + underflow_doubt(a);
  return result;
}

Estimate root(Estimate a) {
  // Rounding alone can take 1 - sin(x)^2 below zero.
  if (a.size() == 0 || a.could_be_zero()) return {0.0, std::sqrt(2 * a.doubt)};
  Estimate result{square_root(a.value)};
  result.doubt = a.doubt / result.size() + result.size() * roundoff;
  return result;
}

Estimate whole_power(Estimate base, int exponent) {
  if (exponent < 0) return quotient({1.0}, whole_power(base, -exponent));
  if (exponent < 2) return exponent == 0 ? Estimate{1.0} : base;
  const Estimate half = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? product(half, half) : product(product(half, half), base);
}

}  // namespace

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

Estimate Formula::value_of(std::size_t term, const Arguments& arguments) {
  ++evaluation_;
  return operand(term, arguments);
}

Estimate Formula::operand(std::size_t term, const Arguments& arguments) {
  Remembered& known = remembered_[term];
  if (known.evaluation != evaluation_) known = {compute(terms_[term], arguments), evaluation_};
  return known.value;
}

Estimate Formula::power(Estimate base, Estimate exponent) {
  if (std::isnan(base.size() + exponent.size())) return {not_a_number};
  const bool whole = rounded_down(exponent.value) == exponent.value;
  if (whole && exponent.size() <= 64) return whole_power(base, static_cast<int>(exponent.value.high));
  if (base.could_be_zero()) return exponent.value.high > 0 && base.doubt < 1 ? Estimate{} : unknown_estimate;
  if (base.size() == 0) return {exponent.value.high > 0 ? 0 : infinity};
  if (base.value.high > 0) return (*exp_)(product(exponent, (*log_)(base)));
  if (!whole) return {not_a_number};
  const Estimate size = power({-base.value, base.doubt}, exponent);
  return {std::fmod(exponent.value.high, 2) == 0 ? size.value : -size.value, size.doubt};
}

Estimate Formula::compute(const Term& term, const Arguments& arguments) {
  using Kind = Term::Kind;
  if (term.kind == Kind::constant) return term.constant;
  if (term.kind == Kind::variable) return {arguments[term.variables / 2]};
  const auto at = [&](std::size_t i) { return operand(term.operands[i], arguments); };
  const Estimate first = at(0);
  if (std::isnan(first.value.high)) return first;
  switch (term.kind) {
    case Kind::add:
      return sum(first, at(1));
    case Kind::subtract: {
      const Estimate second = at(1);
      return sum(first, {-second.value, second.doubt});
    }
    case Kind::multiply:
      return product(first, at(1));
    case Kind::divide:
      return quotient(first, at(1));
    case Kind::power:
      return power(first, at(1));
    case Kind::square_root:
      return root(first);
    case Kind::floor:
      return {rounded_down(first.value)};
    case Kind::is_negative:
      return {first.value.high < 0 ? 1.0 : 0.0};
    case Kind::is_zero:
      return {first.value.high == 0 ? 1.0 : 0.0};
    case Kind::choose:
      return at(first.value.high != 0 ? 1 : 2);
    default:
      return term.special ? (*term.special)(first) : Special(term.function, at(1).value)(first);
  }
}

}  // namespace warptab::lut
