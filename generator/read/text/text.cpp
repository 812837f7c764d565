#include "read/text/text.hpp"

#include <algorithm>
#include <map>

#include "base/file_kind.hpp"
#include "base/limits.hpp"
#include "read/containers/octave.hpp"
#include "read/text/dialect.hpp"
#include "read/text/heading.hpp"
#include "read/text/marks.hpp"
#include "read/text/names.hpp"

namespace warptab::read {
namespace {

void require_rows_of_text(const SourceFile& file) {
  const std::string_view start = std::string_view(file.text).substr(0, 256);
  if (is_archive(start))
    fail(file.whole(), "this is a workbook or an archive; save it as CSV, or a table as .xlsx or .npz");
  if (start.starts_with("\x1f\x8b")) fail(file.whole(), "this file is compressed; unpack it with gunzip");
  if (start.substr(0, 2).find('\0') != std::string_view::npos || std::ranges::count(start, '\0') > 8) {
    fail(file.whole(), "this file is binary, or UTF-16 without a byte-order mark; save it as UTF-8 text");
  }
  const bool one_variable = file.text.find("# name: ") == file.text.rfind("# name: ");
  if (is_octave_text(start) && !(one_variable && start.find("\n# rows: ") != std::string_view::npos)) {
    fail(file.whole(), "Octave saved something else here than the rows of one matrix; save that with -ascii");
  }
}

void add_heading(TextTable& table, Heading heading, std::uint32_t footer) {
  if (table.dialect.notation.decimal == ',') table.notes.emplace_back("read commas as decimal marks");
  for (std::size_t extra = 1; extra < heading.headers.size(); ++extra) {
    const std::uint32_t line = table.where(heading.headers[extra].front().value).line();
    if (line_of(*table.file, line).content.empty()) continue;
    table.notes.push_back(fmt::format("took line {} for part of the header", line));
  }
  if (heading.titles.size() == 1) {
    table.notes.push_back(fmt::format("took line {} for a title", heading.titles.front()));
  } else if (!heading.titles.empty()) {
    table.notes.push_back(fmt::format("took lines {} to {} for titles", heading.titles.front(), heading.titles.back()));
  }
  if (footer <= table.file->line_starts.size()) {
    table.notes.push_back(fmt::format("took the text from line {} on for a footer", footer));
  }
  table.headers = std::move(heading.headers);
}

void add_row(TextTable& table, std::uint32_t line, const Cells& cells) {
  if (table.cells.size() + cells.size() > limits::entries) {
    fail(table.where(cells.front().value), "the file exceeds the limit of {} entries", limits::entries);
  }
  if (table.rows.empty()) {
    // Room for rows as wide as the first, as far as the file's size allows so many.
    const std::size_t most = table.file->text.size() / 2;
    table.rows.reserve(std::min(table.file->line_starts.size(), most));
    table.cells.reserve(std::min(table.file->line_starts.size() * cells.size(), most));
  }
  const std::uint32_t begin = table.cells.size();
  for (const Cell& cell : cells) table.cells.push_back(cell.value);
  table.rows.push_back({line, begin, static_cast<std::uint32_t>(table.cells.size())});
}

/// In "10 %  0.81" the sign is a unit, and what follows it is data.
void refuse_percent_before_numbers(const TextTable& table, const Line& line) {
  const std::size_t mark = line.content.data() + line.content.size() - table.file->text.data();
  if (line.comment.empty() || table.file->text[mark] != '%') return;
  Cells cells;
  split_cells(*table.file, line.comment, table.dialect, cells);
  if (cells.empty() || !std::ranges::all_of(cells, &Cell::is_number)) return;
  fail(table.file->at(mark),
       "only numbers follow this %, so it may be a unit and not the start of a comment\n"
       "note: remove the % signs from the data, or start the comment with #");
}

/// 1.5-100 is Fortran's 1.5e-100 only in a column whose other numbers have exponents. Elsewhere it may be a range.
void check_exponents_without_letter(TextTable& table, const std::vector<bool>& has_plain_number) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const Cells cells = table.written_row(row);
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (!has_plain_number[column] || exponent_of(cells[column].value, cells[column].text) != Exponent::without_letter)
        continue;
      table.cells[table.rows[row].begin + column] = {.offset = cells[column].value.offset, .kind = Number::Kind::text};
    }
  }
}

/// Leaves in `cells` only those of the rows.
void compact_cells(TextTable& table) {
  std::uint32_t end = 0;
  for (TextTable::Row& row : table.rows) {
    const std::uint32_t begin = end;
    for (std::uint32_t cell = row.begin; cell < row.end; ++cell) table.cells[end++] = table.cells[cell];
    row = {row.line, begin, end};
  }
  table.cells.resize(end);
}

