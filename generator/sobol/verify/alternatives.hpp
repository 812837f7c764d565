// Other conventions under which a table gives an old program's output.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sobol/table.hpp"
#include "sobol/verify/stream.hpp"

namespace warptab::sobol {

/// The fewest keys to change so that the table gives the stream, such as `first_index = 1`; none if it gives the
/// stream already. `rules` is the table's convention, with the output that was compared.
std::optional<std::vector<std::string>> matching_keys(const Table& table, const convention& rules,
                                                      const Stream& stream);

/// For a table that gives the stream under `rules`: the conventions that the stream does not confirm.
std::vector<std::string> unconfirmed(const Table& table, const convention& rules, const Stream& stream);

}  // namespace warptab::sobol
