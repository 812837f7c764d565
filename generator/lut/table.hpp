// A lookup table, ready to be evaluated or laid out.
#pragma once

#include <string>
#include <vector>

#include "inputs.hpp"
#include "manifest/settings.hpp"

namespace warptab::lut {

struct Table {
  /// What was inferred, for the user.
  std::vector<std::string> notes;
};

/// Throws CheckFailed if the table does not reproduce `expect`.
Table load_table(const manifest::Settings& settings, Inputs& inputs);

}  // namespace warptab::lut
