// Loads input files, and remembers them for the depfile.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"

namespace warptab {

struct SourceFile {
  std::filesystem::path path;
  /// A text file has no byte-order mark here, and "\n" ends its lines. A binary file is as stored.
  std::string text;
  /// Empty for a binary file.
  std::vector<std::uint32_t> line_starts;
  /// For a file whose places are no lines and columns: gives words for an offset, such as "Sheet1!B7" or "p[1][2]".
  std::function<std::string(const SourceFile&, std::uint32_t)> name_place = nullptr;

  /// In a binary file every place is the whole file, unless places have names.
  Location at(std::size_t offset) const {
    return {this, line_starts.empty() && !name_place ? Location::whole_file : static_cast<std::uint32_t>(offset)};
  }
  Location whole() const { return {this}; }
};

/// Owns every file of one run, so it must outlive all Locations. Not for use from several threads.
class Inputs {
 public:
  /// `asked` is where the path was named. "-" is standard input.
  const SourceFile& text(const std::filesystem::path& path, Location asked = {});
  SourceFile& binary(const std::filesystem::path& path, Location asked = {});
  /// Text that comes from no file, such as a flag's value. `name` stands for it in errors.
  SourceFile& literal(std::string name, std::string bytes);
  /// The bytes that another program made of a file. The file itself is not loaded, but counts as read.
  SourceFile& converted(const std::filesystem::path& path, std::string bytes);

  /// From now on, loading `path` gives these bytes, and looks for no file.
  void supply(const std::filesystem::path& path, std::string bytes) { supplied_[path] = std::move(bytes); }

  /// Everything loaded so far, in order.
  const std::deque<SourceFile>& files() const { return files_; }
  /// The files read, each once.
  const std::vector<std::filesystem::path>& paths() const { return paths_; }

 private:
  std::string load(const std::filesystem::path& path, Location asked);

  std::map<std::filesystem::path, std::string> supplied_;
  std::deque<SourceFile> files_;
  std::vector<std::filesystem::path> paths_;
};

std::filesystem::path running_program();

/// The folder that holds the running program's bin/, include/ and share/warptab/.
std::filesystem::path install_prefix();
/// For the Python package, where the running program is an interpreter. Call it before any thread reads the prefix.
void set_install_prefix(std::filesystem::path prefix);

/// A file that ships with warptab, such as "tables/joe-kuo.txt".
std::filesystem::path shipped_file(const std::filesystem::path& name);

}  // namespace warptab
