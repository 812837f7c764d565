// A folder that lasts as long as an object does.
#pragma once

#include <filesystem>
#include <string>

namespace warptab {

/// A new, empty folder in $TMPDIR. It is removed with all that it holds.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::string& name_prefix);
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  /// Absolute.
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace warptab
