#include "sobol/convention/mapping.hpp"

#include <algorithm>
#include <cmath>
#include <warptab/detail/sobol/mapping.hpp>

#include "read/expression.hpp"
#include "read/text/numeral.hpp"
#include "sobol/gf2.hpp"

namespace warptab::sobol {
namespace {

using read::Expression;
using Kind = Expression::Kind;

constexpr std::uint64_t exact_in_double = std::uint64_t{1} << 53;
constexpr std::string_view grammar =
    "note: a mapping uses the word x once, with >> & | + - * / ^ and the functions f32, f64, min, max and fma";

bool uses_word(const Expression& e) {
  return (e.kind == Kind::name && e.text == "x") || std::ranges::any_of(e.operands, uses_word);
}

bool is(const Expression& e, std::string_view text, std::size_t operands) {
  return e.text == text && e.operands.size() == operands;
}

[[noreturn]] void refuse(const Expression& e) { fail(e.where, "a mapping cannot use '{}' here\n{}", e.text, grammar); }

bool is_float(double value) { return static_cast<float>(value) == value; }

/// Scaling by one is exact in float too, since a word's magnitude leaves room for it.
bool is_mild_power_of_two(double value) {
  int exponent = 0;
  return std::abs(std::frexp(value, &exponent)) == 0.5 && exponent >= -64 && exponent <= 2;
}

/// By multiplication, since the C library's pow may round another way on another machine.
double power(const Expression& e, double base, double exponent) {
  if (exponent != std::floor(exponent) || std::abs(exponent) > 1023) {
    fail(e.where, "a mapping takes whole powers from -1023 to 1023; write this constant as a number");
  }
  double product = 1;
  for (int i = 0; i < std::abs(exponent); ++i) product *= base;
  return exponent < 0 ? 1 / product : product;
}

double constant(const Expression& e);

double folded(const Expression& e) {
  if (e.kind == Kind::number) return read::parse_numeral(e.text).real();
  if (e.operands.empty()) refuse(e);
  const double a = constant(e.operands.front());
  if (is(e, "-", 1)) return -a;
  if (is(e, "+", 1) || is(e, "f64", 1)) return a;
  if (is(e, "f32", 1)) return static_cast<float>(a);
  if (e.operands.size() != 2) refuse(e);
  const double b = constant(e.operands.back());
  if (e.text == "+") return a + b;
  if (e.text == "-") return a - b;
  if (e.text == "*") return a * b;
  if (e.text == "/") return a / b;
  if (e.text == "^") return power(e, a, b);
  if (e.text == "min") return std::min(a, b);
  if (e.text == "max") return std::max(a, b);
  if (e.text == "<<") return a * power(e, 2, b);
  refuse(e);
}

double constant(const Expression& e) {
  const double value = folded(e);
  if (!std::isfinite(value)) fail(e.where, "this part of the mapping is not a finite number");
  return value;
}

std::uint64_t whole_constant(const Expression& e) {
  if (e.kind == Kind::number) return KeyValue{e.text, e.where}.whole();
  const double value = constant(e);
  if (value < 0 || value > exact_in_double || value != std::floor(value)) {
    fail(e.where, "this must be a whole number; write one above 2^53 in hexadecimal");
  }
  return static_cast<std::uint64_t>(value);
}

class Compiler {
 public:
  explicit Compiler(int bits) : largest_(low_bits(bits)), width_(bits <= 32 ? 32 : 64) {}

  std::vector<mapping::step> compile(const Expression& e, bool for_float) {
    follow(e);
    for_float ? round_to_float() : widen();
    return steps_;
  }

 private:
  using enum mapping::operation;
  enum class Held { word, narrow, wide };

  void follow(const Expression& e) {
    if (e.kind == Kind::name) return;
    const auto variable = std::ranges::find_if(e.operands, uses_word);
    if (std::any_of(variable + 1, e.operands.end(), uses_word)) fail(e.where, "x stands twice\n{}", grammar);
    follow(*variable);
    const bool first = variable == e.operands.begin();
    if (e.operands.size() == 1) return apply_unary(e);
    if (e.operands.size() == 2) return apply_binary(e, e.operands[first ? 1 : 0], first);
    if (!is(e, "fma", 3) || uses_word(e.operands[2])) refuse(e);
    apply({multiply_add, 0, constant(e.operands[first ? 1 : 0]), constant(e.operands[2])});
  }

  void apply_unary(const Expression& e) {
    if (e.text == "f32") return round_to_float();
    if (e.text == "f64") return widen();
    if (e.text == "-") return apply({multiply, 0, -1});
    if (e.text != "+") refuse(e);
  }

