// The lock file: the winners of `warptab tune`, by GPU architecture.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plan/project.hpp"

namespace warptab::plan {

struct Winner {
  std::string fingerprint;
  std::string storage;
  std::string layout;
};

/// Winners by architecture (90 for sm_90) and then by table name.
using Lock = std::map<int, std::map<std::string, Winner>>;

/// tables.lock, for tables.toml.
std::filesystem::path lock_path(const manifest::Manifest& manifest);

/// Empty if there is no such file.
Lock read_lock(const std::filesystem::path& path, Inputs& inputs);

std::string lock_text(const Lock& lock);

/// 90 for "sm_90", "sm_90a" or "90".
int parse_architecture(std::string_view name, Location where = {});

/// Pins the project's tables to their winners on this architecture, or on the lock's newest. Returns a note for
/// each entry that no longer holds; the planner chooses for those tables.
std::vector<std::string> follow_lock(const Lock& lock, std::optional<int> architecture, Project& project);

}  // namespace warptab::plan
