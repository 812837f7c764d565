#include "sobol/convention/apply.hpp"

#include <algorithm>

#include "sobol/built_in.hpp"
#include "sobol/convention/libraries.hpp"
#include "sobol/convention/mapping.hpp"
#include "sobol/convention/randomise.hpp"
#include "sobol/load/ld_data.hpp"
#include "sobol/values.hpp"

namespace warptab::sobol {
namespace {

using manifest::Settings;

const Library* library_of(const Settings& settings) {
  const std::optional<std::size_t> index = settings.choice<std::size_t>("like");
  return index ? &libraries.at(*index) : nullptr;
}

void take_source(Settings& settings, const Library& library) {
  const std::uint64_t skipped = settings.whole("first_dimension").value_or(1) - 1;
  if (library.built_in_dimensions != SIZE_MAX &&
      skipped + settings.whole("dimensions").value_or(UINT32_MAX) > library.built_in_dimensions) {
    fail(settings.where("like"),
         "like = \"{1}\" needs a source beyond dimension {0}: its default table is not built in, and equals {2} only "
         "that far\n"
         "note: set dimensions to {0} or fewer, name the library's own table file in source, or run `warptab sobol "
         "recover` on its output",
         library.built_in_dimensions, library.name, library.source);
  }
  settings.set("source", library.source);
}

mapping mapping_of(const Settings& settings, int bits, bool for_float, Inputs& inputs) {
  if (settings.has("mapping")) return compile_mapping(settings.list("mapping").front(), bits, for_float, inputs);
  return compile_mapping(mapping_text(settings, bits, for_float), bits, for_float);
}

/// Without a scramble, only index 0 has the word 0 in a dimension of full rank.
bool skips_word_zero(const Table& table) {
  if (table.convention.first_index == 0 || !table.shift.empty() || table.owen_seed) return false;
  for (std::size_t d = 0; d < table.matrices.dimensions(); ++d) {
    if (rank(table.matrices[d]) < table.matrices.columns) return false;
  }
  return true;
}

std::string range_sentence(const Table& table, output kind, const Settings& settings) {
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
                     mapping_text(settings, rules.bits, floats), text(low), text(high), zero,
                     low <= 1 && high >= 1 ? "1 can occur" : "1 never occurs");
}

void summarise(Table& table, const Settings& settings) {
  const convention& rules = table.convention;
  const Library* library = library_of(settings);
  const std::string source = settings.has("source") ? settings.list("source").front().path().filename().string()
                                                    : std::string(library->source);
  table.summary.insert(table.summary.begin(),
                       {fmt::format("Dimensions {} to {} of {}{}, with {} columns of {} bits.",
                                    rules.first_dimension + 1, rules.first_dimension + table.matrices.dimensions(),
                                    source, library == nullptr ? "" : fmt::format(", like {}", library->name),
                                    table.matrices.columns, rules.bits),
                        fmt::format("Points are in {} order from index {}, and the last position is {}.",
                                    rules.order == order::gray ? "Gray" : "natural", rules.first_index,
                                    rules.last_index - rules.first_index)});
  table.summary.push_back(range_sentence(table, output::uniform_float, settings));
  table.summary.push_back(range_sentence(table, output::uniform_double, settings));
  table.summary.push_back(fmt::format("Normals use the \"{}\" method, and are always finite.",
                                      manifest::choice_name("normal", rules.normal)));
}

}  // namespace

std::vector<Reading> read_like(const Settings& settings, Inputs& inputs) {
  const Library* library = library_of(settings);
  if (library == nullptr) return read_matrices(settings, inputs);
  Settings filled = settings;
  if (!settings.has("source")) take_source(filled, *library);
  if (settings.has("bits")) return read_matrices(filled, inputs);
  if (find_built_in(filled.list("source").front().text) == nullptr) {
    std::vector<Reading> readings = read_matrices(filled, inputs);
    // Whole matrices have a width of their own; only starting values take the library's.
    if (readings.front().recipes.empty() || readings.front().matrices.bits == library->bits) return readings;
  }
  return read_matrices(filled.set("bits", std::to_string(library->bits)), inputs);
}

std::string mapping_text(const Settings& settings, int bits, bool for_float) {
  const Library* library = library_of(settings);
  return settings.text("mapping").value_or(library == nullptr ? "truncate" : library->mapping(bits, for_float));
}

convention convention_of(const Settings& settings, int bits, Inputs& inputs) {
  const Library* library = library_of(settings);
  const Library defaults = library == nullptr ? Library{} : *library;
  return {.bits = bits,
          .order = settings.choice<order>("order").value_or(order::gray),
          .first_index = settings.whole("first_index").value_or(defaults.first_index),
          .output = settings.choice<output>("output").value_or(defaults.output),
          .normal = settings.choice<normal_method>("normal").value_or(defaults.normal),
          .to_float = mapping_of(settings, bits, true, inputs),
          .to_double = mapping_of(settings, bits, false, inputs),
          .float_first_point = settings.text("first_point") == "float"};
}

Table apply_conventions(const Reading& reading, const Settings& settings, Inputs& inputs) {
  if (reading.declared.file != nullptr) check_recovered_format(*reading.declared.file);
  Table table{.matrices = reading.matrices, .inferred = reading.notes};
  table.convention.first_dimension = reading.skipped;
  randomise(table, settings, inputs);

  convention& rules = table.convention = convention_of(settings, table.matrices.bits, inputs);
  rules.first_dimension = reading.skipped;
  rules.last_index = std::min(low_bits(table.matrices.columns), settings.whole("last_index").value_or(UINT64_MAX));
  if (rules.first_index > rules.last_index) {
    fail(settings.where("first_index"), "first_index is {}, but the table's last index is {}", rules.first_index,
         rules.last_index);
  }
  for (const manifest::Value& index : settings.list("far_indices")) {
    if (index.whole() <= low_bits(table.matrices.columns)) table.far_indices.push_back(index.whole());
  }
  std::ranges::sort(table.far_indices);
  summarise(table, settings);
  return table;
}

}  // namespace warptab::sobol
