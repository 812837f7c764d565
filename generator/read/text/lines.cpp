#include "read/text/lines.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace warptab::read {
namespace {

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

/// These stand where a number should, and must not hide the rest of their row.
bool is_spreadsheet_error(std::string_view text) {
  for (const std::string_view error : {"#N/A", "#NV", "#NAME?", "#DIV/0!", "#NUM!", "#REF!", "#VALUE!", "#NULL!",
                                       "#WERT!", "#ZAHL!", "#BEZUG!", "#VALEUR!", "#SPILL!", "#UNCALCULATED"}) {
    if (text.starts_with(error)) return true;
  }
  // A column that is too narrow shows as ####.
  const std::size_t end = text.substr(0, 32).find_first_not_of('#');
  return end >= 3 && end != std::string_view::npos && end + 1 < text.size() && is_one_of(text[end], ",;\t") &&
         (is_digit(text[end + 1]) || text[end + 1] == '-');
}

/// Tells a comment from "50%", "load %", "Item #", "http://" and "1.#INF".
bool starts_comment(std::string_view line, std::size_t at) {
  const char mark = line[at];
  if (mark == '/' ? !line.substr(at).starts_with("//") : is_spreadsheet_error(line.substr(at))) return false;
  const std::string_view before = trim_blanks(line.substr(0, at));
  if (before.empty()) return true;

  const std::string_view after = line.substr(at + (mark == '/' ? 2 : 1));
  const std::string_view words = trim_blanks(after);
  if (!words.empty() && is_one_of(words.front(), ",;|")) return false;
  if (is_digit(line[at - 1])) return mark != '%' && !words.empty() && !is_digit(after.front()) && after.front() != '\t';
  if (!is_one_of(line[at - 1], " \t,;")) return false;
  if (mark == '%' && (words.empty() || after.starts_with('\t'))) return false;
  return is_digit(before.back()) || before.back() == '.' || (mark != '%' && after.starts_with(' '));
}

std::size_t find_comment(std::string_view line) {
  // A spreadsheet puts quotes round a comment that holds its separator.
  if (line.starts_with("\"# ")) return 0;
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (letter == '"') quoted = !quoted;
    const bool mark = letter == '#' || letter == '!' || letter == '%' || letter == '/';
    if (mark && !quoted && starts_comment(line, at)) return at;
  }
  return std::string_view::npos;
}

bool is_decoration(std::string_view text) {
  if (text.starts_with("```")) return true;
  return text.find_first_not_of("-=_+|: \t") == std::string_view::npos &&
         (text.find("---") != std::string_view::npos || text.find("===") != std::string_view::npos);
}

/// Whether the line ends in a digit and has no mark of a comment, as nearly all do.
bool is_plain(std::string_view line) {
  const auto is_mark = [](char letter) { return (letter >= '!' && letter <= '%') || letter == '/'; };
  return !line.empty() && is_digit(line.back()) && line.front() != '`' && std::ranges::none_of(line, is_mark);
}

/// Where the quotation that opens at `begin` closes, if one opens there and closes.
std::size_t closing_quote(std::string_view text, std::size_t begin) {
  if (begin >= text.size() || text[begin] != '"') return std::string_view::npos;
  std::size_t end = text.find('"', begin + 1);
  while (end != std::string_view::npos && text.substr(end).starts_with("\"\"")) end = text.find('"', end + 2);
  return end;
}

Cell make_cell(const SourceFile& file, std::string_view text, Notation notation) {
  const bool quoted = text.size() >= 2 && (text.front() == '"' || text.front() == '\'') && text.back() == text.front();
  if (quoted) text = trim_blanks(text.substr(1, text.size() - 2));
  return {text, parse_numeral(text, notation, text.data() - file.text.data())};
}

void add_cell(const SourceFile& file, const Cell& cell, Cells& cells) {
  if (cells.size() >= limits::entries) {
    fail(file.at(cell.value.offset), "this line exceeds the limit of {} entries", limits::entries);
  }
  cells.push_back(cell);
}

/// Fortran's E format leaves no blank before a minus: 0.15E+01-0.25E+02. Gives the first number's length, or 0.
std::size_t touching_number(std::string_view word) {
  const std::size_t minus = word.find('-', std::min(word.find_first_of("EeDd"), word.size()) + 2);
  const bool touches = minus != std::string_view::npos && word.find_first_of("EeDd", minus) != std::string_view::npos;
  return touches && parse_numeral(word.substr(0, minus)).kind == Number::Kind::real ? minus : 0;
}

