#include "sobol/convention/apply.hpp"

#include <algorithm>

#include "sobol/built_in.hpp"
#include "sobol/convention/libraries.hpp"
#include "sobol/convention/library_seeds.hpp"
#include "sobol/convention/mapping.hpp"
#include "sobol/convention/randomise.hpp"
#include "sobol/load/ld_data.hpp"
#include "sobol/values.hpp"

namespace warptab::sobol {
namespace {

using manifest::SobolOptions;

const Library* library_of(const SobolOptions& options) {
  return options.like.given() ? &*std::ranges::find(libraries, *options.like, &Library::like) : nullptr;
}

mapping mapping_of(const SobolOptions& options, int bits, bool for_float, Inputs& inputs) {
  if (options.mapping.given()) return compile_mapping(*options.mapping, bits, for_float, inputs);
  return compile_mapping(mapping_text(options, bits, for_float), bits, for_float);
}

/// Without a scramble, only index 0 has the word 0 in a dimension of full rank.
bool skips_word_zero(const Table& table) {
  if (table.convention.first_index == 0 || !table.shift.empty() || table.owen_seed) return false;
  for (std::size_t d = 0; d < table.matrices.dimensions(); ++d) {
    if (rank(table.matrices[d]) < table.matrices.columns) return false;
  }
  return true;
}

std::string range_sentence(const Table& table, output kind, const SobolOptions& options) {
  convention rules = table.convention;
  rules.output = kind;
  const bool floats = gives_floats(kind);
  const auto [low, high] = std::minmax({number_of(0, rules), number_of(low_bits(rules.bits), rules)});
  const auto text = [&](double end) {
    return floats ? fmt::format("{}", static_cast<float>(end)) : fmt::format("{}", end);
  };
  std::string zero = low <= 0 && high >= 0 ? "0 can occur" : "0 never occurs";
  if (low == 0 && number_of(1, rules) != 0 && skips_word_zero(table)) zero = "0 occurs only after a scramble";
  return fmt::format("{} are mapped by {} into [{}, {}]: {}, and {}.", floats ? "Floats" : "Doubles",
                     mapping_text(options, rules.bits, floats), text(low), text(high), zero,
                     low <= 1 && high >= 1 ? "1 can occur" : "1 never occurs");
}

void summarise(Table& table, const SobolOptions& options) {
  const convention& rules = table.convention;
  const Library* library = library_of(options);
  const std::string source =
      options.source.given() ? options.source->front().path().filename().string() : std::string(library->source);
  table.summary.insert(table.summary.begin(),
                       {fmt::format("Dimensions {} to {} of {}{}, with {} columns of {} bits.",
                                    rules.first_dimension + 1, rules.first_dimension + table.matrices.dimensions(),
                                    source, library == nullptr ? "" : fmt::format(", like {}", name_of(library->like)),
                                    table.matrices.columns, rules.bits),
                        fmt::format("Points are in {} order from index {}, and the last position is {}.",
                                    rules.shuffled               ? "shuffled"
                                    : rules.order == order::gray ? "Gray"
                                                                 : "natural",
                                    rules.first_index, rules.last_index - rules.first_index)});
  table.summary.push_back(range_sentence(table, output::uniform_float, options));
  table.summary.push_back(range_sentence(table, output::uniform_double, options));
  table.summary.push_back(fmt::format("Normals use the \"{}\" method, and are always finite.", name_of(rules.normal)));
}

}  // namespace

std::vector<Reading> read_like(const SobolOptions& options, Inputs& inputs) {
  const Library* library = library_of(options);
  if (library == nullptr) return read_matrices(options, inputs);
  SobolOptions filled = options;
  if (!options.source.given()) filled.source.set(library->source);
  if (options.bits.given()) return read_matrices(filled, inputs);
  if (find_built_in(filled.source->front().text) == nullptr) {
    std::vector<Reading> readings = read_matrices(filled, inputs);
    // Whole matrices have a width of their own; only starting values take the library's.
    if (readings.front().recipes.empty() || readings.front().matrices.bits == library->bits) return readings;
  }
  filled.bits.set(std::to_string(library->bits));
  return read_matrices(filled, inputs);
}

std::string mapping_text(const SobolOptions& options, int bits, bool for_float) {
  const Library* library = library_of(options);
  if (options.mapping.given()) return options.mapping->text;
  return library == nullptr ? "truncate" : library->mapping(bits, for_float);
}

convention convention_of(const SobolOptions& options, int bits, Inputs& inputs) {
  const Library* library = library_of(options);
  const Library defaults = library == nullptr ? Library{} : *library;
  return {.bits = bits,
          .order = *options.order,
          .first_index = options.first_index.value_or(defaults.first_index),
          .output = options.output.value_or(defaults.output),
          .normal = options.normal.value_or(defaults.normal),
          .to_float = mapping_of(options, bits, true, inputs),
          .to_double = mapping_of(options, bits, false, inputs),
          .float_first_point = options.first_point.given() ? *options.first_point == FirstPoint::rounded_to_float
                                                           : defaults.like == Like::pytorch && options.seed.given()};
}

Table apply_conventions(const Reading& reading, const SobolOptions& options, Inputs& inputs) {
  if (reading.declared.file != nullptr) check_recovered_format(*reading.declared.file);
  Table table{.matrices = reading.matrices, .shift = reading.shift, .inferred = reading.notes};
  table.convention.first_dimension = reading.skipped;
  randomise(table, options, inputs);

  convention& rules = table.convention = convention_of(options, table.matrices.bits, inputs);
  rules.first_dimension = reading.skipped;
  scramble_as_library(table, options);
  rules.last_index = std::min(low_bits(table.matrices.columns), options.last_index.value_or(UINT64_MAX));
  if (rules.first_index > rules.last_index) {
    fail(options.first_index.where(), "first_index is {}, but the table's last index is {}", rules.first_index,
         rules.last_index);
  }
  for (const std::uint64_t index : *options.far_indices) {
    if (index <= low_bits(table.matrices.columns)) table.far_indices.push_back(index);
  }
  std::ranges::sort(table.far_indices);
  summarise(table, options);
  return table;
}

}  // namespace warptab::sobol
