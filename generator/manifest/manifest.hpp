// A manifest: the tables of one project, and the budgets that they share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "manifest/settings.hpp"

namespace warptab::manifest {

struct Manifest {
  std::filesystem::path path;
  /// A C++ namespace, which may be nested.
  std::string name_space;
  int warp_size = 32;
  std::uint64_t constant_budget = 64 << 10;
  std::uint64_t shared_budget = 48 << 10;
  std::uint64_t inline_limit = 128 << 10;
  /// In the file's order. Each name is a C++ identifier.
  std::vector<Settings> tables;
};

Manifest load(const std::filesystem::path& path, Inputs& inputs);

}  // namespace warptab::manifest