void add_word(const SourceFile& file, std::string_view word, Notation notation, Cells& cells) {
  Cell cell = make_cell(file, word, notation);
  for (std::size_t length = 0; !cell.value.is_number() && (length = touching_number(word)) != 0;) {
    add_cell(file, make_cell(file, word.substr(0, length), notation), cells);
    word.remove_prefix(length);
    cell = make_cell(file, word, notation);
  }
  add_cell(file, cell, cells);
}

void add_words(const SourceFile& file, std::string_view text, Notation notation, Cells& cells) {
  for (std::size_t begin = 0; begin < text.size();) {
    if (const std::size_t blank = blank_at(text, begin)) {
      begin += blank;
      continue;
    }
    const std::size_t quote = closing_quote(text, begin);
    const std::size_t end = find_blank(text, quote == std::string_view::npos ? begin : quote);
    add_word(file, text.substr(begin, end - begin), notation, cells);
    begin = end;
  }
}

void add_field(const SourceFile& file, std::string_view field, Dialect dialect, Cells& cells) {
  const Cell whole = make_cell(file, trim_blanks(field), dialect.notation);
  // Among tabs, "1 234" is two numbers.
  if (whole.value.kind == Number::Kind::text ||
      (dialect.delimiter == '\t' && whole.text.find(' ') != std::string_view::npos)) {
    const auto first = std::ssize(cells);
    add_words(file, whole.text, dialect.notation, cells);
    const auto fits = [&](const Cell& word) {
      return dialect.delimiter == '\t' ? word.value.is_number() : word.value.kind == Number::Kind::integer;
    };
    if (std::all_of(cells.begin() + first, cells.end(), fits)) return;
    cells.resize(first);
  }
  add_cell(file, whole, cells);
}

void add_fields(const SourceFile& file, std::string_view text, Dialect dialect, Cells& cells) {
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t quote = closing_quote(text, text.find_first_not_of(' ', begin));
    const std::size_t end =
        std::min(text.find(dialect.delimiter, quote == std::string_view::npos ? begin : quote), text.size());
    add_field(file, text.substr(begin, end - begin), dialect, cells);
    begin = end + 1;
  }
}

}  // namespace

Line line_of(const SourceFile& file, std::uint32_t number) {
  const std::size_t begin = file.line_starts[number - 1];
  const std::size_t end = number < file.line_starts.size() ? file.line_starts[number] - 1 : file.text.size();
  const std::string_view text = std::string_view(file.text).substr(begin, end - begin);
  if (is_plain(text)) return {number, text, {}};
  const std::size_t mark = std::min(find_comment(text), text.size());
  const std::size_t words = std::min(text.find_first_not_of("\"#!%/", mark), text.size());
  const std::string_view content = text.substr(0, mark);
  const std::string_view trimmed = trim_blanks(content);
  return {number, content.substr(0, trimmed.empty() || is_decoration(trimmed) ? 0 : std::string_view::npos),
          trim_blanks(text.substr(words))};
}

void split_cells(const SourceFile& file, std::string_view content, Dialect dialect, Cells& cells) {
  cells.clear();
  const std::string_view trimmed = trim_blanks(content);
  if (dialect.delimiter != ';' && trimmed.ends_with(';')) {
    content = trimmed.substr(0, trimmed.size() - 1);  // MATLAB ends a row so.
  } else if (dialect.delimiter == '|' && trimmed.starts_with('|') && trimmed.ends_with('|')) {
    content = trimmed.substr(1);  // Markdown draws a frame.
  }
  if (dialect.delimiter == ' ') {
    add_words(file, content, dialect.notation, cells);
  } else {
    add_fields(file, content, dialect, cells);
  }
  while (!cells.empty() && cells.back().text.empty()) cells.pop_back();
}

Cells cells_of(const SourceFile& file, std::uint32_t line, Dialect dialect) {
  Cells cells;
  split_cells(file, line_of(file, line).content, dialect, cells);
  return cells;
}

Cell join_cells(const Cell& first, const Cell& last) {
  return {{first.text.data(), last.text.data() + last.text.size()}, first.value};
}

bool counts_up(std::span<const Cell> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Number& number = cells[i].value;
    if (number.kind != Number::Kind::integer || number.negative || number.bits != cells[0].value.bits + i) return false;
  }
  return !cells.empty() && cells[0].value.bits <= 1;
}

}  // namespace warptab::read
