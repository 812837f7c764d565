#include "table.hpp"

#include "law.hpp"
#include "lookups.hpp"

namespace warptab::python {

std::pair<std::shared_ptr<Table>, Files> load_table(const Recipe& recipe) {
  Inputs inputs;
  const auto options = options_of<manifest::LutOptions>(recipe, inputs);
  std::shared_ptr<Table> table;
  if (options.distribution.given()) {
    table = std::make_shared<Law>(lut::load_distribution(options, inputs));
  } else {
    table = std::make_shared<Lookups>(lut::load_table(options, inputs));
  }
  return {table, files_read(inputs)};
}

}  // namespace warptab::python
