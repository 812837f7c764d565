#include "sobol/load/ld_data.hpp"

#include <charconv>

#include "base/ascii.hpp"
#include "base/blanks.hpp"
#include "sobol/load/cells.hpp"

namespace warptab::sobol {

std::size_t single_rows(const read::TextTable& table) {
  std::size_t count = 0;
  while (count < table.rows.size() && table.row(count).size() == 1) ++count;
  return count;
}

std::uint64_t header_value(const read::TextTable& table, std::size_t row, std::string_view what, std::uint64_t most) {
  if (row >= single_rows(table)) fail(table.file->whole(), "the header lacks a line with {}", what);
  const read::Number& cell = table.number(table.row(row)[0]);
  const Integer value = whole_number(cell).value_or(0);
  if (value < 1 || value > most) fail(table.where(cell), "{} must be a whole number from 1 to {}", what, most);
  return static_cast<std::uint64_t>(value);
}

void require_base_2(const read::TextTable& table) {
  const std::uint64_t base = header_value(table, 0, "the base", UINT64_MAX);
  if (base != 2) fail(table.where(table.row(0)[0]), "the base is {}, but warptab reads only nets in base 2", base);
}

void require_shape(const read::TextTable& table, std::size_t first, std::size_t rows, std::size_t columns) {
  for (std::size_t r = first; r < table.rows.size(); ++r) {
    const std::span<const read::Number> row = table.row(r);
    if (row.size() == columns) continue;
    fail(table.where(row[std::min(columns, row.size() - 1)]), "this row has {} numbers, but the header calls for {}",
         row.size(), columns);
  }
  if (table.rows.size() - first != rows) {
    fail(table.where(table.cells.back()), "the rows end here, after {} dimensions, but the header says {}",
         table.rows.size() - first, rows);
  }
}

bool is_format(const read::TextTable& table, std::string_view format) {
  return !table.comments.empty() && lower_ascii(trim_blanks(table.comments.front().text)) == format;
}

void check_recovered_format(const SourceFile& file) {
  const std::string_view head = std::string_view(file.text).substr(0, 256);
  const std::size_t mark = head.find(recovered_mark);
  if (mark == std::string_view::npos) return;
  const std::size_t digits = mark + recovered_mark.size();
  int version = 0;
  std::from_chars(head.data() + digits, head.data() + head.size(), version);
  if (version != recovered_format) {
    fail(file.at(digits), "this warptab reads recovered tables of format {} only; use a newer one", recovered_format);
  }
}

}  // namespace warptab::sobol
