#include "lut/queries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lut/sampling/sheet.hpp"
#include "read/text.hpp"

namespace warptab::lut {
namespace {

using read::Number;
using read::TextTable;

/// The table's keys describe the table's own file, so everything here is inferred.
TextTable read_rows(const SourceFile& file, std::size_t width) {
  manifest::Settings settings(manifest::lut_table);
  TextTable text = read::read_text(file, settings);
  if (text.rows.empty()) fail(file.whole(), "the file holds no rows of numbers");
  // A spreadsheet saves a single column with no separator, so under a single name 0,5 is a half.
  const auto is_single_name = [&](const TextTable::Comment& line) {
    return line.line + 1 == text.rows[0].line && !read::line_of(file, line.line).content.empty() &&
           line.text.find_first_of(", ") == std::string::npos;
  };
  const bool one_name = text.names.size() == 1 || std::ranges::any_of(text.comments, is_single_name);
  const bool in_two =
      std::ranges::all_of(text.cells, [](const Number& cell) { return cell.kind == Number::Kind::integer; });
  if (width > 1 || !one_name || !in_two || text.dialect.delimiter != ',') return text;
  return read::read_text(file, settings.set("decimal", ",").set("delimiter", "space"));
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

Columns columns_in_order(const TextTable& text, std::span<const std::string> names, std::vector<std::string>& notes) {
  const std::vector<Content> contents = column_contents(text);
  const bool spare = contents.size() > names.size() &&
                     std::ranges::count(std::span(contents).subspan(names.size()), Content::numbers) != 0;
  for (std::size_t row = 0; spare && text.names.size() <= names.size(); ++row) {
    const auto beyond = text.row(row).subspan(std::min(names.size(), text.row(row).size()));
    if (beyond.empty()) continue;
    fail(text.where(beyond.front()), "this row has {} cells, but it needs {}: {}\nnote: {}", text.row(row).size(),
         names.size(), fmt::join(names, ", "),
         text.dialect.delimiter == ',' ? "put one lookup on each line, and write decimals with a point"
                                       : "put one lookup on each line");
  }
  if (spare) {
    notes.push_back(fmt::format("{}: took {} for {}", text.file->path.filename().string(),
                                fmt::join(std::span(text.names).first(names.size()), ", "), fmt::join(names, ", ")));
  }
  Columns columns(names.size());
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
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

std::vector<Query> read_queries(const SourceFile& file, const Table& table, QueryColumns wanted,
                                std::vector<std::string>& notes) {
  const Form& form = table.forms.front();
  std::vector<std::string> names = table.input_names;
  if (form.family) names.insert(names.begin(), "member");
  const std::size_t first_output = names.size();
  if (wanted == QueryColumns::inputs_and_outputs)
    names.insert(names.end(), table.output_names.begin(), table.output_names.end());

  TextTable text = read_rows(file, names.size());
  // What would be the top of a matrix in a table is a damaged query here.
  if (!text.headers.empty() && text.headers[0].back().value.is_number()) text.number(text.headers[0][0].value);
  align_names(text);
  for (const std::string& line : text.notes)
    notes.push_back(fmt::format("{}: {}", file.path.filename().string(), line));
  // Names that warptab made up, such as x and y, may mean other axes to the user.
  const bool named = !table.samples || form.inputs() == 1 ||
                     (!table.samples->axes.empty() && std::ranges::all_of(table.samples->axes, &Axis::named));
  Columns columns = named ? columns_by_name(text, names) : Columns();
  if (columns.empty()) columns = columns_in_order(text, names, notes);
  require_aligned_rows(text, "correct the row");

  std::vector<Query> queries;
  for (std::size_t row = 0; row < text.rows.size(); ++row) {
    Query& query = queries.emplace_back(Query{text.where(text.row(row).front())});
    for (std::size_t place = 0; place < columns.size(); ++place) {
      const Number cell = text.cell(row, columns[place]);
      if (cell.kind == Number::Kind::unset)
        fail(text.where(cell), "this row lacks {}; it needs {}", names[place], fmt::join(names, ", "));
      text.number(cell);
      if (place == 0 && form.family) {
        query.member = member_of(text, cell, form);
      } else if (place >= first_output) {
        query.outputs.push_back(cell);
      } else if (form.main.method != lookup::method::index || is_whole(cell)) {
        query.inputs.push_back(cell);
      } else {
        fail(text.where(cell),
             "the table is read by index, and {} is no whole number\nnote: to interpolate it, give it a domain",
             text.spelling(cell));
      }
    }
  }
  return queries;
}

std::vector<Number> answer(const Evaluator& evaluate, const Query& query, int by) {
  if (evaluate.is_indexed()) {
    std::vector<std::int64_t> indexes;
    std::ranges::transform(query.inputs, std::back_inserter(indexes), index_of);
    return evaluate.entry(indexes, query.member);
  }
  std::vector<double> point;
  std::ranges::transform(query.inputs, std::back_inserter(point), &Number::real);
  std::vector<Number> outputs;
  for (const double output : evaluate(point, query.member, by)) outputs.push_back(Number::of_real(output, 0));
  return outputs;
}

}  // namespace warptab::lut
