#include "sobol/reading.hpp"

#include "sobol/built_in.hpp"

namespace warptab::sobol {

std::vector<Reading> read_matrices(const manifest::Settings& settings, Inputs& inputs) {
  const BuiltIn* table = find_built_in(settings.text("source").value_or(""));
  if (table == nullptr) fail(settings.where("source"), "source names no built-in table");
  Reading reading{.skipped = settings.whole("first_dimension").value_or(1) - 1};
  const std::size_t end = settings.has("dimensions") ? reading.skipped + *settings.whole("dimensions")
                                                     : std::max(table->dimensions, reading.skipped + 1);
  if (end > table->dimensions) {
    fail(settings.where("dimensions"), "dimension {} is past the end of {}, which has {} dimensions", end, table->name,
         table->dimensions);
  }
  reading.recipes = table->recipes(end, inputs);
  reading.recipes.erase(reading.recipes.begin(), reading.recipes.begin() + reading.skipped);
  const int bits = settings.whole("bits").value_or(32);
  reading.matrices = expand(reading.recipes, bits, settings.whole("columns").value_or(bits));
  std::vector<Reading> readings;
  readings.push_back(std::move(reading));
  return readings;
}

}  // namespace warptab::sobol
