// A lookup table from its keys, written as for flags.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "lut/table.hpp"

namespace warptab::lut {

using Keys = std::vector<std::pair<std::string, std::string>>;

inline Table table_of(const Keys& keys) {
  static Inputs inputs;
  manifest::LutOptions options;
  for (const auto& [key, value] : keys) options.key(key).set(value);
  return load_table(options, inputs);
}

}  // namespace warptab::lut
