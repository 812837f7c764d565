// The syntax of formulas and mappings.
#pragma once

#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "base/key_value.hpp"

namespace warptab::read {

struct Expression {
  enum class Kind { number, name, call, unary, binary, conditional };

  Kind kind;
  /// A number's decimal or hexadecimal digits, so that each user picks the precision; a name; a function; or an
  /// operator as in C, except that "^" is a power.
  std::string text;
  Location where;
  std::vector<Expression> operands;
};

/// Parses a key's value. Errors point at their column, in the manifest or in the flag.
/// "^" and "**" bind to the right and more tightly than a sign, and take a signed exponent: -2^-3 is -(2^(-3)).
Expression parse_expression(const KeyValue& value, Inputs& inputs);

}  // namespace warptab::read
