#include "lut/queries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lut/load/sheet.hpp"
#include "read/text/text.hpp"

namespace warptab::lut {
namespace {

using read::Number;
using read::TextTable;

/// The table's keys describe the table's own file, so everything here is inferred.
TextTable read_rows(const SourceFile& file, std::size_t width) {
  TextTable text = read::read_text(file, {});
  text.require_rows();
  if (width > 1 || !may_be_one_column(text)) return text;
  return read::read_text(file, {.delimiter = KeyValue{"space"}, .decimal = ','});
}

/// Empty unless the header has every name.
Columns columns_by_name(const TextTable& text, std::span<const std::string> names) {
  Columns columns;
  for (const std::string& name : names) {
    const std::optional<std::size_t> column = text.find_column(name);
    if (!column || std::ranges::count(columns, *column) != 0) return {};
    columns.push_back(*column);
  }
  return columns;
}

/// Columns are taken in order where some name is missing, but never against the names that are there.
void refuse_misplaced_names(const TextTable& text, std::span<const std::string> names) {
  for (std::size_t place = 0; place < names.size(); ++place) {
    const std::size_t column = text.find_column(names[place]).value_or(place);
    if (column == place || column >= text.headers[0].size()) continue;
    fail(text.where(text.headers[0][column].value),
         "{} is column {} here, but column {} of a lookup\nnote: name or order the columns so: {}", names[place],
         column + 1, place + 1, fmt::join(names, ", "));
  }
}

[[noreturn]] void refuse_spare_cells(const TextTable& text, std::span<const std::string> names) {
  const auto has_spare = [&](const TextTable::Row& row) { return row.end - row.begin > names.size(); };
  const auto cells = text.row(std::ranges::find_if(text.rows, has_spare) - text.rows.begin());
  fail(text.where(cells[names.size()]),
       "this row has {} cells, but it needs {}: {}\nnote: put one lookup on each line{}\n"
       "note: if the table should have more inputs, set its layout or inputs",
       cells.size(), names.size(), fmt::join(names, ", "),
       text.dialect.delimiter == ',' ? ", and write decimals with a point" : "");
}

/// Further columns are passed over only where the header names them, and the first.
Columns columns_in_order(const TextTable& text, std::span<const std::string> names, std::vector<std::string>& notes) {
  const std::vector<Content> contents = column_contents(text);
  if (contents.size() > names.size() &&
      std::ranges::count(std::span(contents).subspan(names.size()), Content::numbers) != 0) {
    if (text.names.size() <= names.size() || text.names[0].empty()) refuse_spare_cells(text, names);
    notes.push_back(fmt::format("{}: took {} for {}", text.file->path.filename().string(),
                                fmt::join(std::span(text.names).first(names.size()), ", "), fmt::join(names, ", ")));
  }
  return column_range(0, names.size());
}

bool is_whole(const Number& number) { return number.real() == std::floor(number.real()); }

std::int64_t member_of(const TextTable& text, const Number& cell, const Form& form) {
  const std::size_t last = form.first_member + form.members - 1;
  if (!is_whole(cell) || cell.real() < form.first_member || cell.real() > last) {
    fail(text.where(cell), "the family has no member {}; a row starts with one from {} to {}", text.spelling(cell),
         form.first_member, last);
  }
  return static_cast<std::int64_t>(cell.real());
}

std::int64_t index_of(const Number& number) {
  if (number.kind == Number::Kind::real) return static_cast<std::int64_t>(std::clamp(number.real(), -0x1p62, 0x1p62));
  return static_cast<std::int64_t>(std::clamp<read::Integer>(number.integer(), INT64_MIN, INT64_MAX));
}

}  // namespace

Query Queries::rows(std::size_t first, std::size_t most) const {
  std::size_t count = 1;
  while (count < most && first + count < size && (members.empty() || members[first + count] == members[first])) ++count;
  const auto part = [&](std::span<const Number> all) {
    return all.subspan(first * (all.size() / size), count * (all.size() / size));
  };
  return {members.empty() ? 0 : members[first], part(inputs), part(outputs)};
}

Queries read_queries(const SourceFile& file, const Table& table, QueryColumns wanted, std::vector<std::string>& notes) {
  const Form& form = table.form;
  std::vector<std::string> names = table.input_names;
  if (form.family) names.insert(names.begin(), "member");
  const std::size_t first_output = names.size();
  if (wanted == QueryColumns::inputs_and_outputs)
    names.insert(names.end(), table.output_names.begin(), table.output_names.end());

  TextTable text = read_rows(file, names.size());
  drop_unfitting_names(text);
  if (names.size() == 1) note_gap(text, text.notes);
  for (const std::string& line : text.notes)
    notes.push_back(fmt::format("{}: {}", file.path.filename().string(), line));
  // Names that warptab made up, such as x and y, may mean other axes to the user.
  const bool named = !table.samples || form.inputs() == 1 ||
                     (!table.samples->axes.empty() && std::ranges::all_of(table.samples->axes, &Axis::named));
  Columns columns = named ? columns_by_name(text, names) : Columns();
  if (columns.empty() && named && form.inputs() > 1) refuse_misplaced_names(text, std::span(names).first(first_output));
  if (columns.empty()) columns = columns_in_order(text, names, notes);
  require_aligned_rows(text, "correct the row");

  Queries queries{text.rows.size()};
  queries.inputs.reserve(queries.size * form.inputs());
  for (std::size_t row = 0; row < text.rows.size(); ++row) {
    for (std::size_t place = 0; place < columns.size(); ++place) {
      const Number cell = text.cell(row, columns[place]);
      if (cell.kind == Number::Kind::unset)
        fail(text.where(cell),
             "this row lacks {}; it needs {}\nnote: if the table should have fewer inputs, set its layout or inputs",
             names[place], fmt::join(names, ", "));
      text.number(cell);
      if (place == 0 && form.family) {
        queries.members.push_back(member_of(text, cell, form));
      } else if (place >= first_output) {
        queries.outputs.push_back(cell);
      } else if (form.main.method != lookup::method::index || is_whole(cell)) {
        queries.inputs.push_back(cell);
      } else {
        fail(text.where(cell),
             "the table is read by index, and {} is no whole number\nnote: to interpolate it, give it a domain",
             text.spelling(cell));
      }
    }
  }
  return queries;
}

std::size_t count_outside(const Queries& queries, const Form& form) {
  const bool exact = form.is_double || form.main.method == lookup::method::index;
  std::size_t count = 0;
  for (std::size_t row = 0; row < queries.size; ++row) {
    bool outside = false;
    for (std::size_t input = 0; input < form.inputs(); ++input) {
      const double x = rounded(queries.inputs[row * form.inputs() + input].real(), exact);
      const lookup::axis& axis = form.input_axis(input);
      outside = outside || x < axis.low || x > axis.high;
      if (axis.extents.records == 0 || axis.spacing == lookup::spacing::solved) continue;
      const MemberExtent& own = form.main.axes[0].extents[queries.members[row] - form.first_member];
      outside = outside || x < own.low || x > own.high;
    }
    count += outside ? 1 : 0;
  }
  return count;
}

std::vector<Number> answer(const Evaluator& evaluate, const Query& query, int by) {
  std::vector<Number> outputs;
  if (evaluate.is_indexed()) {
    std::vector<std::int64_t> indexes(evaluate.shape().inputs);
    for (std::size_t first = 0; first < query.inputs.size(); first += indexes.size()) {
      std::ranges::transform(query.inputs.subspan(first, indexes.size()), indexes.begin(), index_of);
      std::ranges::copy(evaluate.entry(indexes, query.member), std::back_inserter(outputs));
    }
    return outputs;
  }
  std::vector<double> points(query.inputs.size());
  std::ranges::transform(query.inputs, points.begin(), &Number::real);
  for (const double output : evaluate(points, query.member, by)) outputs.push_back(Number::of_real(output, 0));
  return outputs;
}

}  // namespace warptab::lut
