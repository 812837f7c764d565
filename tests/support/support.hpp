// Files and processes for tests.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warptab {
class TemporaryFolder;
}

namespace warptab::testing {

/// The build tree, which holds bin/warptab.
std::filesystem::path build_root();
/// A file of the repository, such as "tests/read/fixtures/a.c".
std::filesystem::path source_path(const std::filesystem::path& name);
/// A file of the optional collection ../shared/cases. See WARPTAB_SKIP_WITHOUT_CASES.
std::filesystem::path case_path(const std::filesystem::path& name);

#define WARPTAB_SKIP_WITHOUT_CASES() \
  if (!std::filesystem::exists(::warptab::testing::case_path(""))) GTEST_SKIP() << "../shared/cases is absent"

std::string read_file(const std::filesystem::path& path);

/// Lines of comma-separated cells.
std::vector<std::vector<std::string>> split_csv(std::string_view text);

/// One word of a shell command.
std::string quoted(const std::filesystem::path& word);

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// A temporary folder, with a space in its name.
class Scratch {
 public:
  Scratch();
  ~Scratch();

  std::filesystem::path operator/(const std::filesystem::path& name) const { return folder_ / name; }
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;
  std::string read(const std::filesystem::path& name) const { return read_file(folder_ / name); }
  /// Runs a shell command in the folder, with the built warptab on the path.
  Outcome run(const std::string& command) const;

 private:
  std::unique_ptr<TemporaryFolder> root_;
  std::filesystem::path folder_;
};

/// What the call throws, or "no error".
template <class Call>
std::string error_of(Call call) {
  try {
    call();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace warptab::testing

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, std::string(part), std::string(text))
