// Which names may stand in generated code.
#pragma once

#include <string>
#include <string_view>

#include "diagnostic.hpp"

namespace warptab::manifest {

/// Refuses all but an identifier that C++ and CUDA leave to their users. `what` is "table name" or the like.
void check_identifier(std::string_view name, std::string_view what, Location where);

/// The nearest such identifier: "my-tables" gives "my_tables".
std::string to_identifier(std::string_view text);

}  // namespace warptab::manifest
