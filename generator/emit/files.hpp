// Writes files whole or not at all.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace warptab::emit {

struct File {
  std::filesystem::path path;
  std::string text;
};

/// Whether the file exists and holds just this text.
bool is_current(const File& file);

/// Empty if there is no such file.
std::string first_line(const std::filesystem::path& path);

/// Refuses a file with contents unless its first line holds `mark`, as that of warptab's own output would.
void check_replaceable(const std::filesystem::path& path, std::string_view mark);

/// Writes every file beside its place, and renames them in order once all are written, so that a full disk or a kill
/// leaves no partial file. A file that is current is not touched. Makes missing folders.
void write_files(std::span<const File> files);
void write_file(const File& file);

/// Waits until no other process holds this file or folder, and holds it until destroyed.
class ExclusiveUse {
 public:
  explicit ExclusiveUse(const std::filesystem::path& path);
  ~ExclusiveUse();
  ExclusiveUse(const ExclusiveUse&) = delete;
  ExclusiveUse& operator=(const ExclusiveUse&) = delete;

 private:
  int descriptor_;
};

/// Writes to standard output, and reports a failure to do so.
void print(std::string_view text);

}  // namespace warptab::emit
