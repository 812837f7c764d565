#include "read/text/names.hpp"

#include <algorithm>

namespace warptab::read {
namespace {

bool is_bracketed(const Cell& cell) { return cell.text.starts_with('(') || cell.text.starts_with('['); }

bool is_unit(const Cell& cell) {
  return is_bracketed(cell) || cell.text == "-" || cell.text.find_first_of("/%^\xb0") != std::string_view::npos;
}

bool one_space_apart(const Cell& left, const Cell& right) {
  return std::string_view(left.text.data() + left.text.size(), right.text.data()) == " ";
}

bool unit_follows(const Cell& /*left*/, const Cell& right) { return is_bracketed(right); }

/// One name for each column, if the text can be split so; otherwise none.
Cells split_names(const SourceFile& file, std::string_view text, Dialect dialect, std::size_t width) {
  Cells cells;
  split_cells(file, text, dialect, cells);
  if (cells.size() == width) return cells;
  if (width == 1) return {};
  const Cells words = cells;
  split_cells(file, text, {',', dialect.notation}, cells);
  if (cells.size() == width) return cells;
  if (dialect.delimiter != ' ') return {};
  // Names between blanks may hold blanks themselves: "air speed   lift force", or "r [m] E [eV]".
  for (const auto belong_together : {one_space_apart, unit_follows}) {
    Cells names;
    for (const Cell& word : words) {
      const bool continues = !names.empty() && belong_together(names.back(), word);
      if (continues) names.back() = join_cells(names.back(), word);
      if (!continues) names.push_back(word);
    }
    if (names.size() == width) return names;
  }
  return {};
}

/// The header rows that end on line `last`. They are all comments, or none is.
std::vector<Cells> headers_ending_at(const SourceFile& file, std::uint32_t last, Dialect dialect, std::size_t width) {
  std::vector<Cells> rows;
  const bool in_comments = line_of(file, last).content.empty();
  for (std::uint32_t number = last; number > 0 && rows.size() < most_header_rows; --number) {
    const Line line = line_of(file, number);
    const Cells cells = split_names(file, in_comments ? line.comment : line.content, dialect, width);
    if (cells.empty() || (in_comments && (!line.content.empty() || std::ranges::any_of(cells, &Cell::is_number))))
      break;
    // Of two rows, the upper has the names. But between blanks it may be a title, and after an empty cell it may name
    // groups of columns, unless the lower row shows units.
    const bool needs_units = dialect.delimiter == ' ' || cells.front().text.empty();
    const bool has_names =
        !rows.empty() && (needs_units ? std::ranges::any_of(rows.front(), is_unit) : rows.size() == 1);
    rows.insert(has_names ? rows.begin() : rows.end(), cells);
  }
  return rows;
}

/// Names that a spreadsheet saved with a line break inside their quotes.
Cells wrapped_names(const SourceFile& file, std::span<const std::uint32_t> lines, Dialect dialect, std::size_t width) {
  const auto has_open_quote = [&](std::uint32_t line) {
    return std::ranges::count(line_of(file, line).content, '"') % 2 != 0;
  };
  if (lines.empty() || !has_open_quote(lines.back())) return {};
  const auto first = std::find_if(lines.rbegin() + 1, lines.rend(), has_open_quote);
  if (first == lines.rend()) return {};
  const std::string_view last = line_of(file, lines.back()).content;
  return split_names(file, {line_of(file, *first).content.data(), last.data() + last.size()}, dialect, width);
}

/// A name's ASCII letters and digits, which are the same in every encoding.
std::string ascii_letters(std::string_view name) {
  std::string kept = lower_ascii(name);
  std::erase_if(kept, [](char letter) { return !is_letter(letter) && !is_digit(letter); });
  return kept;
}

std::string without_unit(std::string_view name) {
  return std::string(trim_blanks(name.substr(0, std::min(name.find_first_of("([", 1), name.find(" /")))));
}

}  // namespace

std::vector<Cells> find_headers(const SourceFile& file, std::span<const std::uint32_t> lines_above,
                                std::uint32_t data_line, Dialect dialect, std::size_t width) {
  if (Cells names = wrapped_names(file, lines_above, dialect, width); !names.empty()) return {names};
  for (std::size_t back = 1; back <= std::min<std::size_t>(2, lines_above.size()); ++back) {
    std::vector<Cells> headers = headers_ending_at(file, lines_above[lines_above.size() - back], dialect, width);
    if (!headers.empty()) return headers;
  }
  if (!lines_above.empty()) {
    // The names may not fit the first row. R leaves out that of its row names, and puts the others in quotes.
    const Cells cells = cells_of(file, lines_above.back(), dialect);
    const bool from_r = cells.size() + 1 == width && line_of(file, lines_above.back()).content.starts_with('"');
    if (from_r || (cells.size() > 1 && dialect.delimiter != ' ')) return {cells};
  }
  std::uint32_t last = data_line - 1;
  while (last > 0 && line_of(file, last).content.empty() && line_of(file, last).comment.empty()) --last;
  if (last == 0 || !line_of(file, last).content.empty()) return {};
  return headers_ending_at(file, last, dialect, width);
}

std::string name_in(const Cell& cell) {
  std::string name(cell.text);
  for (std::size_t at = name.find("\"\""); at != std::string::npos; at = name.find("\"\"", at + 1)) name.erase(at, 1);
  std::ranges::replace(name, '\n', ' ');
  return name;
}

std::optional<std::size_t> find_name(std::span<const Cells> headers, std::string_view name) {
  using Simplify = std::string (*)(std::string_view);
  const Simplify strictest_first[] = {[](std::string_view text) { return std::string(text); }, without_unit,
                                      lower_ascii, ascii_letters,
                                      [](std::string_view text) { return ascii_letters(without_unit(text)); }};
  for (const Simplify simplify : strictest_first) {
    // A unit that was asked for must be the column's.
    const std::string wanted = simplify(name);
    if (wanted.empty() || ascii_letters(wanted) != ascii_letters(name)) continue;
    for (const Cells& header : headers) {
      const auto fits = [&](const Cell& cell) { return simplify(name_in(cell)) == wanted; };
      const auto count = std::ranges::count_if(header, fits);
      if (count == 1) return std::ranges::find_if(header, fits) - header.begin();
      if (count > 1) return std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace warptab::read
