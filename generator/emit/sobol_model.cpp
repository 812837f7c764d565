#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <warptab/detail/sobol/generated.hpp>

#include "emit/literals.hpp"
#include "emit/model.hpp"
#include "sobol/table.hpp"

namespace warptab::emit {
namespace {

using nlohmann::json;

/// The leading dimensions of a table, as the rows in which the runtime reads them.
struct Arrangement {
  const sobol::Matrices& matrices;
  std::size_t dimensions;
  /// Whether a row is a dimension, and not a column.
  bool by_dimension;
  bool padded;

  std::size_t rows() const { return by_dimension ? dimensions : matrices.columns; }
  std::size_t stride() const {
    if (by_dimension) return matrices.columns;
    return padded ? detail::padded_row(dimensions) : dimensions;
  }
  std::vector<std::uint64_t> row(std::size_t index) const {
    if (by_dimension) return {matrices[index].begin(), matrices[index].end()};
    std::vector<std::uint64_t> words(stride());
    for (std::size_t d = 0; d < dimensions; ++d) words[d] = matrices[d][index];
    return words;
  }
};

std::size_t word_bytes(int bits) { return bits > 32 ? 8 : 4; }

json word_rows(std::span<const std::uint64_t> words, int bits) {
  std::vector<std::string> literals;
  for (const std::uint64_t word : words) literals.push_back(word_literal(word, bits));
  return literal_rows(literals, 32 / word_bytes(bits));
}

json blocks(const Arrangement& words) {
  json all = json::array();
  for (std::size_t i = 0; i < words.rows(); ++i) {
    const std::string title =
        words.by_dimension ? fmt::format("Dimension {}", i + 1) : fmt::format("Column {} of each dimension", i + 1);
    all.push_back({{"title", title}, {"rows", word_rows(words.row(i), words.matrices.bits)}});
  }
  return all;
}

json whole_table(const Arrangement& words, std::span<const std::uint64_t> shifts) {
  std::vector<std::byte> bytes;
  const std::size_t width = word_bytes(words.matrices.bits);
  const auto add = [&](std::span<const std::uint64_t> row) {
    for (const std::uint64_t word : row) {
      for (std::size_t i = 0; i < width; ++i) bytes.push_back(static_cast<std::byte>(word >> 8 * i));
    }
  };
  for (std::size_t i = 0; i < words.rows(); ++i) add(words.row(i));
  add(shifts);
  // The literal has a closing zero.
  return {{"stride", words.stride()}, {"bytes", bytes.size() + 1}, {"lines", string_lines(bytes)}};
}

std::string step_text(const mapping::step& step) {
  using enum mapping::operation;
  constexpr std::array names = {"shift_right", "bit_and",  "bit_or", "add_integer", "to_float", "to_double",
                                "add",         "multiply", "divide", "minimum",     "maximum",  "multiply_add"};
  const char* name = names.at(static_cast<std::size_t>(step.what));
  if (step.what == shift_right) return fmt::format("{}, {}", name, step.integer);
  if (step.what < to_float) return fmt::format("{}, {:#x}u", name, step.integer);
  if (step.what <= to_double) return name;
  const std::string text = fmt::format("{}, 0, {}", name, real_literal(step.real));
  return step.what == multiply_add ? fmt::format("{}, {}", text, real_literal(step.addend)) : text;
}

json field(std::string_view name, std::string_view value) {
  return {{"name", name}, {"value", value}, {"steps", json::array()}};
}

json field(std::string_view name, const mapping& steps) {
  json entry = field(name, "{} /* truncate */");
  std::transform(steps.steps, steps.steps + steps.size, std::back_inserter(entry["steps"]), step_text);
  return entry;
}

/// In the order of the struct's members.
json fields(const convention& rules) {
  constexpr std::array outputs = {"uniform_double", "uniform_float", "raw", "normal_float", "normal_double"};
  return {
      field("bits", fmt::to_string(rules.bits)),
      field("order", fmt::format("warptab::order::{}", name_of(rules.order))),
      field("first_index", fmt::format("{}u", rules.first_index)),
      field("last_index", fmt::format("{:#x}u", rules.last_index)),
      field("output", fmt::format("warptab::output::{}", outputs.at(static_cast<std::size_t>(rules.output)))),
      field("normal", fmt::format("warptab::normal_method::{}", name_of(rules.normal))),
      field("to_float", rules.to_float),
      field("to_double", rules.to_double),
      field("first_dimension", fmt::to_string(rules.first_dimension)),
      field("float_first_point", fmt::to_string(rules.float_first_point)),
  };
}

/// The kind of memory of the device array that the header declares, or "" if it needs none.
std::string_view declared_memory(Storage storage, bool uploaded) {
  if (storage == Storage::constant) return "__constant__";
  return storage == Storage::global || uploaded ? "__device__" : "";
}

/// Without -rdc each file defines its own constant array, so the header must hold all of one.
std::size_t header_dimensions(const sobol::Matrices& matrices, bool constant, std::uint64_t inline_limit) {
  const std::size_t fitting = inline_limit / (matrices.columns * word_bytes(matrices.bits));
  return constant ? matrices.dimensions() : std::clamp<std::size_t>(fitting, 1, matrices.dimensions());
}

}  // namespace

json model(const sobol::Table& table, const plan::Candidate& chosen, const manifest::SobolOptions& options,
           const manifest::Manifest& manifest) {
  const sobol::Matrices& matrices = table.matrices;
  const bool uploaded = *options.upload;
  const bool constant = chosen.storage == Storage::constant;
  const Arrangement whole{matrices, matrices.dimensions(), uploaded, !constant};
  const Arrangement header{matrices, header_dimensions(matrices, constant, manifest.inline_limit), uploaded, !constant};
  const bool large = header.dimensions < whole.dimensions;
  const std::span<const std::uint64_t> shifts = table.shift;

  std::vector<std::string> summary;
  std::ranges::transform(table.summary, std::back_inserter(summary), comment_text);
  return {
      {"summary", summary},
      {"word_type", matrices.bits > 32 ? "u64" : "u32"},
      {"dimensions", whole.dimensions},
      {"columns", matrices.columns},
      {"convention", fields(table.convention)},
      {"mapped", table.convention.to_float.size + table.convention.to_double.size > 0},
      {"owen_seed", table.owen_seed ? fmt::format("{}u", *table.owen_seed) : ""},
      {"storage", name_of(chosen.storage)},
      // A large table's global array is the one in NAME.cu.
      {"memory", large && !uploaded ? "" : declared_memory(chosen.storage, uploaded)},
      {"uploaded", uploaded},
      {"uploaded_bytes", chosen.bytes},
      {"header_dimensions", header.dimensions},
      {"header_stride", header.stride()},
      {"header_words", header.rows() * header.stride()},
      {"blocks", blocks(header)},
      // For templates that keep an old program's declarations.
      {"by_dimension", blocks({matrices, header.dimensions, true, false})},
      {"shifts", word_rows(shifts.first(std::min(shifts.size(), header.dimensions)), matrices.bits)},
      {"whole", large ? whole_table(whole, shifts) : json()},
  };
}

}  // namespace warptab::emit
