// The files that `sobol recover` writes.
#pragma once

#include <string>
#include <string_view>

#include "sobol/recover/recover.hpp"

namespace warptab::sobol {

/// The matrices as an LDData `dnet` file, with the account as comments.
std::string recovered_table(const Recovery& recovery);

/// A manifest of that one table. `name` is an identifier, and `table_file` needs no escapes.
std::string recovered_manifest(const Recovery& recovery, std::string_view name, std::string_view table_file);

/// Its keys that say how the stream is made, as lines of TOML.
std::vector<std::string> recovered_keys(const Recovery& recovery);

}  // namespace warptab::sobol
