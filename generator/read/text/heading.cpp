#include "read/text/heading.hpp"

#include <algorithm>
#include <span>

#include "read/text/dialect.hpp"

namespace warptab::read {
namespace {

constexpr std::size_t npos = std::string_view::npos;
/// The search for a row of numbers alone gives up after this many rows that also hold text.
constexpr std::size_t mixed_rows = 1000;
/// A file that has no number in this many rows is no table.
constexpr std::size_t most_rows = 100000;

using Cells = std::vector<Cell>;

struct Row {
  Line line;
  Cells cells;
};

bool is_number(const Cell& cell) { return cell.value.is_number(); }
bool is_text(const Cell& cell) { return cell.value.kind == Number::Kind::text; }
bool is_numeric(const Cell& cell) { return is_number(cell) || (is_text(cell) && resembles_number(cell.text)); }
bool is_word(const Cell& cell) { return is_text(cell) && !resembles_number(cell.text); }

/// A lone number above a line of names, such as a year or a count, is a title.
bool names_follow(const SourceFile& file, Dialect dialect, std::uint32_t line) {
  Cells cells;
  while (cells.empty() && line < file.line_starts.size())
    split_cells(file, line_of(file, ++line).content, dialect, cells);
  return cells.size() > 1 && std::ranges::all_of(cells, is_word);
}

/// The rows down to one that is surely data: the first without text, or else the last with a number.
std::vector<Row> top_rows(const SourceFile& file, Dialect dialect, std::uint32_t first_line) {
  std::vector<Row> rows;
  std::size_t with_numbers = 0;
  std::size_t kept = 0;
  for (std::uint32_t line = first_line; line <= file.line_starts.size() && with_numbers < mixed_rows; ++line) {
    Row row{line_of(file, line), {}};
    split_cells(file, row.line.content, dialect, row.cells);
    if (row.cells.empty()) continue;
    if (rows.size() == most_rows) break;
    const Cells& cells = rows.emplace_back(std::move(row)).cells;
    if (std::ranges::none_of(cells, is_number)) continue;
    ++with_numbers;
    kept = rows.size();
    if (std::ranges::any_of(cells, is_text)) continue;
    if (cells.size() > 1 || !names_follow(file, dialect, line)) break;
  }
  rows.resize(kept);
  return rows;
}

/// A number, or an attempt at one, wherever the model has a number.
bool follows(const Cells& cells, const Cells& model) {
  for (std::size_t column = 0; column < model.size(); ++column) {
    if (is_number(model[column]) && (column >= cells.size() || !is_numeric(cells[column]))) return false;
  }
  return std::ranges::any_of(cells, is_number);
}

bool has_stray_word(const Cells& cells) {
  return std::ranges::count_if(cells, is_word) == 1 && std::ranges::any_of(cells, is_number);
}

/// A slip of the hand spoils one cell. Two words where the model has numbers make a title or a header.
bool may_be_data(const Cells& cells, const Cells& model) {
  const auto is_filled = [](const Cell& cell) { return is_word(cell) && !is_dash(cell.text); };
  if (std::ranges::none_of(cells, is_number(cells.front()) ? +is_filled : is_word)) {
    return std::ranges::any_of(cells, is_numeric);
  }
  std::size_t words = 0;
  std::size_t numbers = 0;
  for (std::size_t column = 0; column < std::min(cells.size(), model.size()); ++column) {
    words += is_number(model[column]) && is_word(cells[column]) ? 1 : 0;
    numbers += is_number(model[column]) && is_number(cells[column]) ? 1 : 0;
  }
  if (words == 0) return std::ranges::any_of(cells, is_numeric);
  if (cells.size() == model.size()) return words == 1 && numbers > 0;
  return is_number(cells.front()) && has_stray_word(cells);
}

/// Makes one cell of `first`, `last` and what lies between them.
Cell joined(const Cell& first, const Cell& last) {
  return {{first.text.data(), last.text.data() + last.text.size()}, first.value};
}

/// The top row of a matrix: a label, then a number for each further column.
std::optional<Cells> as_axis(const Cells& cells, std::size_t width) {
  if (width < 3 || cells.size() < width) return std::nullopt;
  const auto knots = std::span(cells).last(width - 1);
  const auto label = std::span(cells).first(cells.size() - knots.size());
  if (!is_word(label.front()) || !is_text(label.back()) || !std::ranges::all_of(knots, is_number)) return std::nullopt;
  Cells axis = {joined(label.front(), label.back())};
  axis.insert(axis.end(), knots.begin(), knots.end());
  return axis;
}

bool is_bracketed(const Cell& cell) { return cell.text.starts_with('(') || cell.text.starts_with('['); }

/// Names between blanks may hold blanks themselves. Joins the words that are not `apart`.
template <class Apart>
Cells join_words(const Cells& words, Apart apart) {
  Cells names;
  for (const Cell& word : words) {
    if (names.empty() || apart(names.back(), word)) {
      names.push_back(word);
    } else {
      names.back() = joined(names.back(), word);
    }
  }
  return names;
}

std::string_view gap(const Cell& left, const Cell& right) {
  return {left.text.data() + left.text.size(), right.text.data()};
}

/// One name for each column, if the text can be split so.
std::optional<Cells> as_names(const SourceFile& file, std::string_view text, Dialect dialect, std::size_t width) {
  Cells cells;
  split_cells(file, text, dialect, cells);
  if (cells.size() == width) return cells;
  split_cells(file, text, {',', dialect.notation}, cells);
  if (cells.size() == width && width > 1) return cells;
  split_cells(file, text, {' ', dialect.notation}, cells);
  if (width == 1 || dialect.delimiter != ' ') return std::nullopt;
  for (const Cells& names :
       {join_words(cells, [](const Cell&left, const Cell&right) { return gap(left, right) != " "; }),
        join_words(cells, [](const Cell&, const Cell&right) { return !is_bracketed(right); })}) {
    if (names.size() == width) return names;
  }
  return std::nullopt;
}

bool has_unit(const Cells& cells) {
  return std::ranges::any_of(cells, [](const Cell& cell) {
    return is_bracketed(cell) || cell.text == "-" || cell.text.find_first_of("/%^\xb0") != npos;
  });
}

/// The names on the lines that end at `last`, which are all comments or all not.
std::vector<Cells> names_above(const SourceFile& file, std::uint32_t last, Dialect dialect, std::size_t width) {
  constexpr std::size_t most_lines = 3;
  std::vector<Cells> lines;
  const bool comments = line_of(file, last).content.empty();
  for (std::uint32_t number = last; number > 0 && lines.size() < most_lines; --number) {
    const Line line = line_of(file, number);
    const auto names = as_names(file, comments ? line.comment : line.content, dialect, width);
    if (!names || (comments && (!line.content.empty() || std::ranges::any_of(*names, is_number)))) break;
    // Any title has as many words as some table has columns, so there the line above must head a line of units.
    const bool goes_first = !lines.empty() && !names->front().text.empty() &&
                            (dialect.delimiter == ' ' ? has_unit(lines.front()) : lines.size() == 1);
    lines.insert(goes_first ? lines.begin() : lines.end(), *names);
  }
  return lines;
}

/// The names that end on the last row, if a spreadsheet saved some with a line break inside their quotes.
std::optional<Cells> wrapped_names(const SourceFile& file, std::span<const Row> above, Dialect dialect,
                                   std::size_t width) {
  const auto is_open = [](const Row& row) { return std::ranges::count(row.line.content, '"') % 2 != 0; };
  if (above.empty() || !is_open(above.back())) return std::nullopt;
  const auto first = std::find_if(above.rbegin() + 1, above.rend(), is_open);
  if (first == above.rend()) return std::nullopt;
  const std::string_view last = above.back().line.content;
  return as_names(file, {first->line.content.data(), last.data() + last.size()}, dialect, width);
}

/// The names on the last lines of text, or failing that in the comments just above the data.
std::vector<Cells> find_names(const SourceFile& file, std::span<const Row> above, std::uint32_t data_line,
                              Dialect dialect, std::size_t width) {
  if (const auto names = wrapped_names(file, above, dialect, width)) return {*names};
  for (std::size_t back = 1; back <= std::min<std::size_t>(2, above.size()); ++back) {
    std::vector<Cells> names = names_above(file, above[above.size() - back].line.number, dialect, width);
    if (!names.empty()) return names;
  }
  // Between blanks, only quotes show that a line with too few words is names, as R writes it.
  if (!above.empty() && above.back().cells.size() > 1 &&
      (dialect.delimiter != ' ' || (above.back().cells.size() + 1 == width && above.back().line.content[0] == '"'))) {
    return {above.back().cells};
  }
  std::uint32_t last = data_line - 1;
  while (last > 0 && line_of(file, last).content.empty() && line_of(file, last).comment.empty()) --last;
  if (last == 0 || !line_of(file, last).content.empty()) return {};
  return names_above(file, last, dialect, width);
}

bool all_words(const Cells& cells, std::size_t width) {
  return cells.size() == width && std::ranges::all_of(cells, is_word);
}

bool is_prose(const Cells& cells) {
  return !cells.empty() && is_word(cells.front()) &&
         std::ranges::count_if(cells, is_word) > std::ranges::count_if(cells, is_numeric);
}

}  // namespace

bool is_dash(std::string_view text) { return among(text, "- -- --- \xe2\x80\x93 \xe2\x80\x94 \xe2\x88\x92"); }

bool resembles_number(std::string_view text) {
  const std::string word = lower_ascii(text);
  for (const std::string_view missing : {"na", "n/a", "n.a.", "null", "none", "?"}) {
    if (word == missing) return true;
  }
  // Spreadsheet errors, Fortran's overflow and full-width digits.
  if (text.starts_with("#") && text.size() > 1 && text[1] != ' ') return true;
  if (text.starts_with("***") && text.find_first_not_of('*') == npos) return true;
  if (text.starts_with("\xef\xbc") && text.size() > 2 && text[2] >= '\x90' && text[2] <= '\x99') return true;

  const auto digits = std::ranges::count_if(text, is_digit);
  if (digits == 0 || text.starts_with('(') || text.starts_with('[') || text.find(':') != npos) return false;
  if (word.starts_with("0x") || word.starts_with("ox")) return true;
  const bool date =
      digits >= 6 && (std::ranges::count(text, '/') == 2 || (text.find('-') == 4 && text.rfind('-') == 7));
  if (date || std::ranges::count_if(text, is_letter) > digits) return false;
  // Names such as x1 and v32 start with a letter too.
  return !is_letter(text.front()) || text.find_first_of(".,") != npos || digits > 4;
}

std::uint32_t find_footer(const SourceFile& file, Dialect dialect, std::uint32_t data_line) {
  std::uint32_t footer = file.line_starts.size() + 1;
  std::uint32_t text = footer;
  Cells cells;
  if (data_line < footer) split_cells(file, line_of(file, data_line).content, dialect, cells);
  const bool plain_data = !cells.empty() && std::ranges::none_of(cells, is_text);
  for (std::uint32_t line = file.line_starts.size(); line > 0; --line) {
    split_cells(file, line_of(file, line).content, dialect, cells);
    if (std::ranges::any_of(cells, is_numeric) && !(plain_data && line > data_line && is_prose(cells))) break;
    if (cells.empty()) footer = text;
    if (!cells.empty()) text = line;
    const std::string word = cells.size() == 1 ? lower_ascii(cells[0].text) : "";
    if (word == "end" || word == "eof" || word == "&") footer = line;
  }
  return footer;
}

Heading find_heading(const SourceFile& file, Dialect dialect, std::optional<bool> header) {
  const std::vector<Row> rows = top_rows(file, dialect, has_separator_line(file) ? 2 : 1);
  if (rows.empty()) return {.data_line = static_cast<std::uint32_t>(file.line_starts.size() + 1)};
  const Cells& model = rows.back().cells;
  std::size_t first =
      std::ranges::find_if(rows, [&](const Row& row) { return follows(row.cells, model); }) - rows.begin();
  const std::size_t width = rows[first].cells.size();

  Heading heading;
  for (; first > 0; --first) {
    const Cells& cells = rows[first - 1].cells;
    const bool names_precede = first > 1 && all_words(rows[first - 2].cells, width);
    // Between blanks, a title may have as many words as the table has columns.
    const bool under_names = names_precede && dialect.delimiter != ' ';
    const auto axis =
        header == false || under_names || !is_number(model.front()) ? std::nullopt : as_axis(cells, width);
    if (axis) heading.names = {*axis};
    // Rows may differ in length, so the names need only fit this one.
    const bool spoilt = has_stray_word(cells) && first > 1 &&
                        (names_precede || (cells.size() > 2 && all_words(rows[first - 2].cells, cells.size())));
    if (axis || (header == true && !under_names) || !(spoilt || may_be_data(cells, model))) break;
  }
  if (header == false && first > 0 && rows[first - 1].cells.size() == width) --first;
  heading.data_line = rows[first].line.number;

  const auto above = std::span(rows).first(first);
  if (heading.names.empty() && header != false) {
    heading.names = find_names(file, above, heading.data_line, dialect, width);
  }
  if (heading.names.empty() && header == true) {
    heading.names = {rows[first].cells};
    ++heading.data_line;
  }
  for (const Row& row : above) {
    const auto on_line = [&](const Cells& names) {
      const std::size_t end = names.back().value.offset + names.back().text.size();
      return file.at(names.front().value.offset).line() <= row.line.number && row.line.number <= file.at(end).line();
    };
    if (std::ranges::none_of(heading.names, on_line)) heading.titles.push_back(row.line.number);
  }
  return heading;
}

}  // namespace warptab::read
