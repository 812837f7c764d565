#include "sobol/load/text_file.hpp"

#include <array>
#include <cmath>

#include <algorithm>
#include "base/file_kind.hpp"
#include "base/limits.hpp"
#include "read/text/numeral.hpp"
#include "sobol/load/arrays.hpp"
#include "sobol/load/candidates.hpp"
#include "sobol/load/ld_data.hpp"
#include "sobol/load/matrix.hpp"
#include "sobol/load/records.hpp"
#include "sobol/load/starts.hpp"

namespace warptab::sobol {
namespace {

/// The rows from `first` on, without a first column of labels or a last one of remarks.
read::Array to_array(const read::TextTable& table, std::size_t first, const SobolOptions& options) {
  const auto rows = std::span(table.rows).subspan(first);
  const auto is_text = [&](bool last) {
    return rows.size() > 1 && std::ranges::all_of(rows, [&](const read::TextTable::Row& row) {
             return row.end - row.begin > 1 && !table.cells[last ? row.end - 1 : row.begin].is_number();
           });
  };
  const std::size_t labels = is_text(false) ? 1 : 0;
  const std::size_t remarks = is_text(true) ? 1 : 0;
  read::Array array{.name = table.file->path.filename().string(),
                    .declared = table.where(table.row(first)[0]),
                    .file = table.file,
                    .shape = {rows.size()}};
  array.values.reserve(table.cells.size());
  for (std::size_t r = first; r < table.rows.size(); ++r) {
    const std::span<const read::Number> row = table.row(r);
    for (const read::Number& cell : row.subspan(labels, row.size() - labels - remarks)) {
      const bool corner = &cell == table.cells.data() && cell.kind == read::Number::Kind::unset;
      array.values.push_back(corner ? cell : table.number(cell));
    }
    array.row_ends.push_back(array.values.size());
  }
  // Labels and remarks have left nothing, so the first of them is reported as no number.
  if (array.values.empty()) table.number(table.row(first)[0]);
  scale_fractions(array, options);
  require_whole_numbers(array);
  // Only the corner of a table whose rows and columns are both numbered may be empty.
  if (!Slice::all(array).front(array.row_ends[0]).from(1).counts_up()) table.number(array.values[0]);
  return array;
}

/// Names such as v3, v2, v1 say that the columns stand in another order than a matrix has them.
void require_ordered_names(const read::TextTable& table) {
  const auto split = [](std::string_view name) {
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    return std::pair(name.substr(0, digits), read::parse_numeral(name.substr(digits)));
  };
  for (std::size_t k = 1; k < table.names.size(); ++k) {
    const auto [stem, number] = split(table.names[k]);
    const auto [last_stem, last_number] = split(table.names[k - 1]);
    if (stem != last_stem || !number.is_number() || !last_number.is_number() || number.bits >= last_number.bits)
      continue;
    fail(table.where(table.headers.front()[k].value),
         "the column {} stands after {}\nnote: sort the columns; or, if the program reads them as they stand, remove "
         "the names",
         table.names[k], table.names[k - 1]);
  }
}

/// The header is the base, the dimensions, the columns or the points, and the bits. LatNet Builder leaves out the base.
std::vector<Reading> read_dnet(const read::TextTable& table, std::size_t header_rows, const SobolOptions& options) {
  if (header_rows == 4) require_base_2(table);
  const std::size_t dimensions = header_value(table, header_rows - 3, "the number of dimensions", limits::entries);
  // 2^64 points is beyond an integer.
  const double size = table.number(table.row(header_rows - 2)[0]).real();
  const int bits = static_cast<int>(header_value(table, header_rows - 1, "the number of bits", 64));
  const std::size_t length = table.row(header_rows).size();
  const bool points = size > 64 || (length < 64 && size == static_cast<double>(std::uint64_t{1} << length));
  require_shape(table, header_rows, dimensions,
                points ? std::ilogb(size) : header_value(table, header_rows - 2, "the number of columns", 64));
  const read::Array array = to_array(table, header_rows, options);
  const MatrixLayout layout{.grid = *Grid::of(array), .bits = bits, .by_format = true};
  return read_whole_matrices({&layout, 1}, options);
}

/// One dimension a line, with bit 0 of a word as its first row.
std::vector<Reading> read_col(const read::Array& array, const SobolOptions& options) {
  MatrixLayout layout{.grid = *Grid::of(array), .values = Values::mirrored, .by_format = true};
  if (layout.grid.columns > 64)
    fail(array.declared, "a dimension has {} columns, but the limit is 64", layout.grid.columns);
  std::uint64_t used = 0;
  for (const read::Number& number : array.values) used |= number.bits;
  const int width = std::max<int>(std::bit_width(used), std::min<int>(layout.grid.columns, 32));
  layout.bits = width < 30 ? 32 : width;
  return read_whole_matrices({&layout, 1}, options);
}

/// LatNet Builder puts the number of dimensions above its starting values, of which the first is 1.
bool has_count_line(const read::TextTable& table, std::size_t singles) {
  if (singles == 0 || singles > 2 || singles == table.rows.size() || table.cells[0].real() <= 1) return false;
  const std::size_t count = header_value(table, 0, "the number of dimensions", limits::entries);
  const std::size_t rows = table.rows.size() - 1;
  if (count != rows && count != rows + 1) {
    fail(table.where(table.cells[0]), "this line announces {} dimensions, but {} rows follow", count, rows);
  }
  return true;
}

/// The fields that the format or the column names give, such as "d,s,a,m"; or nothing.
std::string declared_fields(const read::TextTable& table) {
  if (is_format(table, "soboljk")) return "d,s,a,m";
  std::string fields;
  for (const std::string& name : table.names) {
    const std::string field = lower_ascii(name.substr(0, name.find_first_of("_0123456789")));
    if (!among(field, "d s a p m")) return "";
    if (!fields.ends_with(field)) fields += (fields.empty() ? "" : ",") + field;
  }
  return among(fields, "d,s,a,m d,a,s,m s,a,m a,s,m a,m p,m d,p,m d,s,p,m s,p,m m,a,s,d m,s,a,d") ? fields : "";
}

/// The contenders() among the ways to see the rows as starting values. What the file says of itself comes first.
std::vector<StartsLayout> text_starts(const read::TextTable& table, const read::Array& array, bool counted,
                                      const SobolOptions& options) {
  if (options.fields.given()) return stated_layouts({&array}, options);
  if (const std::string fields = declared_fields(table); !fields.empty()) {
    SobolOptions declared = options;
    declared.fields.set(fields);
    std::vector<StartsLayout> layouts = record_layouts(array, declared);
    if (!layouts.empty() && layouts.front().evidence.delimited.fits()) return layouts;
  }
  // LDData's format of m values alone. Rows that are padded to one length are an array whose polynomials are elsewhere.
  if (counted || is_format(table, "sobol") || Grid::of(array)->ragged()) {
    if (std::vector<StartsLayout> layouts = implied_layouts(array, options); !layouts.empty()) return layouts;
  }
  return record_layouts(array, options);
}

void flatten_single_line(read::Array& array) {
  if (array.rows() != 1 && array.rows() != array.values.size()) return;
  array.shape = {array.values.size()};
  array.row_ends.clear();
}

std::vector<Reading> read_rows(const read::TextTable& table, SobolOptions options) {
  if (options.shape.given()) {
    read::Array run = to_array(table, 0, options);
    return read_arrays({&run, 1}, run.declared, options);
  }
  const std::size_t singles = single_rows(table);
  if ((singles == 3 || singles == 4) && singles < table.rows.size()) return read_dnet(table, singles, options);
  if (singles > 4 && is_format(table, "dnet")) return read_dnet(table, 4, options);
  const bool counted = has_count_line(table, singles);
  read::Array array = to_array(table, counted ? 1 : 0, options);
  if (ending_of(table.file->path) == ".col") return read_col(array, options);
  // Rows of aligned values alone may as well be matrices that stop short.
  if (!holds_only_starts(*Grid::of(array))) unalign(array, options);
  if (const std::vector<StartsLayout> layouts = text_starts(table, array, counted, options); !layouts.empty()) {
    return read_starting_values(layouts, options);
  }
  if (table.find_column("s") && table.find_column("a")) {
    fail(array.declared,
         "the header names Joe and Kuo's columns, but most rows do not fit them\n"
         "note: each row reads \"d s a m_1 ... m_s\"");
  }
  if (table.names.size() > 3 && table.names.size() == table.row(0).size() + 1 && table.dialect.delimiter != ' ') {
    table.number(table.cell(0, table.row(0).size()));
  }

  require_ordered_names(table);
  // Up to 64 numbers may be one dimension, or one column of each.
  if (array.values.size() > 64) flatten_single_line(array);
  // A line is a dimension, as `sobol export` prints it, unless the structure says otherwise.
  return read_matrix_array(array, options, array.ragged());
}

}  // namespace

read::Array read_text_array(const SourceFile& file, const SobolOptions& options) {
  const read::TextTable table = read::read_text(file, options.text_options());
  if (table.rows.empty()) fail(file.whole(), "this holds no numbers");
  read::Array array = to_array(table, 0, options);
  flatten_single_line(array);
  return array;
}

std::vector<Reading> read_text_file(const SourceFile& file, const SobolOptions& options) {
  const read::TextTable table = read::read_text(file, options.text_options());
  if (table.rows.empty()) fail(file.whole(), "this file holds no direction numbers");
  for (const auto& [format, key] : {std::pair{"dshift", "shift"}, std::pair{"lmscramble", "scramble"}}) {
    if (is_format(table, format))
      fail(file.whole(), "this is a randomisation, not a table; give it as the key {}", key);
  }
  std::vector<Reading> readings = read_rows(table, options);
  for (Reading& reading : readings) reading.notes.insert(reading.notes.begin(), table.notes.begin(), table.notes.end());
  return readings;
}

}  // namespace warptab::sobol
