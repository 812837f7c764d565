#include "read/source/fortran/source_form.hpp"

#include <algorithm>
#include <string_view>

#include "base/file_kind.hpp"
#include "read/source/code/lexer.hpp"

namespace warptab::read::code {
namespace {

constexpr std::size_t none = std::string::npos;
constexpr std::size_t label_columns = 6;
constexpr std::size_t card_columns = 72;

/// Where one line's code lies. A line with none has `begin == end`.
struct Code {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool continues_last = false;
  bool continued = false;
  /// Its last token may go on in the next line.
  bool open_ended = false;
};

/// The length of the line without its comment and trailing blanks.
std::size_t code_length(std::string_view line, std::size_t from) {
  std::size_t end = line.find('!', from);
  if (end != none && line.find_first_of("'\"", from) < end) {
    char quote = 0;
    for (end = from; end < line.size() && (quote != 0 || line[end] != '!'); ++end) {
      if (line[end] == quote || (quote == 0 && (line[end] == '\'' || line[end] == '"'))) quote ^= line[end];
    }
  }
  return line.substr(0, end).find_last_not_of(" \t") + 1;
}

Code free_line(std::string_view line) {
  const std::size_t length = code_length(line, 0);
  if (length == 0) return {};
  const std::size_t first = line.find_first_not_of(" \t");
  const bool leads = line[first] == '&';
  const bool continued = line[length - 1] == '&';
  const std::size_t begin = leads ? first + 1 : 0;
  return {begin, std::max(begin, length - static_cast<int>(continued)), leads, continued, true};
}

Code fixed_line(std::string_view line, bool long_lines) {
  if (line.empty() || std::string_view("cd*!").find(line[0]) != none) return {};
  // A tab stands for the label's columns, and a digit after it marks a continuation.
  const std::size_t tab = line.substr(0, label_columns).find('\t');
  const bool tab_digit = tab != none && tab + 1 < line.size() && line[tab + 1] > '0' && line[tab + 1] <= '9';
  const std::size_t start = tab == none ? label_columns : tab + 1 + static_cast<int>(tab_digit);
  const bool marked = tab == none ? line.size() >= start && line[5] != ' ' && line[5] != '0' : tab_digit;
  const bool continues = marked && line.substr(0, start - 1).find('!') == none;

  const std::size_t limit = start + card_columns - label_columns;
  const std::size_t length = code_length(long_lines ? line : line.substr(0, limit), continues ? start : 0);
  const std::size_t begin = continues ? start : tab == none && line.starts_with("     0") ? start : 0;
  // Code that is valid in both forms has a & in column 73.
  const std::size_t end = length > 0 && line[length - 1] == '&' ? length - 1 : length;
  return {begin, std::max(begin, end), continues, false, end == limit};
}

template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    visit(start, text.substr(start, end - start));
  }
}

/// Columns 73 on hold card numbers, unless they hold what only compiles with the line length lifted.
bool has_long_lines(std::string_view text) {
  bool found = false;
  for_each_line(text, [&](std::size_t /*start*/, std::string_view line) {
    if (found || line.size() <= card_columns || line[0] == '#') return;
    const std::size_t end = fixed_line(line, true).end;
    found =
        end > card_columns && (line.substr(0, end).find_first_of(",()=", card_columns) != none || line[end - 1] == '/');
  });
  return found;
}

/// Whether the text would go on with a sum, a product or an exponent, as no card number does.
bool continues_expression(std::string_view rest) {
  const bool has_exponent = rest.size() > 2 && among(rest.substr(0, 2), "e+ e- d+ d-");
  return has_exponent || (rest.size() > 1 && among(rest.substr(0, 1), "+ - * /"));
}

