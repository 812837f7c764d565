// Chooses the layout of rows of cells, and reads matrices.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lut/load/ambiguities.hpp"
#include "lut/load/layouts.hpp"
#include "lut/load/sheet.hpp"

namespace warptab::lut {
namespace {

using read::Number;
using read::TextTable;

bool header_holds_knots(const TextTable& table) {
  if (table.headers.empty() || table.headers[0].size() < 2 || usual_width(table) < 3) return false;
  const auto names = std::span(table.headers[0]).subspan(1);
  // Above further names, pandas repeats the name of a group of columns for each of them.
  if (table.headers.size() > 1 && std::ranges::adjacent_find(names, {}, &read::Cell::text) != names.end()) return false;
  const bool names_two_axes = table.headers[0][0].text.find('\\') != std::string_view::npos;
  return (names_two_axes || std::ranges::all_of(names, &read::Cell::is_numeric)) &&
         std::ranges::any_of(names, &read::Cell::is_number);
}

/// Whether the first row has a corner that is a label, NaN, empty or left out, and so holds knots.
bool first_row_holds_knots(const TextTable& table) {
  if (table.rows.size() < 3) return false;
  const std::size_t width = table.row(1).size();
  if (width < 3 || table.names.size() == width || table.numbered_header || !table.row(1)[0].is_number()) return false;
  const Number corner = table.row(0).front();
  if (corner.kind == Number::Kind::text) return !read::resembles_number(table.spelling(corner));
  if (corner.kind == Number::Kind::unset || std::isnan(corner.real())) return true;
  if (table.row(0).size() + 1 != width) return false;
  // "0,1," lacks a value, not a corner.
  return table.dialect.delimiter == ' ' || table.file->text[table.cell(0, width).offset - 1] != table.dialect.delimiter;
}

/// Row numbers are written as integers. An index such as 1.0, 2.0, 3.0 may as well be the input.
void refuse_index_of_reals(const TextTable& table, const manifest::LutOptions& options) {
  const bool chosen = options.inputs.given() || options.domain.given() || options.shape.given() ||
                      *options.layout != FileLayout::automatic;
  const std::size_t width = usual_width(table);
  if (chosen || table.dropped_columns == 0 || (table.numbered_header && width > 1)) return;
  const std::string_view before = std::string_view(table.file->text).substr(0, table.cell(0, 0).offset);
  const std::size_t line_start = before.find_last_of("\r\n") + 1;
  if (before.find('.', line_start) == std::string_view::npos) return;
  fail(table.file->at(line_start),
       "the unnamed column may be the input, or only row numbers\nnote: choose with inputs = {} or {}",
       table.dropped_columns, width > 1 ? fmt::format("inputs = {}", table.dropped_columns + 1) : "layout = \"array\"");
}

/// Takes the knots of the second axis off the top of the table, and gives the corner's label.
std::string take_top_knots(TextTable& table, std::vector<Number>& knots) {
  const std::size_t width = usual_width(table);
  std::vector<Number> top;
  if (header_holds_knots(table) || (table.names.size() == 2 && table.headers[0][1].is_number())) {
    for (const read::Cell& cell : table.headers[0]) top.push_back(cell.value);
  } else {
    top.assign(table.row(0).begin(), table.row(0).end());
    table.rows.erase(table.rows.begin());
  }
  const bool has_corner = top.size() + 1 != width || !top[0].is_number();
  for (const Number& cell : std::span(top).subspan(has_corner ? 1 : 0)) knots.push_back(table.number(cell));
  if (top[0].kind != Number::Kind::text) return "";
  return table.names.empty() || table.headers[0][0].value.offset != top[0].offset ? std::string(table.spelling(top[0]))
                                                                                  : table.names[0];
}

SourceGrid grid_of_matrix(TextTable& table, const manifest::LutOptions& options) {
  refuse_keys({&options.inputs, &options.outputs}, "a matrix");
  std::vector<Number> top_knots;
  const std::string corner = take_top_knots(table, top_knots);
  if (table.rows.empty() || top_knots.empty()) {
    fail(table.file->whole(), "a matrix needs a row of knots, and then rows that each start with a knot");
  }
  const std::size_t width = top_knots.size() + 1;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const auto beyond = table.row(row).subspan(std::min(width, table.row(row).size()));
    const auto extra = std::ranges::find_if(beyond, &Number::is_number);
    if (extra == beyond.end()) continue;
    fail(table.where(*extra), "this value has no knot above it; the top row has {}", width - 1);
  }
  SourceAxis down{axis_name(0), numbers_in(table, Columns{0}), table.file};
  SourceAxis across{axis_name(1), std::move(top_knots), table.file};
  // Between blanks, a missing cell moves those after it.
  const bool holes = *options.holes && table.dialect.delimiter != ' ';
  read::Numbers values = numbers_in(table, column_range(1, width), holes);
  const bool transposed = options.transposed.value_or(false);
  if (transposed) std::swap(down.name, across.name);
  if (const std::size_t slash = corner.find('\\');
      slash != std::string::npos && slash > 0 && slash + 1 < corner.size()) {
    down.name = trim_blanks(corner.substr(0, slash));
    across.name = trim_blanks(corner.substr(slash + 1));
    down.named = across.named = true;
  }
  if (transposed) {
    values = read::permute(values, {table.rows.size(), width - 1}, {1, 0});
    std::swap(down, across);
  }
  SourceGrid grid{table.file, {std::move(down), std::move(across)}, output_names(1), values};
  if (*options.layout == FileLayout::automatic && !transposed) {
    grid.notes.emplace_back("read as a matrix: the first input runs down the first column, the second along the top");
  }
  return grid;
}

SourceGrid grid_of_values(const TextTable& table, const manifest::LutOptions& options) {
  const bool wrapped =
      options.shape.given() || (options.lines.given() && options.domain->size() == 2 && table.names.size() < 2);
  if (!wrapped && !options.outputs.given()) require_equal_rows(table);
  Datasets arrays = as_arrays(table, options);
  for (read::Dataset& array : arrays) {
    if (wrapped || table.rows.size() == 1) array.shape = {array.values.size()};
  }
  apply_shape(arrays, options);
  SourceGrid grid = grid_of_bare_arrays(arrays, options);
  if (arrays.size() == 1 && grid.outputs.size() > 1 && grid.outputs.size() == table.names.size())
    grid.outputs = table.names;
  if (usual_width(table) == 1 && !options.lines.given()) note_gap(table, grid.notes);
  return grid;
}

/// The layout stays automatic where it is columns or long.
FileLayout infer_layout(const TextTable& table, const manifest::LutOptions& options) {
  if (*options.layout != FileLayout::automatic || options.inputs.given()) return *options.layout;
  if (options.shape.given()) return FileLayout::array;
  if (options.outputs.given()) return options.domain.given() ? FileLayout::array : FileLayout::automatic;
  if (options.lines.given() && options.domain.given() && table.names.size() < 2) return FileLayout::array;
  if (header_holds_knots(table) || first_row_holds_knots(table)) return FileLayout::matrix;
  const bool one_column = usual_width(table) == 1 && table.names.size() <= 1;
  const bool one_row = table.rows.size() == 1 && table.names.size() != table.cells.size();
  // R names the columns of a matrix V1, V2 and so on.
  const bool unnamed = table.names.empty() || table.names[0] == "V1" || table.names[0] == "X1";
  if (one_column || one_row || (unnamed && options.domain->size() == 4)) return FileLayout::array;
  if (table.names.empty() && !table.numbered_header) refuse_unmarked_knots(table);
  return FileLayout::automatic;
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

}  // namespace

read::Dataset as_array(const TextTable& table) {
  const std::size_t width = usual_width(table);
  bool rectangular = width > 1;
  std::vector<Number> values;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    rectangular = rectangular && table.row(row).size() == width;
    for (const Number& cell : table.row(row)) values.push_back(table.number(cell));
  }
  read::Dataset array{table.names.size() == 1 ? table.names[0] : "", table.where(values.front()), table.file};
  array.shape = rectangular ? read::Shape{table.rows.size(), width} : read::Shape{values.size()};
  array.values = std::move(values);
  array.from_lines = true;
  return array;
}

