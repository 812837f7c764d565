// The constructors stand here so that the keys' initialisers are compiled once, not in every file that reads a key.
#include "manifest/lut_options.hpp"
#include "manifest/sobol_options.hpp"
#include "manifest/top_options.hpp"

namespace warptab::manifest {

TopOptions::TopOptions(Location where) : Options(Scope::top_level, where) {}

TableOptions::TableOptions(Scope scope, std::string name, Location where)
    : Options(scope, where), name(std::move(name)) {}

SobolOptions::SobolOptions(std::string name, Location where)
    : TableOptions(Scope::sobol_table, std::move(name), where) {}

LutOptions::LutOptions(std::string name, Location where) : TableOptions(Scope::lut_table, std::move(name), where) {}

read::TextOptions TableOptions::text_options() const {
  read::TextOptions text{.header = header.if_given(), .delimiter = delimiter.if_given()};
  if (decimal.given()) text.decimal = static_cast<char>(*decimal);
  return text;
}

}  // namespace warptab::manifest