/// Blanks mean nothing in fixed form, so 1 000 000, 1.5E 02 and 0. D0 are numbers.
void join_digits(std::string& text) {
  const auto is_gap = [](char c) { return c == ' ' || c == splice; };
  const auto in_number = [](char c) { return is_digit(c) || c == '.'; };
  for (auto gap = text.begin(); (gap = std::find_if(gap, text.end(), is_gap)) != text.end();) {
    const auto after = std::find_if_not(gap, text.end(), is_gap);
    if (gap - text.begin() >= 2 && after != text.end() && is_digit(*after)) {
      const bool exponent = (gap[-1] == 'e' || gap[-1] == 'd') && in_number(gap[-2]);
      if (is_digit(gap[-1]) || (gap[-1] == '.' && is_digit(gap[-2])) || exponent) std::fill(gap, after, splice);
    }
    const auto mantissa = std::find_if_not(std::make_reverse_iterator(gap), text.rend(), is_digit);
    const bool has_exponent = text.end() - after > 1 && (*after == 'e' || *after == 'd') &&
                              (is_digit(after[1]) || after[1] == '+' || after[1] == '-');
    const bool has_point = text.rend() - mantissa > 1 && *mantissa == '.' && !is_letter(mantissa[1]);
    if (has_exponent && has_point) std::fill(gap, after, splice);
    gap = after;
  }
}

}  // namespace

bool is_fixed_form(const SourceFile& file) {
  const std::string ending = ending_of(file.path);
  if (among(ending, ".f .for .ftn .f77 .fpp")) return true;
  bool fits = !among(ending, ".f90 .f95 .f03 .f08 .f18");
  for_each_line(file.text, [&](std::size_t /*start*/, std::string_view line) {
    const std::size_t length = code_length(line, 0);
    if (length == 0 || std::string_view("cCdD*#\t").find(line[0]) != none) return;
    const bool has_label_field = line.find_first_not_of(" 0123456789\t") >= label_columns - 1;
    fits = fits && has_label_field && (line[length - 1] != '&' || length > card_columns);
  });
  return fits;
}

std::vector<std::size_t> cut_expressions(const std::string& text) {
  const std::string lower = lower_ascii(text);
  if (has_long_lines(lower)) return {};
  bool has_card_numbers = false;
  std::vector<std::size_t> cuts;
  for_each_line(lower, [&](std::size_t start, std::string_view line) {
    const Code card = fixed_line(line, false);
    const std::size_t end = fixed_line(line, true).end;
    const std::size_t first = line.find_first_not_of(" \t", card.end);
    if (line.starts_with('#') || first >= end) return;
    const std::string_view rest = line.substr(first, end - first);
    const char last = card.end > card.begin ? line[card.end - 1] : ' ';
    const bool continues_number = card.open_ended && rest.find_first_not_of("0123456789.ed+- ") == none;
    const bool follows_operand = is_digit(last) || is_letter(last) || last == '.' || last == ')';
    if (follows_operand && (continues_number || continues_expression(rest))) cuts.push_back(start + first);
    has_card_numbers = has_card_numbers || (!card.open_ended && !continues_expression(rest));
  });
  if (has_card_numbers) cuts.clear();
  return cuts;
}

std::string joined_statements(const std::string& text, bool fixed_form) {
  const std::string lower = lower_ascii(text);
  const bool long_lines = fixed_form && has_long_lines(lower);
  std::string joined(lower.size(), ' ');
  Code last;
  for_each_line(lower, [&](std::size_t start, std::string_view line) {
    if (line.starts_with('#') || (!fixed_form && line.substr(0, line.find_first_not_of(' ') + 1).ends_with('#'))) {
      joined[start + line.find('#')] = '#';
      last.open_ended = false;
      return;
    }
    Code code = fixed_form ? fixed_line(line, long_lines) : free_line(line);
    if (code.begin == code.end && !code.continues_last && !code.continued) return;
    code.end = std::min(code.end, line.size());
    code.begin = std::min(code.begin, code.end);
    joined.replace(start + code.begin, code.end - code.begin, line.substr(code.begin, code.end - code.begin));
    code.begin += start;
    code.end += start;
    if (!(fixed_form ? code.continues_last : last.continued)) {
      if (start > 0) joined[start - 1] = '\n';
    } else if (last.open_ended && code.continues_last) {
      joined.replace(last.end, code.begin - last.end, code.begin - last.end, splice);
    }
    last = code;
  });
  if (fixed_form) join_digits(joined);
  return joined;
}

}  // namespace warptab::read::code
