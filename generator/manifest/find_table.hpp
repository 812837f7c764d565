// Picks one table out of a manifest.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/inputs.hpp"

namespace warptab::manifest {

/// The Sobol or lookup table of that name, or without a name the only one of its kind. `argument` is how the user gives
/// the name, such as "--table".
template <class KindOptions>
KindOptions find_table(const std::filesystem::path& manifest, const std::optional<std::string>& name,
                       std::string_view argument, Inputs& inputs);

}  // namespace warptab::manifest
