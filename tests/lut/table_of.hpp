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
  manifest::Settings settings(manifest::lut_table);
  for (const auto& [key, value] : keys) settings.set(key, value);
  return load_table(settings, inputs);
}

}  // namespace warptab::lut
