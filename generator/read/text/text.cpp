#include "read/text/text.hpp"

#include <algorithm>
#include <map>

#include "base/file_kind.hpp"
#include "base/limits.hpp"
#include "read/text/dialect.hpp"
#include "read/text/heading.hpp"

namespace warptab::read {
namespace {

void require_text(const SourceFile& file) {
  const std::string_view start = std::string_view(file.text).substr(0, 256);
  if (is_archive(start)) {
    fail(file.whole(), "this is a workbook or an archive; save the table as CSV, or as a single .npy array");
  }
  if (start.substr(0, 2).find('\0') != std::string_view::npos || std::ranges::count(start, '\0') > 8) {
    fail(file.whole(), "this file is binary, or UTF-16 without a byte-order mark; save it as UTF-8 text");
  }
}

std::string name_of(const Cell& cell) {
  std::string name(cell.text);
  for (std::size_t at = name.find("\"\""); at != std::string::npos; at = name.find("\"\"", at + 1)) name.erase(at, 1);
  std::ranges::replace(name, '\n', ' ');
  return name;
}

/// A name's ASCII letters and digits, which are the same in every encoding.
std::string skeleton(std::string_view name) {
  std::string kept = lower_ascii(name);
  std::erase_if(kept, [](char letter) { return !is_letter(letter) && !is_digit(letter); });
  return kept;
}

std::string without_unit(std::string_view name) {
  return std::string(trim_blanks(name.substr(0, std::min(name.find_first_of("([", 1), name.find(" /")))));
}

void add_notes(TextTable& table, const Heading& heading) {
  if (table.dialect.notation.decimal == ',') table.notes.emplace_back("read commas as decimal marks");
  for (std::size_t extra = 1; extra < heading.names.size(); ++extra) {
    const std::uint32_t line = table.where(heading.names[extra].front().value).line();
    if (line_of(*table.file, line).content.empty()) continue;
    table.notes.push_back(fmt::format("took line {} for part of the header", line));
  }
  if (heading.titles.size() == 1) {
    table.notes.push_back(fmt::format("took line {} for a title", heading.titles.front()));
  } else if (!heading.titles.empty()) {
    table.notes.push_back(fmt::format("took lines {} to {} for titles", heading.titles.front(), heading.titles.back()));
  }
}

/// Room for rows as wide as the first, as far as the file's size allows so many.
void reserve_rows(TextTable& table, std::size_t rows, std::size_t width) {
  const std::size_t most = table.file->text.size() / 2;
  table.rows.reserve(std::min(rows, most));
  table.cells.reserve(std::min(rows * width, most));
}

}  // namespace

Number TextTable::cell_past_end(std::size_t row) const {
  const std::string_view content = line_of(*file, rows[row].line).content;
  return {.offset = static_cast<std::uint32_t>(content.data() + content.size() - file->text.data())};
}

std::string_view TextTable::spelling(const Number& cell) const {
  std::vector<Cell> line;
  split_cells(*file, line_of(*file, where(cell).line()).content, dialect, line);
  const auto found = std::ranges::find(line, cell.offset, [](const Cell& other) { return other.value.offset; });
  return found == line.end() ? std::string_view() : found->text;
}

const Number& TextTable::refuse(const Number& cell) const {
  if (cell.kind == Number::Kind::unset) fail(where(cell), "this cell is empty, but a number is needed here");
  const std::string_view text = spelling(cell);
  const bool comma = dialect.notation.decimal == ',';
  std::string_view remedy = "correct the cell, or start the line with # if it is no data";
  if (parse_numeral(text, {comma ? '.' : ',', true}).is_number()) {
    remedy = comma ? "the decimal mark of this file is taken to be a comma; for a table, the key decimal chooses"
                   : "the decimal mark of this file is taken to be a point; for a table, the key decimal chooses";
  } else if (text.ends_with('%') && resembles_number(text)) {
    remedy = "a percent sign leaves open whether 5% is 5 or 0.05; save the column as plain numbers";
  } else if (std::ranges::any_of(text, is_digit) && (text.starts_with('(') || text.ends_with('-'))) {
    remedy = "if it is a negative number, put a minus before it instead";
  } else if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
    remedy = "it holds characters beyond ASCII; retype it, or start the line with # if it is no data";
  } else if (names.empty() && !rows.empty() && where(cell).line() == rows.front().line) {
    remedy =
        "correct the cell, or start the line with # if it is a title; if it names a table's columns, set header = true";
  }
  constexpr std::size_t longest = 60;
  fail(where(cell), "'{}{}' is not a number\nnote: {}", text.substr(0, longest), text.size() > longest ? "..." : "",
       remedy);
}

