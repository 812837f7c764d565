#include "read/source/code/constant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warptab::read::code {
namespace {

constexpr std::array<std::string_view, 11> scalar_names{"float32", "float64", "float16", "int8",  "uint8", "int16",
                                                        "uint16",  "int32",   "uint32",  "int64", "uint64"};
constexpr std::array<int, 11> scalar_widths{32, 64, 16, 8, 8, 16, 16, 32, 32, 64, 64};

/// Every integer up to this is a double.
constexpr double exact_in_double = 0x1p53;

bool is_unsigned(Scalar type) { return name_of(type)[0] == 'u'; }

Integer wrapped(Integer value, Scalar type) {
  const Integer span = Integer{1} << width_of(type);
  const Integer low = value & (span - 1);
  return is_unsigned(type) || low < span / 2 ? low : low - span;
}

[[noreturn]] void refuse_operands(Language language, std::string_view operation, Location where) {
  fail(where, "warptab cannot evaluate '{}' exactly on these operands{}", operation, run_note(language));
}

[[noreturn]] void overflow(Location where) { fail(where, "this arithmetic overflows its type"); }

Integer integer_power(Integer base, Integer exponent, Location where) {
  if (base >= -1 && base <= 1) return exponent == 0 ? 1 : exponent % 2 == 0 ? base * base : base;
  Integer power = 1;
  for (; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(power, base, &power)) overflow(where);
  }
  return power;
}

/// Only powers that no library rounds, so that the result is the same everywhere.
double real_power(Language language, double base, double exponent, Location where) {
  const double power = std::pow(base, exponent);
  int ignored = 0;
  const bool binary = std::frexp(std::abs(base), &ignored) == 0.5;
  const bool small_integer = base == std::trunc(base) && exponent >= 0 && std::abs(power) < exact_in_double;
  if (exponent != std::trunc(exponent) || !(binary || small_integer)) refuse_operands(language, "**", where);
  return power;
}

double real_result(Language language, std::string_view operation, double left, double right, Location where) {
  if (operation == "+") return left + right;
  if (operation == "-") return left - right;
  if (operation == "*") return left * right;
  if (operation == "/") return left / right;
  if (operation == "**") return real_power(language, left, right, where);
  refuse_operands(language, operation, where);
}

Integer quotient(Language language, std::string_view operation, Integer left, Integer right, Location where) {
  if (right == 0) fail(where, "this divides by zero");
  const bool floors = language == Language::python || language == Language::matlab;
  const Integer whole = left / right - static_cast<int>(floors && left % right != 0 && (left < 0) != (right < 0));
  return operation == "%" ? left - whole * right : whole;
}

Integer integer_result(Language language, std::string_view operation, Integer left, Integer right, Location where) {
  constexpr Integer largest = Integer{1} << 126;
  Integer result = 0;
  if (operation == "+") {
    result = left + right;
  } else if (operation == "-") {
    result = left - right;
  } else if (operation == "*") {
    if (__builtin_mul_overflow(left, right, &result)) overflow(where);
  } else if (operation == "**") {
    result = integer_power(left, right, where);
  } else if (among(operation, "& | ^")) {
    result = operation == "&" ? left & right : operation == "|" ? left | right : left ^ right;
  } else {
    result = quotient(language, operation, left, right, where);
  }
  if (result >= largest || result <= -largest) overflow(where);
  return result;
}

/// The product modulo 2^64, which is all that an unsigned type keeps of it.
Integer low_product(Integer left, Integer right) {
  return static_cast<std::uint64_t>(left) * static_cast<std::uint64_t>(right);
}

Constant shifted(Language language, std::string_view operation, const Constant& value, Integer count, Location where) {
  const std::optional<Scalar> type = common_type(language, value.type, value.type);
  const int width = type ? width_of(*type) : 126;
  if (count < 0 || count >= width) fail(where, "a shift by {} is outside the {} bits of its operand", count, width);
  if (operation == ">>") return Constant::of_integer(value.whole >> count, type);
  const Integer factor = Integer{1} << count;
  if (type) return Constant::of_integer(wrapped(low_product(value.whole, factor), *type), type);
  return Constant::of_integer(integer_result(language, "*", value.whole, factor, where));
}

bool compare(std::string_view operation, const Constant& left, const Constant& right) {
  const auto order = left.is_real || right.is_real ? left.as_real() <=> right.as_real() : left.whole <=> right.whole;
  if (operation == "!=") return order != 0;
  return (order == 0 && operation.back() == '=') || (order < 0 && operation[0] == '<') ||
         (order > 0 && operation[0] == '>');
}

/// Gives an integer result its type: unsigned types wrap, except MATLAB's, and no other may overflow.
Constant typed(Language language, Integer value, std::optional<Scalar> type, Location where) {
  if (!type) return Constant::of_integer(value);
  const Integer kept = wrapped(value, *type);
  if (kept != value && (!is_unsigned(*type) || language == Language::matlab)) overflow(where);
  return Constant::of_integer(kept, type);
}

}  // namespace

Constant Constant::of(const Number& number, std::optional<Scalar> type) {
  const bool real = number.kind == Number::Kind::real || (type && is_floating(*type));
  return real ? of_real(number.real(), type) : of_integer(number.integer(), type);
}

Integer Constant::as_integer(Location where) const {
  if (!is_real) return whole;
  if (real != std::trunc(real) || std::abs(real) > 0x1p64) fail(where, "expected an integer, not {}", real);
  return static_cast<Integer>(real);
}

