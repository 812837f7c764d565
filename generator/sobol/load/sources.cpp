#include "sobol/load/sources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/file_kind.hpp"
#include "read/containers/containers.hpp"
#include "read/containers/python_formats.hpp"
#include "read/source/source.hpp"
#include "read/text/line_ranges.hpp"
#include "sobol/load/arrays.hpp"
#include "sobol/load/library_tables.hpp"
#include "sobol/load/raw_file.hpp"
#include "sobol/load/text_file.hpp"

namespace warptab::sobol {
namespace {

/// Text has no zero bytes, except in UTF-16, which starts with a byte-order mark.
bool is_raw(const SourceFile& file) {
  const std::string extension = ending_of(file.path);
  if (extension == ".bin") return true;
  return !has_utf16_mark(file.text) && !is_archive(file.text) && extension != ".csv" && extension != ".txt" &&
         file.text.find('\0') != std::string::npos;
}

void refuse_lines(const KeyValue& source, const SobolOptions& options) {
  if (options.lines.given()) fail(options.lines.where(), "lines is for text, and '{}' is none", source.text);
}

/// A file that holds one table and nothing else.
std::vector<Reading> read_data_file(const KeyValue& source, const SobolOptions& options, Inputs& inputs) {
  if (source.text != "-" && !std::filesystem::exists(source.path()) && !source.path().has_extension()) {
    std::vector<std::string_view> names;
    for (const BuiltIn& table : built_ins) names.push_back(table.name);
    fail(source.where, "'{}' is neither a file nor a built-in table\nnote: the built-in tables are {}, {}", source.text,
         fmt::join(names, ", "), curand_scrambled);
  }
  if (read::is_workbook(source.path())) {
    return read_text_file(read::keep_lines(read::read_sheet(source, *options.symbol, inputs), *options.lines, inputs),
                          options);
  }
  const SourceFile& bytes = inputs.binary(source.path(), source.where);
  if (is_raw(bytes)) {
    refuse_lines(source, options);
    return read_raw_file(bytes, options);
  }
  if (options.symbol.given())
    fail(options.symbol.where(), "symbol names an array, and '{}' is plain text", source.text);
  const SourceFile& text = inputs.literal(bytes.path.string(), bytes.text);
  return read_text_file(read::keep_lines(text, *options.lines, inputs), options);
}

/// All of a container's arrays, so that starting values find their polynomials.
std::vector<read::Array> container_arrays(const KeyValue& source, const SobolOptions& options, Inputs& inputs) {
  std::vector<read::Array> arrays;
  for (const read::Dataset& dataset : read::read_container(source, {}, inputs)) {
    read::Array& array = arrays.emplace_back(read::to_array(dataset));
    // A path in HDF5 or JSON may start with a slash or not.
    for (const KeyValue& symbol : *options.symbol) {
      if (array.name == '/' + symbol.text || symbol.text == '/' + array.name) array.name = symbol.text;
    }
  }
  return arrays;
}

/// Each named sheet is an array. Without a name, the workbook must have just one.
std::vector<read::Array> sheet_arrays(const KeyValue& source, const SobolOptions& options, Inputs& inputs) {
  if (options.source->size() > 1) return {read_text_array(read::read_sheet(source, {}, inputs), options)};
  std::vector<read::Array> arrays;
  for (const KeyValue& symbol : *options.symbol) {
    arrays.push_back(read_text_array(read::read_sheet(source, {&symbol, 1}, inputs), options));
    arrays.back().name = symbol.text;
  }
  return arrays;
}

bool is_program(const KeyValue& source, const SobolOptions& options) {
  return read::is_source_code(source, options.source_options());
}

std::vector<read::Array> arrays_of(const KeyValue& source, const SobolOptions& options, Inputs& inputs) {
  const bool program = is_program(source, options);
  if (!program && !read::is_container(source.path()) && !read::is_workbook(source.path())) {
    return {
        read_text_array(read::keep_lines(inputs.text(source.path(), source.where), *options.lines, inputs), options)};
  }
  refuse_lines(source, options);
  if (program) return read::read_source(inputs.text(source.path(), source.where), inputs, options.source_options());
  return read::is_workbook(source.path()) ? sheet_arrays(source, options, inputs)
                                          : container_arrays(source, options, inputs);
}

}  // namespace

std::vector<Reading> read_sources(const SobolOptions& options, Inputs& inputs) {
  const std::vector<KeyValue>& sources = *options.source;
  if (sources.empty()) fail(options.where(), "the table needs a source: a file, or a built-in table such as joe-kuo");
  const KeyValue& first = sources.front();
  if (sources.size() == 1) {
    if (const BuiltIn* table = find_built_in(first.text)) return read_built_in(*table, options, inputs);
    if (first.text == curand_scrambled) return {read_curand_scrambled(options)};
    const bool several_sheets = read::is_workbook(first.path()) && options.symbol->size() > 1;
    if (!is_program(first, options) && !read::is_container(first.path()) && !several_sheets) {
      return read_data_file(first, options, inputs);
    }
  }
  const std::size_t first_file = inputs.files().size();
  std::vector<read::Array> arrays;
  for (const KeyValue& source : sources)
    std::ranges::move(arrays_of(source, options, inputs), std::back_inserter(arrays));
  const Location whole = first_file < inputs.files().size() ? inputs.files()[first_file].whole() : first.where;
  std::vector<Reading> readings = read_arrays(arrays, whole, options);
  const bool in_source_code =
      std::ranges::any_of(sources, [&](const KeyValue& one) { return is_program(one, options); });
  for (Reading& reading : readings) reading.in_source_code = in_source_code;
  return readings;
}

}  // namespace warptab::sobol
