// A project's generated source files.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "emit/files.hpp"
#include "plan/project.hpp"

namespace warptab::emit {

/// One table in one storage, and the folder for its files.
struct Order {
  std::size_t table;
  std::size_t candidate;
  std::filesystem::path folder;
};

struct Sources {
  /// NAME.cuh and NAME.cu, for each order.
  std::vector<File> files;
  std::vector<std::filesystem::path> templates;
};

Sources render_sources(const plan::Project& project, std::span<const Order> orders,
                       const std::filesystem::path& overrides = {});

/// Refuses to replace a file that warptab did not write.
void check_replaceable(std::span<const File> files);

/// The files in the folder that this manifest once gave, and no longer does.
std::vector<std::filesystem::path> leftovers(const manifest::Manifest& manifest, const std::filesystem::path& folder);

}  // namespace warptab::emit
