// A formula in one to three variables, evaluated to about 90 bits.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "lut/formula/bivariate.hpp"
#include "lut/formula/special.hpp"
#include "manifest/lut_options.hpp"
#include "read/expression.hpp"

namespace warptab::lut {

inline constexpr std::size_t most_variables = 3;

/// One operation. Every function that a formula may call comes down to these, so that a kink or a jump always
/// shows as a change in `is_negative`, `is_zero` or `floor`, whichever function made it.
struct Term {
  enum class Kind {
    constant,
    variable,
    add,
    subtract,
    multiply,
    divide,
    power,
    square_root,
    floor,
    is_negative,
    is_zero,
    choose,
    special,
  };

  Kind kind;
  /// Earlier terms. A special function has its argument, then its two parameters.
  std::vector<std::size_t> operands;
  /// Bit i is set if the term depends on variable i.
  unsigned variables = 0;
  Scaled constant;
  precise::Function function{};
  /// A special function's cache: the first if its parameters are constant, the second if just one of them varies.
  std::shared_ptr<Special> special;
  std::shared_ptr<Bivariate> bivariate;

  bool makes_steps() const { return kind == Kind::is_negative || kind == Kind::is_zero || kind == Kind::floor; }
};

class Formula {
 public:
  using Arguments = std::array<Wide, most_variables>;

  /// Appends a term, or its value if it depends on no variable, and returns its index.
  std::size_t add(Term term);
  const std::vector<Term>& terms() const { return terms_; }
  Scaled scaled_value_of(std::size_t term, const Arguments& arguments, Accuracy accuracy = Accuracy::cached);
  Estimate value_of(std::size_t term, const Arguments& arguments, Accuracy accuracy = Accuracy::cached) {
    return scaled_value_of(term, arguments, accuracy).plain();
  }

  /// Whether cached values may have only the digits that the table's type needs. See Bivariate.
  bool has_short_cache() const;

  std::vector<std::string> variables;
  /// The term that is the whole formula.
  std::size_t result = 0;

 private:
  Scaled operand(std::size_t term, const Arguments& arguments);
  Scaled compute(const Term& term, const Arguments& arguments);
  Scaled power(const Scaled& base, Estimate exponent);
  Scaled special(const Term& term, const Scaled& x);
  Scaled with_varying_parameters(const Term& term, const Scaled& x, const Parameters& parameters) const;
  /// One of the functions that others are made of.
  Scaled call(precise::Function function, const Scaled& x);

  struct Remembered {
    Scaled value;
    std::uint64_t evaluation = 0;
  };

  std::vector<Term> terms_;
  std::vector<Remembered> remembered_;
  std::uint64_t evaluation_ = 0;
  Accuracy accuracy_ = Accuracy::cached;
  std::map<precise::Function, std::shared_ptr<Special>> called_;
};

/// Reads `formula`, `variables` and `constants`. A number that a variable is compared with is a knot, so it is
/// rounded to float if `in_float`, and else to double.
Formula read_formula(const manifest::LutOptions& options, std::size_t variables, bool in_float, Inputs& inputs);

/// The value of an expression that may use `constants`, and no variable.
Wide constant_value(const read::Expression& expression, const manifest::LutOptions& options, Inputs& inputs);

/// One of warptab's own formulas, in the variable x and the parameters a and b.
Formula built_in_formula(std::string_view text, const Parameters& parameters, Inputs& inputs);

/// A number as the parser or a key spells it, with all its digits.
Wide wide_number(const std::string& text);

}  // namespace warptab::lut
