// What `lut eval` and `lut inspect` do for a table with the key `distribution`.
#pragma once

#include "cli/command.hpp"

namespace warptab::cli {

int eval_distribution(Arguments& arguments, const manifest::LutOptions& options);
int inspect_distribution(Arguments& arguments, const manifest::LutOptions& options);

}  // namespace warptab::cli
