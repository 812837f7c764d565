#include "sobol/load/load.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/file_kind.hpp"
#include "read/binary/npy.hpp"
#include "read/source/source.hpp"
#include "sobol/built_in.hpp"
#include "sobol/load/arrays.hpp"
#include "sobol/load/keys.hpp"
#include "sobol/load/raw_file.hpp"
#include "sobol/load/starts.hpp"
#include "sobol/load/text_file.hpp"

namespace warptab::sobol {
namespace {

std::vector<Reading> read_built_in(const BuiltIn& table, const SobolOptions& options, Inputs& inputs) {
  const auto [begin, end] = select_dimensions(options, table.dimensions, table.name);
  Reading reading{.skipped = begin, .recipes = table.recipes(end, inputs)};
  reading.recipes.erase(reading.recipes.begin(), reading.recipes.begin() + static_cast<std::ptrdiff_t>(begin));
  return expand_reading(std::move(reading), options);
}

/// Text has no zero bytes, except in UTF-16, which starts with a byte-order mark.
bool is_raw(const SourceFile& file) {
  const std::string extension = ending_of(file.path);
  if (extension == ".bin") return true;
  return !has_utf16_mark(file.text) && !is_archive(file.text) && extension != ".csv" && extension != ".txt" &&
         file.text.find('\0') != std::string::npos;
}

std::vector<Reading> read_data_file(const KeyValue& source, const SobolOptions& options, Inputs& inputs) {
  if (source.text != "-" && !std::filesystem::exists(source.path()) && !source.path().has_extension()) {
    std::vector<std::string_view> names;
    for (const BuiltIn& table : built_ins) names.push_back(table.name);
    fail(source.where, "'{}' is neither a file nor a built-in table\nnote: the built-in tables are {}", source.text,
         fmt::join(names, ", "));
  }
  const SourceFile& bytes = inputs.binary(source.path(), source.where);
  if (is_raw(bytes)) return read_raw_file(bytes, options);
  if (options.symbol.given())
    fail(options.symbol.where(), "symbol names an array, and '{}' is no source code", source.text);
  return read_text_file(inputs.literal(bytes.path.string(), bytes.text), options);
}

std::vector<Reading> read_sources(const SobolOptions& options, Inputs& inputs) {
  const std::vector<KeyValue>& sources = *options.source;
  if (sources.empty()) fail(options.where(), "the table needs a source: a file, or a built-in table such as joe-kuo");
  if (const BuiltIn* table = find_built_in(sources[0].text); table != nullptr && sources.size() == 1) {
    return read_built_in(*table, options, inputs);
  }
  std::vector<read::Array> arrays;
  Location first_file;
  for (const KeyValue& source : sources) {
    const SourceFile* file = nullptr;
    if (read::is_source_code(source.path())) {
      file = &inputs.text(source.path(), source.where);
      std::ranges::move(read::read_source(*file, inputs), std::back_inserter(arrays));
    } else if (read::is_npy(source.path())) {
      file = &inputs.binary(source.path(), source.where);
      arrays.push_back(read::read_npy(*file));
    } else if (sources.size() == 1) {
      return read_data_file(source, options, inputs);
    } else {
      file = &inputs.text(source.path(), source.where);
      arrays.push_back(read_text_array(*file, options));
    }
    if (first_file.file == nullptr) first_file = file->whole();
  }
  return read_arrays(arrays, first_file, options);
}

/// "(0, 0) (0.5, 0.5) ...", in Gray-code order.
std::string first_points(const Matrices& matrices) {
  constexpr std::size_t points = 5;
  std::vector<std::uint64_t> point(std::min<std::size_t>(matrices.dimensions(), 3));
  std::string text;
  for (std::uint64_t index = 0; index < points && index <= low_bits(matrices.columns); ++index) {
    std::vector<double> values;
    for (std::size_t d = 0; d < point.size(); ++d) {
      if (index > 0) point[d] ^= matrices[d][std::countr_zero(index)];
      values.push_back(std::ldexp(static_cast<double>(point[d]), -matrices.bits));
    }
    text += fmt::format(" ({:.6g}{})", fmt::join(values, ", "), matrices.dimensions() > point.size() ? ", ..." : "");
  }
  return text;
}

/// Where two readings first part, if their first points do not show it.
std::string first_difference(const Reading& reading, const Reading& other) {
  const Matrices& ours = reading.matrices;
  if (ours.columns != other.matrices.columns || first_points(ours) != first_points(other.matrices)) return "";
  const auto at = std::ranges::mismatch(ours.words, other.matrices.words).in1 - ours.words.begin();
  if (static_cast<std::size_t>(at) == ours.words.size()) return "";
  return fmt::format(", and column {} of dimension {} is {:#x}", at % ours.columns + 1,
                     reading.skipped + at / ours.columns + 1, ours.words[at]);
}

}  // namespace

void Reading::add_choice(std::string_view key, std::string_view reason) {
  choice += fmt::format("{}{}", choice.empty() ? "" : ", ", key);
  if (ambiguity.empty()) ambiguity = reason;
}

Location Reading::where(std::size_t dimension, int column) const {
  if (!words_at.empty()) return words_at[dimension * matrices.columns + column];
  if (recipes.empty()) return declared;
  const Recipe& recipe = recipes[dimension];
  return static_cast<std::size_t>(column) < recipe.m_at.size() ? recipe.m_at[column] : recipe.polynomial_at;
}

std::vector<Reading> read_matrices(const SobolOptions& options, Inputs& inputs) {
  std::vector<Reading> distinct;
  for (Reading& reading : read_sources(options, inputs)) {
    if (std::ranges::count(distinct, reading.matrices, &Reading::matrices) == 0) distinct.push_back(std::move(reading));
  }
  return distinct;
}

void refuse_readings(std::span<const Reading> readings) {
  std::string lines;
  for (const Reading& reading : readings) {
    lines += fmt::format("\nnote: with {} the points start{}{}", reading.choice, first_points(reading.matrices),
                         first_difference(reading, readings[&reading == readings.data() ? 1 : 0]));
  }
  fail(readings[0].declared, "{}{}\nnote: set the key that the old program calls for, or give its output as expect",
       readings[0].ambiguity, lines);
}

}  // namespace warptab::sobol
