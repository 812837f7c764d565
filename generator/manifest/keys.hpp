// The keys of each part of a manifest, for flags, help and the JSON schema.
#pragma once

#include <string_view>

#include "manifest/option.hpp"

namespace warptab::manifest {

/// The options of that scope, with no key given.
const Options& default_options(Scope scope);

/// Fails for a key that the scope lacks, and says where it belongs or which key was probably meant.
[[noreturn]] void refuse_key(std::string_view name, Scope scope, Location where);

}  // namespace warptab::manifest
