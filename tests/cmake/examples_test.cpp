// Each example builds and passes as a project of its own, against an installed warptab and with no build type.
#include <algorithm>

#include "cmake/consumer.hpp"

namespace warptab::testing {
namespace {

class ExampleProject : public ::testing::TestWithParam<std::string>, protected Consumer {
 protected:
  void SetUp() override {
    if (scratch.run("command -v ${CUDACXX:-nvcc}").status != 0) GTEST_SKIP() << "no nvcc";
  }

  void build_and_test(const std::string& folder) const {
    install("prefix");
    if (std::filesystem::exists(scratch / folder / "Makefile")) {
      must("ln -s ../../prefix " + folder + " && cd " + folder + " && make WARPTAB_PREFIX=prefix && ./program");
      return;
    }
    must("cmake -S " + folder + " -B build -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\"");
    build();
    must("ctest --test-dir build --output-on-failure --no-tests=error");
  }
};

class ExampleSlow : public ExampleProject {};
class ReleasedExampleSlow : public ExampleProject {};

TEST_P(ExampleSlow, BuildsAlone) {
  must("mkdir examples && cp -r " + quoted(source_path("examples") / GetParam()) + " examples");
  build_and_test("examples/" + GetParam());
}

TEST_P(ReleasedExampleSlow, BuildsUnedited) {
  const std::string folder = "examples/" + GetParam();
  if (scratch.run("git -C " + quoted(source_path("")) + " archive 03740e4 " + folder + " >release.tar").status != 0) {
    GTEST_SKIP() << "git has no commit 03740e4, which is release 0.1.0";
  }
  must("tar -xf release.tar");
  if (scratch.run("diff -r " + folder + " " + quoted(source_path(folder))).status == 0) {
    GTEST_SKIP() << "today's example is the same, and has its own test";
  }
  build_and_test(folder);
}

std::vector<std::string> todays_examples() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("examples"))) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

const auto example_name = [](const auto& example) { return example.param; };
INSTANTIATE_TEST_SUITE_P(Every, ExampleSlow, ::testing::ValuesIn(todays_examples()), example_name);
INSTANTIATE_TEST_SUITE_P(Every, ReleasedExampleSlow,
                         ::testing::Values("asian", "c_api", "colour", "demo", "formula", "makefile", "many_tables",
                                           "old_declarations", "operations", "points", "quickstart"),
                         example_name);

}  // namespace
}  // namespace warptab::testing