Datasets as_arrays(const TextTable& table, const manifest::LutOptions& options) {
  refuse_keys({&options.inputs}, "a file of values alone");
  if (!options.outputs.given()) return {as_array(table)};
  require_aligned_rows(table);
  Datasets arrays;
  for (const std::size_t column : named_columns(table, options.outputs)) {
    arrays.push_back({column < table.names.size() ? table.names[column] : "",
                      table.where(table.cell(0, column)),
                      table.file,
                      std::nullopt,
                      {table.rows.size()},
                      numbers_in(table, {&column, 1})});
  }
  return arrays;
}

SourceGrid grid_of_rows(TextTable table, const manifest::LutOptions& options) {
  const FileLayout layout = infer_layout(table, options);
  SourceGrid grid = layout == FileLayout::matrix  ? grid_of_matrix(table, options)
                    : layout == FileLayout::array ? grid_of_values(table, options)
                                                  : grid_of_columns(table, options);
  grid.notes.insert(grid.notes.begin(), table.notes.begin(), table.notes.end());
  return grid;
}

SourceGrid grid_of_text(TextTable table, const manifest::LutOptions& options) {
  table.require_rows();
  refuse_split_numbers(table, options);
  if (!header_holds_knots(table)) refuse_index_of_reals(table, options);
  drop_edge_labels(table);
  if (options.inputs.given() || (*options.layout != FileLayout::automatic && *options.layout != FileLayout::array)) {
    refuse_keys({&options.shape}, "text that has its own knots");
  }
  // With a shape, the count of the values shows whether the first row is among them.
  if (!options.shape.given()) settle_first_row(table, options);
  if (!header_holds_knots(table)) drop_unfitting_names(table);
  return grid_of_rows(std::move(table), options);
}

}  // namespace warptab::lut
