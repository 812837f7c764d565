// TOML with warptab's locations and errors.
#pragma once

#include <toml++/toml.h>

#include "base/inputs.hpp"

namespace warptab::manifest {

toml::table parse_toml(const SourceFile& file);

Location locate(const SourceFile& file, const toml::source_region& region);

}  // namespace warptab::manifest
