// Tables with a row for each point: one input column, or in long form several.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lut/load/layouts.hpp"
#include "lut/load/long_form.hpp"
#include "lut/load/sheet.hpp"

namespace warptab::lut {
namespace {

using read::Number;
using read::TextTable;

/// After a filter, an unnamed index no longer counts the rows. R still puts it in quotes, and numbers in none. That of
/// pandas still has neighbours one apart.
bool holds_row_names(const TextTable& table, const Columns& candidates) {
  const auto is_quoted = [&](std::size_t column) {
    const Number cell = table.cell(0, column);
    return cell.offset > 0 && table.file->text[cell.offset - 1] == '"';
  };
  const bool unnamed = candidates[0] == 0 && !table.names.empty() && table.names[0].empty();
  for (std::size_t row = 1; unnamed && row < table.rows.size(); ++row) {
    if (std::abs(table.cell(row, 0).real() - table.cell(row - 1, 0).real()) == 1) return true;
  }
  return unnamed && is_quoted(candidates[0]) && !is_quoted(candidates[1]);
}

/// A column that counts the rows may be the input. It may also stand before the input, if what follows could be one.
void refuse_row_numbers(const TextTable& table, const Columns& candidates) {
  const bool from_arrays = table.rows[0].line == 0;
  if (candidates.size() < 2 || table.rows.size() < 3 || from_arrays) return;
  if (!counts_rows(table, candidates[0]) && !holds_row_names(table, candidates)) return;
  if (!all_integers(numbers_in(table, {candidates.data(), 1}))) return;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (table.is_missing(table.cell(row, candidates[1]))) return;
  }
  const SourceAxis next{column_name(table, candidates[1]), numbers_in(table, {&candidates[1], 1})};
  const bool is_axis = next.is_monotone() && next.at(0) != next.knots.back().real();
  if (!is_axis && !completes_grid(table, std::span(candidates).subspan(1))) return;
  fail(table.where(table.cell(0, candidates[0])),
       "{} may be the input, or only row numbers before the input {}\n"
       "note: choose with inputs = {} or inputs = {}; with the second, set outputs too, to leave the row numbers out",
       column_name(table, candidates[0]), next.name, table.dropped_columns + candidates[0] + 1,
       table.dropped_columns + candidates[1] + 1);
}

void refuse_empty_cells(const TextTable& table, const Columns& outputs) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (const std::size_t column : outputs) {
      const Number cell = table.cell(row, column);
      if (cell.kind != Number::Kind::unset) continue;
      fail(table.where(cell),
           "this cell is empty, but {} needs a number in every row\n"
           "note: fill the cell, set holes = true, leave the column out with outputs, or leave rows out with lines",
           column_name(table, column));
    }
  }
}

Columns columns_with(Content content, const std::vector<Content>& contents, const Columns& taken) {
  Columns columns;
  for (std::size_t column = 0; column < contents.size(); ++column) {
    if (contents[column] == content && std::ranges::count(taken, column) == 0) columns.push_back(column);
  }
  return columns;
}

Columns infer_inputs(const TextTable& table, const std::vector<Content>& contents, const Columns& outputs,
                     FileLayout layout) {
  Columns candidates = columns_with(Content::numbers, contents, outputs);
  const Columns texts = columns_with(Content::text, contents, outputs);
  if (!texts.empty() && (candidates.empty() || texts.front() < candidates.front())) {
    fail(table.where(table.cell(0, texts.front())),
         "{} holds text, so it cannot be the input; name that with the key inputs\n"
         "note: if it holds dates or times, save them as numbers, such as seconds\n"
         "note: if the knots and values run along rows, name their lines with axes and blocks",
         column_name(table, texts.front()));
  }
  if (candidates.empty())
    fail(table.file->whole(), "no column is left for the input; for values alone set layout = \"array\"");
  if (outputs.empty() && candidates.size() > 1) candidates.pop_back();
  refuse_row_numbers(table, candidates);
  const bool one = layout == FileLayout::columns || candidates.size() == 1;
  candidates.resize(one ? 1 : count_inputs(table, candidates, layout == FileLayout::long_form));
  return candidates;
}

void check_inputs(const TextTable& table, const Columns& inputs, const Columns& outputs,
                  const manifest::LutOptions& options) {
  const Location where = options.inputs.where();
  if (inputs.size() > most_axes) fail(where, "a table has at most {} inputs", most_axes);
  if (inputs.size() > 1 && *options.layout == FileLayout::columns) {
    fail(where, "the layout columns has one input; for several, set layout = \"long\"");
  }
  const auto both = std::ranges::find_first_of(inputs, outputs);
  if (both != inputs.end()) fail(where, "{} cannot be both an input and an output", column_name(table, *both));
  if (outputs.empty()) fail(table.file->whole(), "no column of numbers is left for an output");
}

std::string names_of(const TextTable& table, const Columns& columns) {
  std::vector<std::string> names;
  for (const std::size_t column : columns) names.push_back(column_name(table, column));
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace

SourceGrid grid_of_columns(const TextTable& table, const manifest::LutOptions& options) {
  refuse_keys({&options.transposed}, "a table in columns");
  require_aligned_rows(table);
  const std::vector<Content> contents = column_contents(table);
  Columns outputs = named_columns(table, options.outputs);
  Columns inputs = named_columns(table, options.inputs);
  if (inputs.empty()) inputs = infer_inputs(table, contents, outputs, *options.layout);
  // An index that does not count the rows, as after a filter or a sort, is still no output.
  const bool skips_index = outputs.empty() && table.names.size() > 2 && std::ranges::count(inputs, 0) == 0 &&
                           (table.names[0].empty() || table.names[0] == "Unnamed: 0");
  if (outputs.empty()) outputs = columns_with(Content::numbers, contents, inputs);
  if (skips_index) std::erase(outputs, 0);
  check_inputs(table, inputs, outputs, options);

  SourceGrid grid{.file = table.file};
  const bool long_form = inputs.size() > 1 || *options.layout == FileLayout::long_form;
  if (!long_form) grid.axes.push_back(axis_of(table, inputs.front()));
  for (const std::size_t column : outputs) grid.outputs.push_back(column_name(table, column));
  if (!*options.holes) refuse_empty_cells(table, outputs);
  grid.values = numbers_in(table, outputs, *options.holes);
  if (long_form) fill_long_form(grid, table, inputs, *options.holes);

  if (!options.inputs.given() && (inputs.size() + outputs.size() > 2 || !table.names.empty())) {
    grid.notes.push_back(
        (inputs.size() > 1 ? "read as long form, with the inputs " : "read as columns, with the input ") +
        names_of(table, inputs));
  }
  if (!options.inputs.given() && outputs.size() > 1 && inputs[0] == 0 && !table.names.empty() && table.names[0].empty())
    grid.notes.emplace_back("if the unnamed first column only numbers the rows, name the input with the key inputs");
  if (skips_index) grid.notes.emplace_back("left out the unnamed first column");
  Columns left_out = columns_with(Content::text, contents, {});
  for (const std::size_t column : columns_with(Content::nothing, contents, {})) {
    if (column < table.names.size() && !table.names[column].empty()) left_out.push_back(column);
  }
  if (!left_out.empty() && !options.outputs.given()) {
    grid.notes.push_back("left out what holds no numbers: " + names_of(table, left_out));
  }
  return grid;
}

}  // namespace warptab::lut
