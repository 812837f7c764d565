// The values of numeric and character literals.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "read/source/code/constant.hpp"

namespace warptab::read::code {
namespace {

struct Literal {
  Language language;
  std::string_view spelling;
  Location where;

  [[noreturn]] void malformed() const { fail(where, "'{}' is not a number", spelling.substr(0, 80)); }
};

/// Reads digits from the front of `text`, and leaves their suffix.
std::uint64_t take_integer(const Literal& literal, std::string_view& text, int base) {
  std::uint64_t value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (status == std::errc::result_out_of_range) {
    fail(literal.where, "{} is too wide: it has over 64 bits", literal.spelling.substr(0, 80));
  }
  if (status != std::errc()) literal.malformed();
  text.remove_prefix(end - text.data());
  return value;
}

/// Rounds once, straight to the literal's own type.
template <class Real>
double real_value(const Literal& literal, std::string_view text, int base) {
  const auto format = base == 16 ? std::chars_format::hex : std::chars_format::general;
  Real value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value, format);
  if (end != text.data() + text.size() || status == std::errc::invalid_argument) literal.malformed();
  if (status == std::errc()) return value;
  // Compilers take what is too small for the type as zero.
  if (text.find('-') != std::string_view::npos) return 0;
  fail(literal.where, "{} is too large for a float{}", literal.spelling.substr(0, 80), 8 * sizeof(Real));
}

Constant real_literal(const Literal& literal, std::string text, int base, int kind) {
  std::optional<Scalar> type;
  const std::size_t exponent = base == 10 ? text.find('d') : std::string::npos;
  if (literal.language == Language::c) {
    if (base == 16 && text.find('p') == std::string::npos) literal.malformed();
    const bool glsl_double = text.ends_with("lf");
    type = text.back() == 'f' && !glsl_double ? Scalar::f32 : Scalar::f64;
    if (text.back() == 'f' || text.back() == 'l') text.pop_back();
    if (glsl_double) text.pop_back();
  } else if (literal.language != Language::python) {
    if (exponent != std::string::npos) text[exponent] = 'e';
    if (literal.language == Language::fortran) {
      type = exponent != std::string::npos || kind > 4 ? Scalar::f64 : Scalar::f32;
    }
  }
  Constant value = Constant::of_real(
      type == Scalar::f32 ? real_value<float>(literal, text, base) : real_value<double>(literal, text, base), type);
  value.is_extended = (literal.spelling.back() | 0x20) == 'l';
  return value;
}

/// The first type that holds the value, of those that C lists for the suffix, where long has 64 bits.
Scalar c_type(const Literal& literal, std::uint64_t value, int base, std::string_view suffix) {
  if (!suffix.empty() && !among(suffix, "u l ul lu ll ull llu z uz zu i64 ui64")) literal.malformed();
  const bool is_unsigned = suffix.find('u') != std::string_view::npos;
  if (suffix.empty() || suffix == "u") {
    if (!is_unsigned && value <= INT32_MAX) return Scalar::i32;
    if ((is_unsigned || base != 10) && value <= UINT32_MAX) return Scalar::u32;
  }
  return !is_unsigned && value <= INT64_MAX ? Scalar::i64 : Scalar::u64;
}

Constant matlab_integer(const Literal& literal, std::uint64_t value, int base, std::string_view suffix) {
  if (base == 10) {
    if (!suffix.empty()) literal.malformed();
    return Constant::of_integer(value);
  }
  // Without a suffix, MATLAB takes the smallest type that fits and Octave counts the digits.
  if (suffix.empty()) return Constant::of_integer(value);
  const auto type = scalar_named(fmt::format("{}int{}", suffix[0] == 'u' ? "u" : "", suffix.substr(1)));
  if (!type) literal.malformed();
  return stored_as(Language::c, Constant::of_integer(value), *type, literal.where);
}

Constant integer_literal(const Literal& literal, std::string_view text, int base, int kind) {
  // Python 2 read a leading zero as C does, and Python 3 refuses it.
  const bool zero_is_octal = literal.language == Language::c || literal.language == Language::python;
  if (base == 10 && zero_is_octal && text.size() > 1 && text[0] == '0') base = 8;
  const std::uint64_t value = take_integer(literal, text, base);
  switch (literal.language) {
    case Language::c:
      return Constant::of_integer(value, c_type(literal, value, base, text));
    case Language::matlab:
      return matlab_integer(literal, value, base, text);
    case Language::fortran:
      if (!text.empty()) literal.malformed();
      return Constant::of_integer(value, kind > 4 || value > INT32_MAX ? Scalar::i64 : Scalar::i32);
    default:
      if (!text.empty() && text != "l") literal.malformed();
      return Constant::of_integer(value);
  }
}

int base_of(char mark) { return mark == 'x' || mark == 'z' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10; }

}  // namespace

Constant literal_value(Language language, std::string_view spelling, Location where, int kind) {
  const Literal literal{language, spelling, where};
  if (spelling.empty()) literal.malformed();
  // Most of a table's numbers are short decimals, which mean the same in every language.
  if (std::int32_t value = 0; kind == 0 && is_digit(spelling[0]) && (spelling[0] != '0' || spelling.size() == 1)) {
    const auto [end, status] = std::from_chars(spelling.data(), spelling.data() + spelling.size(), value);
    const bool typed = language == Language::c || language == Language::fortran;
    if (status == std::errc() && end == spelling.data() + spelling.size()) {
      return Constant::of_integer(value, typed ? std::optional(Scalar::i32) : std::nullopt);
    }
  }
  std::string text = lower_ascii(spelling);
  std::erase_if(text, [&](char c) { return c == '\'' || c == '"' || (c == '_' && language != Language::c); });

  // Fortran's z'ff' has no zero before its mark.
  const std::size_t mark = text[0] == '0' && language != Language::fortran ? 1 : 0;
  const int base = base_of(text[mark]);
  const std::string_view digits = std::string_view(text).substr(base == 10 ? 0 : mark + 1);
  const bool real = std::ranges::any_of(
      digits, [&](char c) { return c == '.' || (base == 16 ? c == 'p' : base == 10 && (c == 'e' || c == 'd')); });
  if (real && base < 10) literal.malformed();
  return real ? real_literal(literal, std::string(digits), base, kind) : integer_literal(literal, digits, base, kind);
}

Constant character_value(std::string_view spelling, Location where) {
  const Literal literal{Language::c, spelling, where};
  if (spelling.size() < 3 || spelling[0] != '\'' || spelling.back() != '\'') literal.malformed();
  std::string_view text = spelling.substr(1, spelling.size() - 2);
  std::uint64_t value = static_cast<unsigned char>(text[0]);
  text.remove_prefix(1);
  if (value == '\\' && !text.empty()) {
    if (is_digit(text[0])) {
      value = take_integer(literal, text, 8);
    } else {
      const char mark = text[0];
      text.remove_prefix(1);
      const std::size_t control = std::string_view("abtnvfr").find(mark);
      value = mark == 'x' ? take_integer(literal, text, 16) : control == std::string_view::npos ? mark : '\a' + control;
    }
  }
  if (!text.empty()) literal.malformed();
  return Constant::of_integer(stored_as(Language::c, Constant::of_integer(value), Scalar::i8, where).whole,
                              Scalar::i32);
}

}  // namespace warptab::read::code