Number Constant::as_number(Location where) const {
  if (is_real) return Number::of_real(real, where.offset);
  if (whole > UINT64_MAX || whole < INT64_MIN) fail(where, "{} is too wide: it has over 64 bits", whole);
  return Number::of_integer(whole, where.offset);
}

int width_of(Scalar type) { return scalar_widths[static_cast<std::size_t>(type)]; }

std::string_view name_of(Scalar type) { return scalar_names[static_cast<std::size_t>(type)]; }

std::optional<Scalar> scalar_named(std::string_view name) {
  if (name == "single") return Scalar::f32;
  if (name == "double") return Scalar::f64;
  const auto* found = std::ranges::find(scalar_names, name);
  return found == scalar_names.end() ? std::nullopt : std::optional(static_cast<Scalar>(found - scalar_names.begin()));
}

Constant cast_to(const Constant& value, Scalar type, Location where) {
  if (type == Scalar::f16) fail(where, "warptab does not evaluate half-precision code\nnote: declare a float");
  if (type == Scalar::f64) return Constant::of_real(value.as_real(), type);
  if (type == Scalar::f32) {
    const float rounded = value.is_real ? static_cast<float>(value.real) : static_cast<float>(value.whole);
    if (std::isinf(rounded) && !std::isinf(value.real)) fail(where, "{} is too large for a float32", value.real);
    return Constant::of_real(rounded, type);
  }
  if (!value.is_real) return Constant::of_integer(wrapped(value.whole, type), type);
  const Integer whole = Constant::of_real(std::trunc(value.real)).as_integer(where);
  if (wrapped(whole, type) != whole) fail(where, "{} is outside the range of {}", value.real, name_of(type));
  return Constant::of_integer(whole, type);
}

Constant stored_as(Language language, const Constant& value, Scalar type, Location where) {
  if (is_floating(type)) return cast_to(value, type, where);
  // MATLAB rounds and saturates where the others truncate and wrap.
  const bool matlab = language == Language::matlab;
  if (value.is_real) return cast_to(matlab ? Constant::of_real(std::round(value.real)) : value, type, where);
  const Integer span = Integer{1} << width_of(type);
  const Integer kept = wrapped(value.whole, type);
  if (value.whole >= span || value.whole < -span / 2 || (matlab && kept != value.whole)) {
    fail(where, "{} is too wide for the {} bits of its type, {}\nnote: correct the number, or declare a wider type",
         value.whole, width_of(type), name_of(type));
  }
  return Constant::of_integer(kept, type);
}

std::optional<Scalar> common_type(Language language, std::optional<Scalar> left, std::optional<Scalar> right) {
  if (!left || !right) return left ? left : right;
  if (is_floating(*left) != is_floating(*right)) {
    // An integer type wins in MATLAB, and NumPy widens a float to hold it.
    if (language == Language::python) return Scalar::f64;
    return language == Language::matlab ? std::max(left, right) : std::min(left, right);
  }
  if (is_floating(*left)) return language == Language::matlab ? std::min(left, right) : std::max(left, right);
  return std::max({*left, *right, language == Language::c ? Scalar::i32 : Scalar::i8});
}

Constant apply(Language language, std::string_view operation, const Constant& operand, Location where) {
  if (const std::optional<Scalar> cast = operation.size() > 1 ? scalar_named(operation) : std::nullopt) {
    return cast_to(operand, *cast, where);
  }
  if (operation == "!" || (operation == "~" && language == Language::matlab)) {
    return apply(language, "==", operand, Constant::of_integer(0), where);
  }
  if (operand.is_real) {
    if (operation == "~") refuse_operands(language, operation, where);
    Constant result = operand;
    if (operation == "-") result.real = -operand.real;
    return result;
  }
  const Integer value = operation == "-" ? -operand.whole : operation == "~" ? ~operand.whole : operand.whole;
  return typed(language, value, common_type(language, operand.type, operand.type), where);
}

Constant apply(Language language, std::string_view operation, const Constant& left, const Constant& right,
               Location where) {
  if (operation == "<<" || operation == ">>") {
    if (left.is_real || right.is_real) refuse_operands(language, operation, where);
    return shifted(language, operation, left, right.whole, where);
  }
  if (left.is_extended || right.is_extended)
    fail(where, "warptab does not compute in long double{}", run_note(language));
  std::optional<Scalar> type = common_type(language, left.type, right.type);
  const bool compiled = language == Language::c || language == Language::fortran;
  const bool converts = type && (compiled || is_floating(*type));
  const Constant a = converts ? cast_to(left, *type, where) : left;
  const Constant b = converts ? cast_to(right, *type, where) : right;
  if (among(operation, "< <= > >= == !=")) {
    return Constant::of_integer(compare(operation, a, b), compiled ? std::optional(Scalar::i32) : std::nullopt);
  }

  const bool fraction = operation == "**" && b.whole < 0;
  if (a.is_real || b.is_real || (!compiled && (operation == "/" || fraction))) {
    if (language == Language::python && type && !is_floating(*type)) type = Scalar::f64;
    const Constant result = Constant::of_real(real_result(language, operation, a.as_real(), b.as_real(), where));
    return type ? stored_as(language, result, *type, where) : result;
  }
  if (fraction) refuse_operands(language, operation, where);
  if (operation == "*" && type == Scalar::u64 && compiled)
    return typed(language, low_product(a.whole, b.whole), type, where);
  const Constant result = typed(language, integer_result(language, operation, a.whole, b.whole, where), type, where);
  // MATLAB's plain numbers are doubles.
  const bool rounds = language == Language::matlab && !type && std::abs(result.as_real()) >= exact_in_double;
  return rounds ? Constant::of_real(result.as_real()) : result;
}

}  // namespace warptab::read::code
