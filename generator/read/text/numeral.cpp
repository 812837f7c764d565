#include "read/text/numeral.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

namespace warptab::read {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// Beyond the exponents of a double, and within those of Number::last_digit.
constexpr int largest_exponent = 9999;

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Returns whether the sign is a minus. Word processors put U+2212, an en dash or a hyphen for one.
bool take_sign(std::string_view& text) {
  if (text.empty() || is_digit(text.front()) || take(text, "+")) return false;
  if (take(text, "-")) return true;
  const auto minus = {"\xe2\x88\x92", "\xe2\x80\x93", "\xe2\x80\x90", "\xe2\x80\x91", "\x96"};
  return std::ranges::any_of(minus, [&](const char* sign) { return take(text, sign); });
}

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

template <class Value, class Format>
std::optional<Value> convert(std::string_view text, Format format) {
  Value value{};
  const auto read = std::from_chars(text.data(), text.data() + text.size(), value, format);
  return read.ec == std::errc() && read.ptr == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

Number real_number(double value, std::int64_t last_digit) {
  Number number = Number::of_real(value, 0);
  number.last_digit = std::clamp<std::int64_t>(last_digit, -largest_exponent, largest_exponent);
  return number;
}

std::optional<Number> hexadecimal(std::string_view text) {
  if (std::isxdigit(static_cast<unsigned char>(text.front())) == 0) return std::nullopt;
  const std::string_view word = text.substr(0, text.find_last_not_of("uUlL") + 1);
  if (const auto value = convert<std::uint64_t>(word, 16)) return Number::of_integer(*value, 0);
  if (text.find_first_of("pP") == std::string_view::npos) return std::nullopt;
  const auto value = convert<double>(text, std::chars_format::hex);
  return value ? std::optional(real_number(*value, -largest_exponent)) : std::nullopt;
}

std::optional<Number> non_finite(std::string_view text) {
  if (text.size() > std::string_view("infinity").size()) return std::nullopt;
  const std::string word = lower_ascii(text);
  if (word == "inf" || word == "infinity" || word == "\xe2\x88\x9e") return real_number(infinity, 0);
  if (word == "nan" || word == "nan(ind)") return real_number(std::numeric_limits<double>::quiet_NaN(), 0);
  return std::nullopt;
}

/// Fortran drops the letter to make room for an exponent's third digit, but never the decimal mark. ENDF always drops
/// it, after 5 or 6 decimals. Both write at most one digit before the mark.
std::optional<int> exponent(std::string_view text, bool normalised, std::size_t decimals) {
  const char letter = static_cast<char>(text.front() | 0x20);
  const bool lettered = letter == 'e' || letter == 'd' || letter == 'q';
  if (lettered) text.remove_prefix(1);
  const std::size_t with_sign = text.size();
  const bool negative = take_sign(text);
  const bool bare = normalised && with_sign == text.size() + 1 && (text.size() == 3 || text.size() + decimals == 7);
  if (!lettered && !(bare && text.size() <= 3)) return std::nullopt;
  const std::string_view digits = take_digits(text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  const int value = std::min(convert<int>(digits, 10).value_or(largest_exponent), largest_exponent);
  return negative ? -value : value;
}

std::optional<Number> decimal(std::string_view text, char mark) {
  std::string_view rest = text;
  const std::string_view whole = take_digits(rest);
  const bool has_mark = take(rest, {&mark, 1});
  const std::string_view fraction = take_digits(rest);
  // A comma at either end of a number is a separator.
  if (mark == ',' && has_mark && (whole.empty() || fraction.empty())) return std::nullopt;
  if (whole.empty() && fraction.empty()) return std::nullopt;
  if (!has_mark && rest.empty()) {
    if (const auto value = convert<std::uint64_t>(whole, 10)) return Number::of_integer(*value, 0);
  }
  const std::optional<int> power = rest.empty() ? 0 : exponent(rest, has_mark && whole.size() <= 1, fraction.size());
  if (!power) return std::nullopt;

  const std::int64_t last_digit = *power - std::ssize(fraction);
  std::optional<double> value = convert<double>(text, std::chars_format::general);
  if (!value) {
    const std::string plain = std::string(whole).append(fraction).append("e").append(std::to_string(last_digit));
    value = convert<double>(plain, std::chars_format::general);
  }
  return real_number(value.value_or(last_digit < -300 ? 0 : infinity), last_digit);
}

/// 1,234.5 or 1 234,5 or 1'234.
std::optional<Number> grouped_decimal(std::string_view text, Notation notation) {
  std::string plain(take_digits(text));
  if (plain.empty() || plain.size() > 3 || plain.front() == '0') return std::nullopt;
  const char other = notation.decimal == '.' ? ',' : '.';
  while (!text.empty() && text.front() != notation.decimal) {
    // Swiss spreadsheets write the typographer's apostrophe, in UTF-8 or in a code page.
    const bool mark = text.front() == '\'' || text.front() == '\x92' || (notation.grouped && text.front() == other);
    const std::size_t length = mark ? 1 : text.starts_with("\xe2\x80\x99") ? 3 : blank_at(text, 0);
    text.remove_prefix(length);
    const std::string_view group = take_digits(text);
    if (length == 0 || group.size() != 3) return std::nullopt;
    plain += group;
  }
  return decimal(plain.append(text), notation.decimal);
}

std::optional<Number> magnitude(std::string_view text, Notation notation) {
  if (const auto number = decimal(text, notation.decimal)) return number;
  if (text.size() > 2 && (take(text, "0x") || take(text, "0X"))) return hexadecimal(text);
  if (const auto number = non_finite(text)) return number;
  return grouped_decimal(text, notation);
}

}  // namespace

Number parse_numeral(std::string_view text, Notation notation, std::uint32_t offset) {
  if (text.empty()) return {.offset = offset};
  const bool negative = take_sign(text);
  Number number = magnitude(text, notation).value_or(Number{.kind = Number::Kind::text});
  number.offset = offset;
  if (negative && number.kind == Number::Kind::integer) number.negative = true;
  if (negative && number.kind == Number::Kind::real) number.bits = std::bit_cast<std::uint64_t>(-number.real());
  return number;
}

bool is_dash(std::string_view text) { return among(text, "- -- --- \xe2\x80\x93 \xe2\x80\x94 \xe2\x88\x92"); }

bool resembles_number(std::string_view text) {
  const std::string word = lower_ascii(text);
  for (const std::string_view missing : {"na", "n/a", "n.a.", "null", "none", "?"}) {
    if (word == missing) return true;
  }
  // Spreadsheet errors, Fortran's overflow, and full-width signs and digits.
  if (text.starts_with("#") && text.size() > 1 && text[1] != ' ') return true;
  if (text.starts_with("***") && text.find_first_not_of('*') == std::string_view::npos) return true;
  if (text.starts_with("\xef\xbc") && text.size() > 2 && text[2] >= '\x8b' && text[2] <= '\x99') return true;

  // Accountants put a negative number in brackets, but (1) is a unit.
  if (text.size() > 2 && text.starts_with('(') && text.ends_with(')') && text != "(1)") {
    return parse_numeral(text.substr(1, text.size() - 2)).is_number();
  }

  const auto digits = std::ranges::count_if(text, is_digit);
  if (digits == 0 || text.starts_with('(') || text.starts_with('[') || text.find(':') != std::string_view::npos)
    return false;
  if (word.starts_with("0x") || word.starts_with("ox")) return true;
  const bool date =
      digits >= 6 && (std::ranges::count(text, '/') == 2 || (text.find('-') == 4 && text.rfind('-') == 7));
  if (date || std::ranges::count_if(text, is_letter) > digits) return false;
  // Names such as x1 and v32 start with a letter too.
  return !is_letter(text.front()) || text.find_first_of(".,") != std::string_view::npos || digits > 4;
}

Exponent exponent_of(const Number& number, std::string_view text) {
  if (!number.is_number() || number.real() == 0 || !std::isfinite(number.real())) return Exponent::no_matter;
  while (!text.empty() && is_digit(text.back())) text.remove_suffix(1);
  if (text.size() < 2 || text.back() == '.' || text.back() == ',') return Exponent::none;
  const char before = text[text.size() - 2];
  const bool has_sign = text.back() == '+' || text.back() == '-';
  if (has_sign && (is_digit(before) || before == '.')) return Exponent::without_letter;
  return std::ranges::any_of(text, is_letter) ? Exponent::with_letter : Exponent::none;
}

std::string to_text(const Number& number) {
  std::string text;
  append_text(text, number);
  return text;
}

void append_text(std::string& text, const Number& number) {
  char digits[32];
  const double real = std::isnan(number.real()) ? std::abs(number.real()) : number.real();
  const char* end = number.kind == Number::Kind::real ? fmt::format_to(digits, FMT_COMPILE("{}"), real)
                                                      : fmt::format_to(digits, FMT_COMPILE("{}"), number.integer());
  text.append(digits, end - digits);
}

}  // namespace warptab::read
