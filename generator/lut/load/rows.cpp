// Chooses the layout of rows of cells, and reads matrices and bare arrays.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "lut/load/doubts.hpp"
#include "lut/load/layouts.hpp"
#include "lut/load/sheet.hpp"
#include "read/text/heading.hpp"

namespace warptab::lut {
namespace {

using read::Number;
using read::TextTable;

Columns column_range(std::size_t begin, std::size_t end) {
  Columns columns(end - begin);
  std::iota(columns.begin(), columns.end(), begin);
  return columns;
}

/// Fortran programs like to be told first how many rows follow.
void drop_row_count(TextTable& table) {
  const auto first = table.row(0);
  if (first.size() != 1 || first[0].real() != table.rows.size() - 1.0 || usual_width(table) == 1) return;
  table.notes.push_back(fmt::format("took line {} for the number of rows", table.rows[0].line));
  table.rows.erase(table.rows.begin());
}

/// NIST's tables of attenuation name the absorption edge, such as K or L3, before the second row of a jump.
void drop_edge_labels(TextTable& table) {
  for (std::size_t row = 1; row < table.rows.size() && table.dialect.delimiter == ' '; ++row) {
    const auto cells = table.row(row);
    const auto above = table.row(row - 1);
    if (cells[0].kind != Number::Kind::text || cells.size() != above.size() + 1 || !above[0].is_number()) continue;
    if (cells[1].is_number() && cells[1].real() == above[0].real()) ++table.rows[row].begin;
  }
}

bool has_numbers_for_names(const TextTable& table) {
  if (table.headers.empty()) return false;
  const std::size_t numbers = std::ranges::count_if(table.headers[0], &Number::is_number, &read::Cell::value);
  return numbers >= 2 && 2 * numbers >= table.names.size() && usual_width(table) > 2;
}

/// Whether the first row holds knots after a corner that is a label, NaN, empty or left out.
bool starts_with_axis(const TextTable& table) {
  if (table.rows.size() < 3) return false;
  const std::size_t width = table.row(1).size();
  if (width < 3 || table.names.size() == width || !table.row(1)[0].is_number()) return false;
  const auto top = table.row(0);
  if (top[0].kind == Number::Kind::text) return !read::resembles_number(table.spelling(top[0]));
  if (top[0].kind == Number::Kind::unset) return true;
  if (std::isnan(top[0].real())) return could_be_knots(top.subspan(1));
  // "0,1," lacks a value, not a corner.
  const char last = table.file->text[table.cell(0, width).offset - 1];
  return top.size() + 1 == width && (last != table.dialect.delimiter || last == ' ');
}

/// A spreadsheet saves the empty columns to the left of a matrix too.
void drop_margin_of_matrix(TextTable& table) {
  const auto has_margin = [&](const TextTable::Row& row) { return table.cells[row.begin].kind == Number::Kind::unset; };
  if (!table.names.empty() || !has_margin(table.rows.back())) return;
  const std::vector<TextTable::Row> whole = table.rows;
  while (std::ranges::all_of(table.rows, has_margin)) {
    for (TextTable::Row& row : table.rows) ++row.begin;
  }
  if (!starts_with_axis(table)) table.rows = whole;
}

/// Takes the knots of the second axis off the top of the table, and gives the corner's label.
std::string take_top_axis(TextTable& table, SourceAxis& axis) {
  const std::size_t width = usual_width(table);
  std::vector<Number> top;
  if (has_numbers_for_names(table)) {
    for (const read::Cell& cell : table.headers[0]) top.push_back(cell.value);
  } else {
    top.assign(table.row(0).begin(), table.row(0).end());
    table.rows.erase(table.rows.begin());
  }
  const bool corner = top.size() + 1 != width || !top[0].is_number();
  for (const Number& cell : std::span(top).subspan(corner ? 1 : 0)) axis.knots.push_back(table.number(cell));
  if (has_numbers_for_names(table)) return corner ? table.names[0] : "";
  return std::string(top[0].kind == Number::Kind::text ? table.spelling(top[0]) : "");
}

SourceGrid grid_of_matrix(TextTable& table, const manifest::LutOptions& options) {
  refuse_keys({&options.inputs, &options.outputs}, "a matrix");
  SourceGrid grid{.file = table.file, .outputs = output_names(1)};
  SourceAxis across{axis_name(1), {}, table.file};
  const std::string corner = take_top_axis(table, across);
  if (table.rows.empty() || across.knots.empty()) {
    fail(table.file->whole(), "a matrix needs a row of knots, and then rows that each start with a knot");
  }
  const std::size_t width = across.knots.size() + 1;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const auto beyond = table.row(row).subspan(std::min(width, table.row(row).size()));
    const auto extra = std::ranges::find_if(beyond, &Number::is_number);
    if (extra != beyond.end())
      fail(table.where(*extra), "this value has no knot above it; the top row has {}", width - 1);
  }
  SourceAxis down{axis_name(0), numbers_in(table, Columns{0}), table.file};
  if (const std::size_t slash = corner.find('\\');
      slash != std::string::npos && slash > 0 && slash + 1 < corner.size()) {
    down.name = trim_blanks(corner.substr(0, slash));
    across.name = trim_blanks(corner.substr(slash + 1));
    down.named = across.named = true;
  }
  grid.values = numbers_in(table, column_range(1, width));
  grid.axes = {std::move(down), std::move(across)};
  if (*options.layout == FileLayout::automatic) {
    grid.notes.emplace_back("read as a matrix: the first input runs down the first column, the second along the top");
  }
  return grid;
}

SourceGrid grid_of_values(const TextTable& table, const manifest::LutOptions& options) {
  refuse_keys({&options.inputs}, "a bare array");
  require_aligned_rows(table);
  const bool chosen = options.outputs.given();
  const Columns columns = chosen ? named_columns(table, options.outputs) : column_range(0, usual_width(table));
  std::vector<SourceGrid> grids;
  if (!chosen && columns.size() > 1) {
    std::vector<std::size_t> shape = {table.rows.size(), columns.size()};
    if (table.rows.size() == 1) shape.erase(shape.begin());
    SourceGrid grid = bare_grid(*table.file, shape, numbers_in(table, columns), options);
    if (grid.outputs.size() == table.names.size()) grid.outputs = table.names;
    return grid;
  }
  for (const std::size_t column : columns) {
    grids.push_back(bare_grid(*table.file, {table.rows.size()}, numbers_in(table, {&column, 1}), options));
    if (column < table.names.size()) grids.back().outputs = {column_name(table, column)};
  }
  SourceGrid grid = join_outputs(std::move(grids));
  note_gap(table, grid.notes);
  return grid;
}

FileLayout infer_layout(const TextTable& table, const manifest::LutOptions& options) {
  if (options.inputs.given()) return FileLayout::automatic;
  if (options.outputs.given()) return options.domain.given() ? FileLayout::array : FileLayout::automatic;
  if (has_numbers_for_names(table) || starts_with_axis(table)) return FileLayout::matrix;
  if (table.names.empty() && !options.header.given()) refuse_numbers_as_heading(table);
  const bool one_column = usual_width(table) == 1 && table.names.size() <= 1;
  const bool one_row = table.rows.size() == 1 && table.names.size() != table.cells.size();
  const bool two_domains = options.domain->size() == 4 && table.names.empty();
  if (one_column || one_row || two_domains) return FileLayout::array;
  if (table.names.empty()) refuse_unmarked_top_row(table);
  return FileLayout::automatic;
}

}  // namespace

SourceGrid grid_of_rows(TextTable table, const manifest::LutOptions& options) {
  table.require_rows();
  refuse_split_numbers(table, options);
  drop_edge_labels(table);
  FileLayout layout = *options.layout;
  if (layout != FileLayout::matrix) drop_row_count(table);
  if (!has_numbers_for_names(table)) align_names(table);
  if (!options.inputs.given() && !options.outputs.given()) drop_margin_of_matrix(table);
  if (layout == FileLayout::automatic) layout = infer_layout(table, options);
  SourceGrid grid = layout == FileLayout::matrix  ? grid_of_matrix(table, options)
                    : layout == FileLayout::array ? grid_of_values(table, options)
                                                  : grid_of_columns(table, options);
  grid.notes.insert(grid.notes.begin(), table.notes.begin(), table.notes.end());
  return grid;
}

}  // namespace warptab::lut