std::string_view remedy_for(const TextTable& table, const Number& cell) {
  const std::string_view text = table.spelling(cell);
  const bool comma = table.dialect.notation.decimal == ',';
  if (text == "#UNCALCULATED")
    return "the formula has no stored result; open and save the workbook in a spreadsheet program";
  if (table.is_missing(cell)) return "if a table's value is missing, set holes = true";
  if (parse_numeral(text, table.dialect.notation).is_number()) {
    return "an exponent needs its letter, unless all numbers of the column have exponents";
  }
  if (parse_numeral(text, {comma ? '.' : ',', true}).is_number()) {
    return comma ? "the decimal mark of this file is taken to be a comma; for a table, the key decimal chooses"
                 : "the decimal mark of this file is taken to be a point; for a table, the key decimal chooses";
  }
  if (text.ends_with('%') && resembles_number(text)) {
    return "a percent sign leaves open whether 5% is 5 or 0.05; save the column as plain numbers";
  }
  if (std::ranges::any_of(text, is_digit) && (text.starts_with('(') || text.ends_with('-'))) {
    return "if it is a negative number, put a minus before it instead";
  }
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
    return "it holds characters beyond ASCII; retype it, or start the line with # if it is no data";
  }
  if (table.names.empty() && !table.rows.empty() && table.where(cell).line() == table.rows.front().line) {
    return "correct the cell, or start the line with # if it is a title; if it names a table's columns, set header = "
           "true";
  }
  return "correct the cell, or start the line with # if it is no data; for a table inside a larger file, set lines";
}

}  // namespace

Number TextTable::cell_past_end(std::size_t row) const {
  const std::string_view content = line_of(*file, rows[row].line).content;
  return {.offset = static_cast<std::uint32_t>(content.data() + content.size() - file->text.data())};
}

std::string_view TextTable::spelling(const Number& cell) const {
  const Cells line = cells_of(*file, where(cell).line(), dialect);
  const auto found = std::ranges::find(line, cell.offset, [](const Cell& other) { return other.value.offset; });
  return found == line.end() ? std::string_view() : found->text;
}

bool TextTable::is_missing(const Number& cell) const {
  if (cell.kind != Number::Kind::text) return cell.kind == Number::Kind::unset;
  return among(lower_ascii(spelling(cell)), "na n/a #n/a");
}

Cells TextTable::written_row(std::size_t index) const {
  Cells line = cells_of(*file, rows[index].line, dialect);
  line.erase(line.begin(), line.end() - std::ssize(row(index)));
  return line;
}

const Number& TextTable::refuse(const Number& cell) const {
  if (cell.kind == Number::Kind::unset) fail(where(cell), "this cell is empty, but a number is needed here");
  constexpr std::size_t longest = 60;
  const std::string_view text = spelling(cell);
  fail(where(cell), "'{}{}' is not a number\nnote: {}", text.substr(0, longest), text.size() > longest ? "..." : "",
       remedy_for(*this, cell));
}

std::optional<std::size_t> TextTable::find_column(std::string_view name) const { return find_name(headers, name); }

void TextTable::require_rows() const {
  if (!rows.empty()) return;
  for (std::uint32_t line = 1; line <= file->line_starts.size(); ++line) {
    const Cells line_cells = cells_of(*file, line, dialect);
    const auto attempt = std::ranges::find_if(line_cells, resembles_number, &Cell::text);
    if (attempt != line_cells.end()) number(attempt->value);
  }
  fail(file->whole(), "the file holds no rows of numbers");
}

std::size_t usual_width(const TextTable& table) {
  std::map<std::size_t, std::size_t, std::greater<>> rows_of_width;
  for (const TextTable::Row& row : table.rows) ++rows_of_width[row.end - row.begin];
  return std::ranges::max_element(rows_of_width, {}, [](const auto& entry) { return entry.second; })->first;
}

bool counts_rows(const TextTable& table, std::size_t column, std::size_t first_row) {
  const double start = table.cell(first_row, column).real();
  for (std::size_t row = first_row; row < table.rows.size(); ++row) {
    const Number cell = table.cell(row, column);
    if (!cell.is_number() || cell.real() != start + (row - first_row)) return false;
  }
  return start == 0 || start == 1;
}

TextTable read_text(const SourceFile& file, const TextOptions& options) {
  require_rows_of_text(file);
  TextTable table;
  table.file = &file;
  table.dialect = infer_dialect(file, options);
  const Heading heading = find_heading(file, table.dialect, options);
  const std::uint32_t footer = find_footer(file, table.dialect, heading.data_line);
  add_heading(table, heading, footer);

  Cells cells;
  std::vector<bool> has_plain_number;
  bool letter_missing = false;
  for (std::uint32_t number = 1; number <= file.line_starts.size(); ++number) {
    const Line line = line_of(file, number);
    if (std::ranges::binary_search(heading.titles, number)) {
      table.comments.push_back({number, std::string(trim_blanks(line.content))});
    }
    if (!line.comment.empty()) table.comments.push_back({number, std::string(line.comment)});
    if (number < heading.data_line || number >= footer) continue;
    split_cells(file, line.content, table.dialect, cells);
    if (cells.empty()) continue;
    refuse_percent_before_numbers(table, line);
    add_row(table, number, cells);
    has_plain_number.resize(std::max(has_plain_number.size(), cells.size()));
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const Exponent exponent = exponent_of(cells[column].value, cells[column].text);
      // Integers in the first row may be a size or column numbers.
      const bool may_be_header = table.rows.size() == 1 && cells[column].value.kind == Number::Kind::integer;
      if (exponent == Exponent::none && !may_be_header) has_plain_number[column] = true;
      letter_missing = letter_missing || exponent == Exponent::without_letter;
    }
  }
  if (letter_missing) check_exponents_without_letter(table, has_plain_number);

  remove_writers_marks(table, options);
  compact_cells(table);
  if (!table.headers.empty()) std::ranges::transform(table.headers.front(), std::back_inserter(table.names), name_in);
  return table;
}

}  // namespace warptab::read
