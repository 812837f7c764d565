#include "read/text/dialect.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/limits.hpp"

namespace warptab::read {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t sample_lines = 200;
/// Of each line, so that a wide table is not read once for every delimiter.
constexpr std::size_t sample_bytes = 4096;

using Sample = std::vector<std::string_view>;

bool reads_as(std::string_view text, Notation notation) { return parse_numeral(text, notation).is_number(); }

bool separates(std::string_view line, std::size_t at) {
  return line[at] != '.' && (blank_at(line, at) != 0 || std::string_view(",;|\"'").find(line[at]) != npos);
}

/// Whether the line holds two numbers or more, whatever separates them.
bool has_several_numbers(std::string_view line) {
  int numbers = 0;
  while (!line.empty() && numbers < 2) {
    std::size_t end = 0;
    while (end < line.size() && (is_digit(line[end]) || !separates(line, end))) ++end;
    if (end == line.size() && numbers == 0) return false;
    numbers += reads_as(line.substr(0, end), {}) ? 1 : 0;
    line.remove_prefix(end == line.size() ? end : end + std::max<std::size_t>(1, blank_at(line, end)));
  }
  return numbers == 2;
}

template <class Wanted>
Sample sample_of(const SourceFile& file, Wanted wanted) {
  Sample sample;
  for (std::uint32_t line = 1; line <= file.line_starts.size() && sample.size() < sample_lines; ++line) {
    const std::string_view content = line_of(file, line).content;
    if (!content.empty() && wanted(content)) sample.push_back(content);
  }
  return sample;
}

/// Tabs make cells, which may be empty or hold blanks, unless they only indent or align.
bool tabs_make_cells(const SourceFile& file, const Sample& sample) {
  const auto tabs = [](std::string_view line) { return std::ranges::count(line, '\t'); };
  const auto pads = [](std::string_view line) { return line.starts_with('\t') || line.find("\t\t") != npos; };
  const auto like_first = [&](std::string_view line) { return tabs(line) == tabs(sample.front()); };
  return tabs(sample.front()) > 0 && std::ranges::all_of(sample, like_first) &&
         !std::ranges::all_of(sample_of(file, tabs), pads);
}

/// How many digits the delimiter leaves outside numbers; nothing if most lines do not use it.
std::optional<std::size_t> stray_digits(const SourceFile& file, const Sample& sample, char delimiter) {
  const bool between_blanks = delimiter == ' ' || delimiter == '\t';
  const auto has_it = [&](std::string_view line) {
    return between_blanks ? find_blank(line, 0) < line.size() : line.find(delimiter) != npos;
  };
  if (std::ranges::none_of(sample, has_it)) return std::nullopt;
  std::size_t stray = 0;
  std::size_t using_it = 0;
  Cells cells;
  for (const std::string_view line : sample) {
    split_cells(file, line.substr(0, sample_bytes), {delimiter, {'.', true}}, cells);
    if (line.size() > sample_bytes && !cells.empty()) cells.pop_back();
    using_it += (between_blanks ? cells.size() > 1 : has_it(line)) ? 1 : 0;
    for (const Cell& cell : cells) {
      if (cell.value.is_number() || reads_as(cell.text, {',', true})) continue;
      stray += std::ranges::count_if(cell.text, is_digit);
    }
  }
  return 2 * using_it > sample.size() ? std::optional(stray) : std::nullopt;
}

char infer_delimiter(const SourceFile& file, bool decimal_comma) {
  Sample sample = sample_of(file, has_several_numbers);
  if (sample.empty()) {
    sample = sample_of(file, [](std::string_view line) { return std::ranges::any_of(line, is_digit); });
  }
  if (sample.empty()) return ' ';
  const bool commas_separate = !decimal_comma || sample.front().find('"') != npos;
  char best = ' ';
  std::size_t fewest = SIZE_MAX;
  for (const char delimiter : {';', '|', tabs_make_cells(file, sample) ? '\t' : ' ', ','}) {
    if (delimiter == ',' && !commas_separate) continue;
    const std::size_t stray = stray_digits(file, sample, delimiter).value_or(SIZE_MAX);
    if (stray >= fewest) continue;
    best = delimiter;
    fewest = stray;
  }
  return best;
}

char named_delimiter(const std::string& name, Location where) {
  const std::string word = lower_ascii(name);
  if (word == "tab" || word == "\\t") return '\t';
  if (word == "space" || word == "blank" || word == "whitespace") return ' ';
  if (word == "comma") return ',';
  if (word == "semicolon") return ';';
  if (word.size() != 1 || is_digit(word[0]) || is_letter(word[0]) || word.find_first_of("\".+-") != npos) {
    fail(where, "the delimiter '{}' must be tab, space, or one character that no number holds", name);
  }
  return word[0];
}

std::optional<char> declared_delimiter(const SourceFile& file) {
  const std::string start = lower_ascii(std::string_view(file.text).substr(file.text.starts_with('"') ? 1 : 0, 5));
  if (start.size() < 5 || !start.starts_with("sep=")) return std::nullopt;
  return named_delimiter(start.substr(4), file.at(0));
}

/// Counts the cells that start with a digit or a sign, so that too many are refused before any is stored.
void check_entries(const SourceFile& file, char delimiter) {
  if (file.text.size() <= 2 * limits::entries) return;
  std::uint64_t entries = 0;
  char before = ' ';
  for (const char& letter : file.text) {
    if ((before <= ' ' || before == delimiter) && (is_digit(letter) || letter == '-') && ++entries > limits::entries) {
      fail(file.at(&letter - file.text.data()), "the file exceeds the limit of {} entries", limits::entries);
    }
    before = letter;
  }
}

/// What the cells of a file show about the point, or about the comma.
struct MarkUse {
  /// The cells, such as 1,5 or 1.234,5 for the comma, that are numbers only if this is the decimal mark.
  std::size_t proofs = 0;
  std::optional<Cell> first_proof;
  /// Whether such a cell has the other mark between thousands.
  bool has_thousands = false;
  /// The first cell, such as 1,234, where this mark may stand before decimals or between thousands.
  std::optional<Cell> ambiguous;

