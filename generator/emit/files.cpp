#include "emit/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <deque>
#include <fstream>

#include "base/diagnostic.hpp"

namespace warptab::emit {
namespace {

namespace fs = std::filesystem;

/// Text written beside its place. It is removed unless it has been moved there; after a kill, the next run reuses it.
class Pending {
 public:
  explicit Pending(const fs::path& path)
      : path_(path), draft_(path.parent_path() / fmt::format(".{}.warptab-draft", path.filename().string())) {}
  ~Pending() { std::remove(draft_.c_str()); }
  Pending(const Pending&) = delete;
  Pending& operator=(const Pending&) = delete;

  void write(std::string_view text) const {
    std::error_code reported_by_open;
    fs::create_directories(path_.parent_path(), reported_by_open);
    std::ofstream file(draft_, std::ios::binary);
    file << text;
    file.close();
    if (!file) refuse();
  }

  void commit() const {
    if (std::rename(draft_.c_str(), path_.c_str()) != 0) refuse();
  }

 private:
  [[noreturn]] void refuse() const { fail({}, "cannot write '{}': {}", path_.string(), std::strerror(errno)); }

  fs::path path_;
  fs::path draft_;
};

}  // namespace

bool is_current(const File& file) {
  std::error_code missing;
  if (fs::file_size(file.path, missing) != file.text.size()) return false;
  std::string stored(file.text.size(), '\0');
  std::ifstream(file.path, std::ios::binary).read(stored.data(), static_cast<std::streamsize>(stored.size()));
  return stored == file.text;
}

std::string first_line(const fs::path& path) {
  std::string line;
  if (fs::is_regular_file(path)) std::getline(std::ifstream(path), line);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

void check_replaceable(const fs::path& path, std::string_view mark) {
  if (!fs::is_regular_file(path) || fs::is_empty(path) || first_line(path).find(mark) != std::string::npos) return;
  fail({}, "'{}' was not written by warptab, so it is not replaced; move it, or choose another place for the output",
       path.string());
}

void write_files(std::span<const File> files) {
  std::deque<Pending> pending;
  for (const File& file : files) {
    if (fs::exists(file.path) && !fs::is_regular_file(file.path)) {
      fail({}, "cannot write '{}': it is not an ordinary file", file.path.string());
    }
    // A link stays a link: its target is replaced.
    const fs::path place = fs::is_symlink(file.path) ? fs::weakly_canonical(file.path) : file.path;
    if (!is_current(file)) pending.emplace_back(place).write(file.text);
  }
  for (const Pending& file : pending) file.commit();
}

void write_file(const File& file) { write_files({&file, 1}); }

ExclusiveUse::ExclusiveUse(const fs::path& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  flock(descriptor_, LOCK_EX);
}

ExclusiveUse::~ExclusiveUse() { close(descriptor_); }

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail({}, "cannot write to standard output: {}", std::strerror(errno));
  }
}

}  // namespace warptab::emit