std::optional<std::size_t> TextTable::find_column(std::string_view name) const {
  using Form = std::string (*)(std::string_view);
  const Form forms[] = {[](std::string_view text) { return std::string(text); }, without_unit, lower_ascii, skeleton,
                        [](std::string_view text) { return skeleton(without_unit(text)); }};
  for (const Form form : forms) {
    // A unit that was asked for must be the column's.
    const std::string wanted = form(name);
    if (wanted.empty() || skeleton(wanted) != skeleton(name)) continue;
    for (const std::vector<Cell>& header : headers) {
      const auto fits = [&](const Cell& cell) { return form(name_of(cell)) == wanted; };
      const auto count = std::ranges::count_if(header, fits);
      if (count == 1) return std::ranges::find_if(header, fits) - header.begin();
      if (count > 1) return std::nullopt;
    }
  }
  return std::nullopt;
}

void TextTable::require_rows() const {
  if (!rows.empty()) return;
  std::vector<Cell> line;
  for (std::uint32_t number = 1; number <= file->line_starts.size(); ++number) {
    split_cells(*file, line_of(*file, number).content, dialect, line);
    const auto attempt = std::ranges::find_if(line, resembles_number, &Cell::text);
    if (attempt != line.end()) this->number(attempt->value);
  }
  fail(file->whole(), "the file holds no rows of numbers");
}

std::size_t usual_width(const TextTable& table) {
  std::map<std::size_t, std::size_t, std::greater<>> rows_of_width;
  for (auto row = table.rows.begin(); row != table.rows.end();) {
    const auto differs = [&](const TextTable::Row& next) { return next.end - next.begin != row->end - row->begin; };
    const auto run_end = std::find_if(row, table.rows.end(), differs);
    rows_of_width[row->end - row->begin] += run_end - row;
    row = run_end;
  }
  return std::ranges::max_element(rows_of_width, {}, [](const auto& entry) { return entry.second; })->first;
}

TextTable read_text(const SourceFile& file, const TextOptions& options) {
  require_text(file);
  TextTable table;
  table.file = &file;
  table.dialect = infer_dialect(file, options);
  Heading heading = find_heading(file, table.dialect, options.header);
  add_notes(table, heading);
  table.headers = std::move(heading.names);
  if (!table.headers.empty()) std::ranges::transform(table.headers.front(), std::back_inserter(table.names), name_of);

  const std::uint32_t footer = find_footer(file, table.dialect, heading.data_line);
  if (footer <= file.line_starts.size())
    table.notes.push_back(fmt::format("took the text from line {} on for a footer", footer));

  std::vector<Cell> cells;
  for (std::uint32_t number = 1; number <= file.line_starts.size(); ++number) {
    const Line line = line_of(file, number);
    if (std::ranges::binary_search(heading.titles, number)) {
      table.comments.push_back({number, std::string(trim_blanks(line.content))});
    }
    if (!line.comment.empty()) table.comments.push_back({number, std::string(line.comment)});
    if (number < heading.data_line || number >= footer) continue;
    split_cells(file, line.content, table.dialect, cells);
    if (cells.empty()) continue;
    if (table.cells.size() + cells.size() > limits::entries) {
      fail(table.where(cells.front().value), "the file exceeds the limit of {} entries", limits::entries);
    }
    if (table.rows.empty()) reserve_rows(table, footer - number, cells.size());
    const std::uint32_t begin = table.cells.size();
    for (const Cell& cell : cells) table.cells.push_back(cell.value);
    table.rows.push_back({number, begin, static_cast<std::uint32_t>(table.cells.size())});
  }
  return table;
}

}  // namespace warptab::read
