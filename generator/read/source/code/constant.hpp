// Single numbers in source code: their literals, arithmetic and conversions, by each language's rules.
#pragma once

#include <optional>
#include <string_view>

#include "read/number.hpp"
#include "read/source/code/lexer.hpp"

namespace warptab::read::code {

struct Constant {
  Integer whole = 0;
  double real = 0;
  bool is_real = false;
  /// Empty for the plain numbers of Python and MATLAB.
  std::optional<Scalar> type;
  /// It is a long double, of which `real` is the nearest double.
  bool is_extended = false;

  static Constant of_integer(Integer value, std::optional<Scalar> type = {}) { return {value, 0, false, type}; }
  static Constant of_real(double value, std::optional<Scalar> type = {}) { return {0, value, true, type}; }
  static Constant of(const Number& number, std::optional<Scalar> type);

  bool operator==(const Constant&) const = default;
  double as_real() const { return is_real ? real : static_cast<double>(whole); }
  bool is_zero() const { return as_real() == 0; }
  /// Refuses a fraction.
  Integer as_integer(Location where) const;
  /// Refuses an integer of over 64 bits.
  Number as_number(Location where) const;
};

/// The note that ends an error about code which warptab does not evaluate.
inline std::string_view run_note(Language language) {
  return language == Language::c || language == Language::python
             ? "\nnote: set run = true to run the code, or write the values out"
             : "\nnote: write the values out, or have the program print the table and read that";
}

inline bool is_floating(Scalar type) { return type <= Scalar::f16; }
int width_of(Scalar type);
/// "uint32" or "float64", as NumPy has it.
std::string_view name_of(Scalar type);
/// The inverse of name_of, which also knows "single" and "double".
std::optional<Scalar> scalar_named(std::string_view name);

/// A Fortran literal comes without its kind, which `kind` then gives in bytes.
Constant literal_value(Language language, std::string_view spelling, Location where, int kind = 0);
/// The value of a C character literal.
Constant character_value(std::string_view spelling, Location where);

/// The value as a variable of that type holds it. An integer must fit in the type's width, signed or unsigned.
Constant stored_as(Language language, const Constant& value, Scalar type, Location where);
/// The same for an explicit cast, which drops an integer's high bits.
Constant cast_to(const Constant& value, Scalar type, Location where);

/// The type in which an operator works on operands of these types.
std::optional<Scalar> common_type(Language language, std::optional<Scalar> left, std::optional<Scalar> right);

Constant apply(Language language, std::string_view operation, const Constant& operand, Location where);
Constant apply(Language language, std::string_view operation, const Constant& left, const Constant& right,
               Location where);

}  // namespace warptab::read::code
