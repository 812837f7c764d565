// The key `run`, with the machine's own compilers and Python.
#include <algorithm>
#include <cstdlib>

#include "source_support.hpp"

namespace warptab::testing {
namespace {

class RunSource : public ::testing::Test {
 protected:
  std::string run(const char* name, const std::string& text, const char* symbol = "t", const char* setup = "") {
    return values_in(scratch_.write(name, text), text, symbol, {.run = true, .setup = setup});
  }

  const Scratch scratch_;
};

TEST_F(RunSource, TakesACArrayWithItsShapeTypeAndHeaders) {
  scratch_.write("my include/sizes.h", "#define ROWS 2\n");
  Inputs inputs;
  const SourceFile& file = inputs.text(scratch_.write("a.c", R"(
    #include <stdio.h>
    #include "sizes.h"
    static float t[ROWS][2];
    unsigned long long words[2] = {1};
    void elsewhere(void);
    void init(int new) { for (int i = 0; i < 4; ++i) t[i / 2][i % 2] = STEP * i; words[1] = -new; puts("ready"); }
    int main(void) { elsewhere(); })"));
  const auto arrays = read::read_source(file, inputs,
                                        {.defines = {{"STEP=-0.1"}},
                                         .include_dirs = {scratch_ / "my include"},
                                         .symbols = {"t", "words"},
                                         .run = true,
                                         .setup = "init(1)"});
  EXPECT_EQ(spelled(arrays.at(0)), "-0 -0.10000000149011612 | -0.20000000298023224 -0.30000001192092896");
  EXPECT_EQ(arrays[0].type, Scalar::f32);
  EXPECT_EQ(spelled(arrays.at(1)), "1 18446744073709551615");
  EXPECT_EQ(std::ranges::count(inputs.paths(), scratch_ / "my include/sizes.h"), 1);
}

TEST_F(RunSource, TakesWhatAConstexprFunctionMakes) {
  EXPECT_EQ(run("a.cpp", R"(
    #include <initializer_list>
    constexpr signed char square(int x) { return -x * x; }
    namespace n { std::initializer_list<signed char> t[] = {{square(1)}, {square(2), square(3)}}; })",
                "n::t"),
            "-1 | -4 -9");
}

TEST_F(RunSource, TakesAPythonArrayAndListsWhatItRead) {
  scratch_.write("scales.py", "scale = int(open('scale.txt').read())\n");
  scratch_.write("scale.txt", "3");
  Inputs inputs;
  const SourceFile& file = inputs.text(scratch_.write(
      "a.py",
      "import json\nfrom scales import scale\nt = [k ** 3 * scale for k in (1, 2)]\nprint('ready', end='')\n"
      "if __name__ == '__main__':\n  t.clear()\n"));
  const auto arrays = read::read_source(file, inputs, {.symbols = {"t"}, .run = true, .setup = "t.append(0.1)"});
  EXPECT_EQ(spelled(arrays.at(0)), "3 24 0.1");
  EXPECT_EQ(inputs.paths(), (std::vector{scratch_ / "a.py", scratch_ / "scale.txt", scratch_ / "scales.py"}));
}

TEST_F(RunSource, SaysWhyItFailed) {
  EXPECT_CONTAINS(run("a.c", "int t[2] = {1, missing};"), "failed to compile this file");
  EXPECT_CONTAINS(run("a.c", "int* t;"), "no pointers or structs");
  EXPECT_CONTAINS(run("a.c", "int t[2];"), "call that with the key setup");
  EXPECT_CONTAINS(run("a.c", "int t[2], *p;", "t", "*p = 1"), "the code failed when it was run (Segmentation fault)");
  EXPECT_CONTAINS(run("a.py", "t = [1 / 0]"), "note: ZeroDivisionError");
  EXPECT_CONTAINS(run("a.py", "raise SystemExit"), "ended the program before");
  EXPECT_CONTAINS(run("a.m", "t = [1 2];"), "run takes only C, C++ and Python");
}

TEST_F(RunSource, StopsCodeThatHangs) {
  setenv("WARPTAB_RUN_SECONDS", "0.2", 1);
  EXPECT_CONTAINS(run("a.py", "import time\ntime.sleep(60)"), "did not finish within the time limit of 0.2 seconds");
  unsetenv("WARPTAB_RUN_SECONDS");
}

TEST_F(RunSource, IsTheOnlyWayThatCodeIsRun) {
  const std::string text = "open(__file__ + '.ran', 'w')\nt = [1, 2]\n";
  EXPECT_EQ(values_in(scratch_.write("a.py", text), text, "t", {.as_written = true}), "1 2");
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "a.py.ran"));
  EXPECT_EQ(run("a.py", text), "1 2");
  EXPECT_TRUE(std::filesystem::exists(scratch_ / "a.py.ran"));
}

}  // namespace
}  // namespace warptab::testing
