#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "emit/literals.hpp"
#include "emit/model.hpp"
#include "plan/sobol_placement.hpp"
#include "sobol/table.hpp"

namespace warptab::emit {
namespace {

using nlohmann::json;

std::vector<std::uint64_t> words_of_row(const sobol::Matrices& matrices, const plan::SobolRows& rows,
                                        std::size_t index) {
  if (rows.by_dimension) return {matrices[index].begin(), matrices[index].end()};
  std::vector<std::uint64_t> words(rows.stride);
  for (std::size_t d = 0; d < rows.dimensions; ++d) words[d] = matrices[d][index];
  return words;
}

json word_rows(std::span<const std::uint64_t> words, int bits) {
  std::vector<std::string> literals;
  for (const std::uint64_t word : words) literals.push_back(word_literal(word, bits));
  return literal_rows(literals, bits > 32 ? 4 : 8);
}

json blocks(const sobol::Matrices& matrices, const plan::SobolRows& rows) {
  json all = json::array();
  for (std::size_t i = 0; i < rows.count; ++i) {
    const std::string title =
        rows.by_dimension ? fmt::format("Dimension {}", i + 1) : fmt::format("Column {} of each dimension", i + 1);
    all.push_back({{"title", title}, {"rows", word_rows(words_of_row(matrices, rows, i), matrices.bits)}});
  }
  return all;
}

json whole_table(const sobol::Table& table, const plan::SobolRows& rows, std::size_t word_bytes) {
  std::vector<std::byte> bytes;
  const auto add = [&](std::span<const std::uint64_t> row) {
    for (const std::uint64_t word : row) {
      for (std::size_t i = 0; i < word_bytes; ++i) bytes.push_back(static_cast<std::byte>(word >> 8 * i));
    }
  };
  for (std::size_t i = 0; i < rows.count; ++i) add(words_of_row(table.matrices, rows, i));
  add(table.shift);
  // The literal has a closing zero.
  return {{"stride", rows.stride}, {"bytes", bytes.size() + 1}, {"lines", string_lines(bytes)}};
}

/// The enumerator of a step's operation, and its operands.
std::string step_text(const mapping::step& step) {
  using enum mapping::operation;
  const auto with_word = [&](std::string_view name) { return fmt::format("{}, {:#x}u", name, step.integer); };
  const auto with_real = [&](std::string_view name) { return fmt::format("{}, 0, {}", name, real_literal(step.real)); };
  switch (step.what) {
    case shift_right:
      return fmt::format("shift_right, {}", step.integer);
    case bit_and:
      return with_word("bit_and");
    case bit_or:
      return with_word("bit_or");
    case add_integer:
      return with_word("add_integer");
    case to_float:
      return "to_float";
    case to_double:
      return "to_double";
    case add:
      return with_real("add");
    case multiply:
      return with_real("multiply");
    case divide:
      return with_real("divide");
    case minimum:
      return with_real("minimum");
    case maximum:
      return with_real("maximum");
    case multiply_add:
      return fmt::format("{}, {}", with_real("multiply_add"), real_literal(step.addend));
  }
  throw std::logic_error("a mapping has an unknown operation");
}

std::string_view output_enumerator(output kind) {
  switch (kind) {
    case output::uniform_double:
      return "uniform_double";
    case output::uniform_float:
      return "uniform_float";
    case output::raw:
      return "raw";
    case output::normal_float:
      return "normal_float";
    case output::normal_double:
      return "normal_double";
  }
  throw std::logic_error("a table has an unknown output");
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
  json all = {
      field("bits", fmt::to_string(rules.bits)),
      field("order", fmt::format("warptab::detail::order::{}", name_of(rules.order))),
      field("first_index", fmt::format("{}u", rules.first_index)),
      field("last_index", fmt::format("{:#x}u", rules.last_index)),
      field("output", fmt::format("warptab::detail::output::{}", output_enumerator(rules.output))),
      field("normal", fmt::format("warptab::detail::normal_method::{}", name_of(rules.normal))),
      field("to_float", rules.to_float),
      field("to_double", rules.to_double),
      field("first_dimension", fmt::to_string(rules.first_dimension)),
      field("float_first_point", fmt::to_string(rules.float_first_point)),
  };
  if (rules.shuffled) {
    all.push_back(field("shuffled", "true"));
    all.push_back(field("shuffle_seed", fmt::format("{:#x}u", rules.shuffle_seed)));
  }
  return all;
}

std::string_view memory_qualifier(plan::DeviceArray array) {
  if (array == plan::DeviceArray::none) return "";
  return array == plan::DeviceArray::constant ? "__constant__" : "__device__";
}

}  // namespace

json model(const sobol::Table& table, const plan::Candidate& chosen, const plan::SobolPlacement& placement,
           const manifest::SobolOptions& options) {
  const sobol::Matrices& matrices = table.matrices;
  const plan::SobolRows& header = placement.in_header;
  const plan::SobolRows by_dimension{header.dimensions, true, header.dimensions, std::size_t(matrices.columns)};
  const std::span<const std::uint64_t> shifts = table.shift;

  std::vector<std::string> summary;
  std::ranges::transform(table.summary, std::back_inserter(summary), comment_text);
  return {
      {"summary", summary},
      {"word_type", placement.word_bytes == 8 ? "u64" : "u32"},
      {"dimensions", matrices.dimensions()},
      {"columns", matrices.columns},
      {"convention", fields(table.convention)},
      {"mapped", table.convention.to_float.size + table.convention.to_double.size > 0},
      {"owen_seed", table.owen_seed ? fmt::format("{}u", *table.owen_seed) : ""},
      {"storage", name_of(chosen.storage)},
      {"memory", memory_qualifier(placement.declared)},
      {"uploaded", *options.upload},
      {"uploaded_bytes", chosen.bytes},
      {"header_dimensions", header.dimensions},
      {"header_stride", header.stride},
      {"header_words", header.count * header.stride},
      {"blocks", blocks(matrices, header)},
      // For templates that keep an old program's declarations.
      {"by_dimension", blocks(matrices, by_dimension)},
      {"shifts", word_rows(shifts.first(std::min(shifts.size(), header.dimensions)), matrices.bits)},
      {"whole", placement.in_source ? whole_table(table, *placement.in_source, placement.word_bytes) : json()},
  };
}

}  // namespace warptab::emit
