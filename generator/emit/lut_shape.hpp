// A lookup table's shape as C++ statements.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "base/lookup_names.hpp"

namespace warptab::emit {

/// The fields that differ from their defaults, as a list of {"part": "table.main", "fields": [{"name", "value"}]}.
nlohmann::json shape_parts(const lookup::shape& shape);

/// The C++ type that holds a stored number. A half is held as its bits.
std::string type_name(lookup::scalar type);

}  // namespace warptab::emit
