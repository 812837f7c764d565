// What `sobol recover` says, and the files that it writes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sobol/recover/recover.hpp"

namespace warptab::sobol {

using Sentences = std::vector<std::string>;

/// What was seen and what inferred, why later positions are refused, and which points would settle them.
Sentences recovery_account(const Recovery& recovery, const Stream& stream);

/// The matrices as an LDData `dnet` file, with the account as comments.
std::string recovered_table(const Recovery& recovery, const Sentences& account);

/// A manifest of that one table. `name` is an identifier, and `table_file` needs no escapes.
std::string recovered_manifest(const Recovery& recovery, const Sentences& account, std::string_view name,
                               std::string_view table_file);

/// Its keys that say how the stream is made, as lines of TOML.
std::vector<std::string> recovered_keys(const Recovery& recovery);

}  // namespace warptab::sobol
