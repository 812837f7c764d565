// What a build system needs of one run: a depfile, a stamp, and no second run in the same folder at once.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "emit/files.hpp"

namespace warptab::emit {

/// A rule that Make, Ninja and CMake all read. No escape gets a name with `;`, `$` or the like past all three, so
/// such an input is named by a symbolic link, which this makes beside the depfile.
File depfile(const std::filesystem::path& path, std::span<const std::filesystem::path> targets,
             std::span<const std::filesystem::path> inputs);

/// Holds the output folder from before the first input is read, so that the last run to write has read last.
class BuildStep {
 public:
  explicit BuildStep(const std::filesystem::path& folder);

  /// The stamp is absent from the first write to the last, so no build accepts a run that was cut short.
  static void remove_stamp(const std::filesystem::path& stamp);

  /// Marks the run as complete, unless an input was edited during it: then the next build must run it again.
  void write_stamp(const std::filesystem::path& stamp, std::span<const std::filesystem::path> inputs) const;

 private:
  ExclusiveUse folder_;
  std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace warptab::emit