  void apply_binary(const Expression& e, const Expression& other, bool word_first) {
    if (e.text == "&" || e.text == "|" || (e.text == ">>" && word_first)) return apply_bitwise(e, other);
    const double value = constant(other);
    if (e.text == "+") return add_constant(value);
    if (e.text == "-" && word_first) return add_constant(-value);
    if (e.text == "-") {
      apply({multiply, 0, -1});
      return add_constant(value);
    }
    if (e.text == "*") return apply({multiply, 0, value});
    if (e.text == "min" || e.text == "max") return apply({e.text == "min" ? minimum : maximum, 0, value});
    if (e.text != "/" || !word_first) refuse(e);
    if (value == 0) fail(other.where, "the mapping divides by 0");
    apply(is_mild_power_of_two(1 / value) && is_float(value) ? mapping::step{multiply, 0, 1 / value}
                                                             : mapping::step{divide, 0, value});
  }

  void apply_bitwise(const Expression& e, const Expression& other) {
    if (held_ != Held::word) fail(e.where, "'{}' must act on the word, before any real arithmetic", e.text);
    const std::uint64_t operand = whole_constant(other);
    if (e.text == "&") {
      largest_ = std::min(largest_, operand);
      steps_.push_back({bit_and, operand & low_bits(width_)});
    } else if (e.text == "|") {
      if (operand > low_bits(width_)) fail(other.where, "this is wider than a word of {} bits", width_);
      largest_ = low_bits(std::bit_width(largest_ | operand));
      steps_.push_back({bit_or, operand});
    } else {
      if (operand >= static_cast<std::uint64_t>(std::bit_width(largest_))) {
        fail(other.where, "a shift by {} leaves nothing of the word; check `bits`", operand);
      }
      largest_ >>= operand;
      steps_.push_back({shift_right, operand});
    }
  }

  void add_constant(double value) {
    const std::uint64_t limit = std::min(exact_in_double, low_bits(width_));
    if (held_ != Held::word || value < 0 || value != std::floor(value) || largest_ > limit ||
        value > static_cast<double>(limit - largest_)) {
      return apply({add, 0, value});
    }
    steps_.push_back({add_integer, static_cast<std::uint64_t>(value)});
    largest_ += steps_.back().integer;
  }

  void apply(const mapping::step& step) {
    const bool scales = step.what == multiply && is_mild_power_of_two(step.real) && !scaled_;
    const bool selects = (step.what == minimum || step.what == maximum) && is_float(step.real);
    if (held_ != Held::narrow || !(scales || selects)) widen();
    scaled_ = scaled_ || step.what == multiply || step.what == divide || step.what == multiply_add;
    steps_.push_back(step);
  }

  void widen() {
    if (held_ == Held::wide) return;
    widened_from_ = std::exchange(held_, Held::wide);
    widened_at_ = steps_.size();
    steps_.push_back({to_double});
  }

  /// One operation on floats, done in double and rounded, is that operation in float.
  bool double_steps_fit_float() const {
    if (widened_from_ == Held::word && largest_ > exact_in_double) return false;
    const std::size_t count = steps_.size() - widened_at_ - 1;
    if (count != 1) return count == 0;
    const mapping::step& only = steps_.back();
    if (widened_from_ == Held::word && only.what == multiply && is_mild_power_of_two(only.real)) return true;
    return (widened_from_ == Held::narrow || largest_ <= 1 << 24) && is_float(only.real) && is_float(only.addend);
  }

  void round_to_float() {
    if (held_ == Held::wide && double_steps_fit_float()) {
      steps_[widened_at_].what = to_float;
      if (widened_from_ == Held::narrow) steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(widened_at_));
    } else if (held_ != Held::narrow) {
      steps_.push_back({to_float});
    }
    held_ = Held::narrow;
  }

  std::vector<mapping::step> steps_;
  Held held_ = Held::word;
  /// Of the word, after the integer steps so far.
  std::uint64_t largest_;
  int width_;
  bool scaled_ = false;
  Held widened_from_ = Held::word;
  std::size_t widened_at_ = 0;
};

}  // namespace

mapping compile_mapping(const KeyValue& value, int bits, bool for_float, Inputs& inputs) {
  if (lower_ascii(value.text) == "truncate") return {};
  const Expression expression = read::parse_expression(value, inputs);
  if (!uses_word(expression)) fail(value.where, "a mapping is 'truncate', or an expression in x\n{}", grammar);
  const std::vector<mapping::step> steps = Compiler(bits).compile(expression, for_float);
  if (steps.size() > mapping::max_steps) {
    fail(value.where, "the mapping takes {} steps, and the limit is {}", steps.size(), mapping::max_steps);
  }
  convention rules{.bits = bits};
  rules.to_double.size = static_cast<int>(steps.size());
  std::ranges::copy(steps, rules.to_double.steps);
  for (const std::uint64_t word : {std::uint64_t{0}, low_bits(bits)}) {
    if (!std::isfinite(detail::to_uniform<double>(word, rules)))
      fail(value.where, "the mapping overflows at x = {}", word);
  }
  return rules.to_double;
}

mapping compile_mapping(std::string text, int bits, bool for_float) {
  Inputs scratch;
  return compile_mapping(KeyValue{std::move(text)}, bits, for_float, scratch);
}

}  // namespace warptab::sobol
