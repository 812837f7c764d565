// A manifest: the tables of one project, and the budgets that they share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/inputs.hpp"
#include "manifest/lut_options.hpp"
#include "manifest/sobol_options.hpp"
#include "manifest/top_options.hpp"

namespace warptab::manifest {

using AnyOptions = std::variant<SobolOptions, LutOptions>;

/// The keys that both kinds of table have.
const TableOptions& common(const AnyOptions& table);

struct Manifest {
  Manifest() : Manifest(TopOptions(), {}) {}
  Manifest(const TopOptions& top, std::filesystem::path path);

  std::filesystem::path path;
  /// A C++ namespace, which may be nested.
  std::string name_space;
  int warp_size;
  std::uint64_t constant_budget;
  std::optional<std::uint64_t> shared_budget;
  /// For Sobol tables, and for lookup tables. A Sobol table over its limit still has dimensions in its header.
  std::uint64_t inline_limit;
  std::uint64_t lut_inline_limit;
  /// In the file's order.
  std::vector<AnyOptions> tables;
};

Manifest load(const std::filesystem::path& path, Inputs& inputs);

}  // namespace warptab::manifest
