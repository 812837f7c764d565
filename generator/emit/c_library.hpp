// The sources that put a manifest's tables behind the C API.
#pragma once

#include <filesystem>
#include <string>

#include "emit/sources.hpp"
#include "manifest/manifest.hpp"

namespace warptab::emit {

/// Adds LIBRARY.h, which declares LIBRARY_find for C, and LIBRARY.inc, which defines it.
void add_c_library(const manifest::Manifest& manifest, const std::string& library, const std::filesystem::path& folder,
                   const std::filesystem::path& overrides, Sources& sources);

}  // namespace warptab::emit