  void add(const Cell& cell, char mark, char other) {
    if (!reads_as(cell.text, {mark, true})) return;
    if (reads_as(cell.text, {other, true})) {
      if (!ambiguous && cell.text.find(mark) != npos) ambiguous = cell;
      return;
    }
    if (proofs++ == 0) first_proof = cell;
    has_thousands = has_thousands || cell.text.find(other) != npos;
  }
};

struct MarkUses {
  MarkUse point, comma;
};

MarkUses survey_marks(const SourceFile& file, char delimiter) {
  MarkUses uses;
  auto& [point, comma] = uses;
  for (std::uint32_t line = 1; line <= file.line_starts.size(); ++line) {
    // Once many cells agree on one mark, only a line with the other can change the outcome.
    const bool settled =
        std::max(point.proofs, comma.proofs) > sample_lines && std::min(point.proofs, comma.proofs) == 0;
    if (settled && line_of(file, line).content.find(point.proofs > 0 ? ',' : '.') == npos) continue;
    for (const Cell& cell : cells_of(file, line, {delimiter, {}})) {
      if (cell.value.kind == Number::Kind::integer) continue;
      point.add(cell, '.', ',');
      comma.add(cell, ',', '.');
    }
  }
  return uses;
}

[[noreturn]] void refuse_mark(const SourceFile& file, const Cell& cell, std::string_view reason) {
  fail(file.at(cell.value.offset),
       "the mark in '{}' may stand before decimals or between thousands{}\n"
       "note: save the file without thousands separators or, for a table, set decimal to \",\" or \".\"",
       cell.text, reason);
}

/// The mark with more proofs is the decimal mark. The other may stand between thousands only if the file shows that.
Notation proven_notation(const SourceFile& file, const MarkUses& uses, char delimiter) {
  const bool by_comma = uses.comma.proofs > uses.point.proofs;
  const MarkUse& decimal = by_comma ? uses.comma : uses.point;
  const MarkUse& other = by_comma ? uses.point : uses.comma;
  // Where commas separate the cells, "1,234" has quotes, which show that its comma was no slip.
  const bool grouped = decimal.has_thousands || (delimiter == ',' && uses.comma.proofs == 0);
  if (other.ambiguous && !grouped) {
    refuse_mark(file, *other.ambiguous, fmt::format(", since the file also has '{}'", decimal.first_proof->text));
  }
  return {by_comma ? ',' : '.', grouped};
}

/// No format prints 1.500 and 925 in one column, unless the mark stands between thousands.
void refuse_mark_among_integers(const SourceFile& file, Dialect dialect) {
  std::map<std::size_t, Cell> padded;
  std::set<std::size_t> with_integers;
  for (std::uint32_t line = 1; line <= file.line_starts.size(); ++line) {
    const Cells cells = cells_of(file, line, dialect);
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const auto& [text, value] = cells[column];
      if (value.kind == Number::Kind::integer && value.bits >= 10) with_integers.insert(column);
      if (value.last_digit == -3 && text.ends_with('0')) padded.emplace(column, cells[column]);
    }
  }
  for (const auto& [column, cell] : padded) {
    if (with_integers.contains(column)) refuse_mark(file, cell, ", since its column also has whole numbers");
  }
}

/// Where every mark has three digits after it, the delimiter decides: spreadsheets write semicolons where the decimal
/// mark is a comma, and only spreadsheets group thousands.
Notation customary_notation(const SourceFile& file, const MarkUses& uses, char delimiter) {
  const auto& [point, comma] = uses;
  if (comma.ambiguous && (delimiter != ';' || point.ambiguous)) refuse_mark(file, *comma.ambiguous, "");
  if (point.ambiguous && delimiter == ';') refuse_mark(file, *point.ambiguous, ", since semicolons separate the cells");
  const Notation notation{comma.ambiguous ? ',' : '.'};
  if (comma.ambiguous || (point.ambiguous && delimiter == '\t'))
    refuse_mark_among_integers(file, {delimiter, notation});
  return notation;
}

Notation infer_notation(const SourceFile& file, char delimiter) {
  const bool commas_in_cells = file.text.find(delimiter == ',' ? '"' : ',') != npos;
  if (!commas_in_cells && delimiter != ';' && delimiter != '\t') return {};
  const MarkUses uses = survey_marks(file, delimiter);
  const bool proven = uses.point.proofs + uses.comma.proofs > 0;
  return proven ? proven_notation(file, uses, delimiter) : customary_notation(file, uses, delimiter);
}

}  // namespace

bool has_separator_line(const SourceFile& file) { return declared_delimiter(file).has_value(); }

Dialect infer_dialect(const SourceFile& file, const TextOptions& options) {
  const std::optional<char> decimal = options.decimal;
  std::optional<char> delimiter = declared_delimiter(file);
  if (options.delimiter) delimiter = named_delimiter(options.delimiter->text, options.delimiter->where);
  if (file.name_place) delimiter = sheet_delimiter;
  if (!delimiter) delimiter = infer_delimiter(file, decimal == ',');
  check_entries(file, *delimiter);
  return {*delimiter, decimal ? Notation{*decimal, true} : infer_notation(file, *delimiter)};
}

}  // namespace warptab::read
