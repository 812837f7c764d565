#include "support/support.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/temporary_folder.hpp"

namespace warptab::testing {

namespace fs = std::filesystem;

fs::path build_root() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

fs::path source_path(const fs::path& name) { return fs::weakly_canonical(build_root() / "source") / name; }

fs::path case_path(const fs::path& name) { return source_path("../shared/cases" / name).lexically_normal(); }

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::vector<std::vector<std::string>> split_csv(std::string_view text) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

std::string quoted(const fs::path& word) {
  std::string text = "'";
  for (const char c : word.string()) text += c == '\'' ? "'\\''" : std::string(1, c);
  return text + "'";
}

Scratch::Scratch() : root_(std::make_unique<TemporaryFolder>("warptab test")), folder_(root_->path() / "work") {
  fs::create_directory(folder_);
}

Scratch::~Scratch() = default;

fs::path Scratch::write(const fs::path& name, std::string_view bytes) const {
  fs::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return folder_ / name;
}

Outcome Scratch::run(const std::string& command) const {
  const std::string script = "cd " + quoted(folder_) + " && PATH=" + quoted(build_root() / "bin") + ":$PATH && (" +
                             command + "\n) >../out 2>../err </dev/null";
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

}  // namespace warptab::testing
