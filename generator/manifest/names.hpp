// Which names may stand in generated code.
#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.hpp"

namespace warptab::manifest {

/// Refuses all but an identifier that C++ and CUDA leave to their users. `what` is "table name" or the like.
void check_identifier(std::string_view name, std::string_view what, Location where);

/// The nearest such identifier: "my-tables" gives "my_tables".
std::string to_identifier(std::string_view text);

/// The same for a namespace, which may be nested, and must not take a global name: "erf" gives "erf_tables".
void check_namespace(std::string_view name, Location where);
std::string to_namespace(std::string_view text);

}  // namespace warptab::manifest
