// Which files of an output folder a manifest may replace or remove.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "emit/files.hpp"
#include "manifest/manifest.hpp"

namespace warptab::emit {

/// A generated file's first line, which templates cannot change. It names the file, so that a user's copy is not taken
/// for warptab's own, and the path from the file to its manifest, which is the same in every checkout.
std::string signature(const manifest::Manifest& manifest, const std::filesystem::path& file);

/// Several manifests may share a folder. Each file's signature says whose it is.
class OutputFolder {
 public:
  /// With `exclusive`, whatever warptab has generated there counts as this manifest's.
  OutputFolder(std::filesystem::path folder, const manifest::Manifest& manifest, bool exclusive);

  /// Refuses to replace a user's file, or another manifest's.
  void check_replaceable(std::span<const File> files) const;

  /// The files that this manifest once gave, and that are not among `files`.
  std::vector<std::filesystem::path> leftovers(std::span<const File> files) const;

 private:
  bool may_replace_output_of(const std::filesystem::path& owner) const;
  bool is_leftover(const std::filesystem::path& path) const;

  std::filesystem::path folder_;
  const manifest::Manifest& manifest_;
  bool exclusive_;
};

}  // namespace warptab::emit
