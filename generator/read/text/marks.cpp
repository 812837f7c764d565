// Under their defaults, these programs write the table "T,cp / 300,1.005 / 400,1.014" as follows:
//
//   pandas' to_csv     the same, of an array     R's write.csv     R's write.table
//   ,T,cp              ,0,1                      "","T","cp"       "T" "cp"
//   0,300,1.005        0,300.0,1.005             "1",300,1.005     "1" 300 1.005
//   1,400,1.014        1,400.0,1.014             "2",400,1.014     "2" 400 1.014
#include "read/text/marks.hpp"

#include <algorithm>

namespace warptab::read {
namespace {

void drop_first_column(TextTable& table) {
  for (TextTable::Row& row : table.rows) ++row.begin;
  for (Cells& header : table.headers) header.erase(header.begin());
  std::erase_if(table.headers, [](const Cells& header) { return header.empty(); });
  ++table.dropped_columns;
}

bool starts_with_margin(const TextTable& table) {
  const auto starts_empty = [&](const TextTable::Row& row) {
    return table.cells[row.begin].kind == Number::Kind::unset;
  };
  return std::ranges::all_of(table.rows, starts_empty) && (table.headers.empty() || table.headers[0][0].text.empty());
}

/// A first row of numbers is a header if its first cell is empty. So that a damaged row is not lost, those numbers
/// must count up, or else the first column must where it cannot hold knots.
void take_header_of_numbers(TextTable& table, const TextOptions& options) {
  if (table.rows.size() < 2 || table.row(0).front().kind != Number::Kind::unset) return;
  if (!table.headers.empty() && table.headers[0].size() == table.row(1).size()) return;
  const Cells top = table.written_row(0);
  // A series of pandas with several levels of index has an empty cell for each.
  const auto names = std::span(top).subspan(
      std::ranges::find_if_not(top, [](const Cell& cell) { return cell.text.empty(); }) - top.begin());
  const bool is_series = names.size() == 1 && names[0].text == "0" && top.size() == table.row(1).size();
  if (is_series && top.size() > 2) {
    table.rows.erase(table.rows.begin());
    table.numbered_header = true;
    return;
  }
  if (!counts_up(std::span(top).subspan(1)) && (options.may_be_matrix || !counts_rows(table, 0, 1))) return;
  table.headers = {top};
  table.rows.erase(table.rows.begin());
}

/// R's write.table has no header cell above the row names.
void name_row_names(TextTable& table) {
  if (table.headers.empty() || table.headers[0].size() + 1 != usual_width(table)) return;
  const Number first = table.row(0).front();
  const bool quoted = first.offset > 0 && table.file->text[first.offset - 1] == '"';
  // Without quotes, as between tabs, only the row names 1, 2, 3 are known to be such.
  const bool numbered = table.file->text.compare(first.offset, 2, "1\t") == 0 && counts_rows(table, 0);
  if (first.is_number() && !quoted && !numbered) return;
  table.headers.resize(1);
  table.headers[0].insert(table.headers[0].begin(), Cell{{}, {.offset = table.headers[0][0].value.offset}});
}

/// pandas numbers the columns that have no names from 0.
bool is_numbered(std::span<const Cell> names) { return counts_up(names) && names.front().value.bits == 0; }

/// After a sort, the first column holds each row number once, and no longer rises or falls as knots do.
bool has_shuffled_row_numbers(const TextTable& table) {
  std::vector<double> numbers;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (table.cell(row, 0).kind != Number::Kind::integer) return false;
    numbers.push_back(table.cell(row, 0).real());
  }
  if (table.headers[0].size() < 3 || std::ranges::is_sorted(numbers, std::greater())) return false;
  std::ranges::sort(numbers);
  const auto has_gap = [](double number, double next) { return next != number + 1; };
  return (numbers[0] == 0 || numbers[0] == 1) && std::ranges::adjacent_find(numbers, has_gap) == numbers.end();
}

bool starts_with_index(const TextTable& table, const TextOptions& options) {
  const auto has_more = [](const TextTable::Row& row) { return row.end - row.begin > 1; };
  if (table.headers.empty() || table.headers[0].size() < 2 || std::ranges::none_of(table.rows, has_more)) return false;
  // pandas reads an unnamed column as "Unnamed: 0", and writes it so the next time.
  const std::string_view name = table.headers[0][0].text;
  if (!name.empty() && !name.starts_with("Unnamed: ")) return false;
  if (!counts_rows(table, 0) && !has_shuffled_row_numbers(table)) return false;
  // Under other numbers than those of pandas, the first column holds the knots of a matrix.
  const auto names = std::span(table.headers[0]).subspan(1);
  const bool has_knots = names.size() > 1 && std::ranges::all_of(names, &Cell::is_numeric);
  return !options.may_be_matrix || !has_knots || (is_numbered(names) && table.cell(0, 0).real() == 0);
}

}  // namespace

void remove_writers_marks(TextTable& table, const TextOptions& options) {
  if (table.rows.empty()) return;
  while (starts_with_margin(table)) drop_first_column(table);
  if (options.header != false) take_header_of_numbers(table, options);
  name_row_names(table);
  bool had_index = false;
  while (!options.keeps_index && starts_with_index(table, options)) {
    drop_first_column(table);
    had_index = true;
  }
  if (had_index) table.notes.emplace_back("left out the unnamed first column, which numbers the rows");
  if (!options.keeps_index && !table.headers.empty() && is_numbered(table.headers[0])) {
    table.headers.clear();
    table.numbered_header = true;
  }
}

}  // namespace warptab::read
