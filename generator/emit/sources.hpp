// A project's generated source files.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "emit/files.hpp"
#include "plan/project.hpp"

namespace warptab::emit {

/// One table in one storage, and the folder for its files.
struct Order {
  std::size_t table;
  plan::Choice choice;
  std::filesystem::path folder;
};

/// NAME.h, which declares NAME_find for C, and NAME.inc, which defines it.
struct CLibrary {
  std::string name;
  std::filesystem::path folder;
};

struct Sources {
  /// NAME.cuh and NAME.cu for each order, and then the C library's files.
  std::vector<File> files;
  std::vector<std::filesystem::path> templates;
};

Sources render_sources(const plan::Project& project, std::span<const Order> orders,
                       const std::filesystem::path& overrides, const std::optional<CLibrary>& library = {});

}  // namespace warptab::emit
