// Source code that passes a limit is refused by that limit's name, within 300 MB and 5 seconds.
#include "support/support.hpp"

namespace warptab::testing {
namespace {

constexpr int deep = 100000;

std::string nested(const std::string& opener, const std::string& inner, const std::string& closer) {
  std::string text;
  for (int i = 0; i < deep; ++i) text += opener;
  text += inner;
  for (int i = 0; i < deep; ++i) text += closer;
  return text;
}

void expect_refused(const std::string& name, const std::string& text, const std::string& limit) {
  const Scratch scratch;
  scratch.write(name, text + "\n");
  const Outcome read = scratch.run("ulimit -v 300000; ulimit -t 5; warptab sobol export --symbol t " + name);
  EXPECT_EQ(read.status, 2) << text.substr(0, 80);
  EXPECT_CONTAINS(read.err.substr(0, read.err.find('\n')), limit) << text.substr(0, 80);
}

TEST(SourceLimits, NameTheNumberOfEntries) {
  const std::string limit = "limit of 67108864 entries";
  expect_refused("a.c", "int t[2000000000][32] = {{1}};", limit);
  expect_refused("a.c", "int t[] = {1, [2000000000] = 1};", limit);
  expect_refused("a.cpp", "std::array<std::array<int, 100000>, 100000> t{{{1}}};", limit);
  expect_refused("a.f90", "integer t(2000000000, 32)\ndata t(1,1) /1/", limit);
  expect_refused("a.f90", "integer t(2)\ndata t /2000000000*1/", limit);
  expect_refused("a.m", "t = [1 2]; t(2000000000, 32) = 1;", limit);
  expect_refused("a.m", "t = ones(100000);", limit);
  expect_refused("a.m", "t = 1:1e12;", limit);
  expect_refused("a.py", "t = [0] * 10**12", limit);
  expect_refused("a.py", "t = [[1] * 100000] * 100000", limit);
  expect_refused("a.py", "t = np.ones((100000, 100000))", limit);
}

TEST(SourceLimits, NameLoopsThatWouldNotEnd) {
  const std::string limit = "limit of 67108864 entries";
  expect_refused("a.f90", "integer t(2)\ndata (t(1), i=1,2000000000) /1/", limit);
  expect_refused("a.f90", "integer t(2)\ndata ((t(1), i=1,100000), j=1,100000) /1/", limit);
  expect_refused("a.f90", "integer :: t(2) = [((i, i=1,100000), j=1,100000)]", limit);
  expect_refused("a.f90", "integer t(2)\ndata (t(i), i=1,2,0) /1/", "a step of 0");
  expect_refused("a.py", "t = [i for i in range(10**12)]", limit);
  expect_refused("a.py", "t = [[i for i in range(100000)] for j in range(100000)]", limit);
  expect_refused("a.py", "t = [1, 10**10**10]", "overflows");
}

TEST(SourceLimits, NameTheDepthOfNesting) {
  const std::string limit = "nesting limit of 64";
  expect_refused("a.c", "int t[1] = " + nested("{", "1", "}") + ";", limit);
  expect_refused("a.c", "int t[2] = {1, " + nested("(", "1", ")") + "};", limit);
  expect_refused("a.c", "int t[2] = {1, " + nested("- ", "1", "") + "};", limit);
  expect_refused("a.c", "int t[2] = {1, " + nested("(int)", "1", "") + "};", limit);
  expect_refused("a.c", "int t[2] = {1, " + nested("1 ? ", "1", " : 1") + "};", limit);
  expect_refused("a.c", "void f() " + nested("{", "", "}"), limit);
  expect_refused("a.c", "void f() {" + nested("if (x) ", ";", "") + "}", limit);
  expect_refused("a.cpp", nested("namespace a {", "", "}"), limit);
  expect_refused("a.c", nested("#if 1\n", "", "#endif\n"), limit);
  expect_refused("a.c", "#include \"a.c\"", limit);
  expect_refused("a.f90", "integer :: t(1) = " + nested("[", "1", "]"), limit);
  expect_refused("a.f90", nested("if (x) then\n", "", "end if\n"), limit);
  expect_refused("a.f90", nested("if (x) ", "stop", ""), limit);
  expect_refused("a.f90", "include 'a.f90'", limit);
  expect_refused("a.m", "t = " + nested("[", "1", "]"), limit);
  expect_refused("a.m", "t = [1, " + nested("~", "1", "") + "]", limit);
  expect_refused("a.m", nested("if x\n", "", "end\n"), limit);
  expect_refused("a.py", "t = " + nested("[", "1", "]"), limit);
  expect_refused("a.py", "t = [1, " + nested("-", "1", "") + "]", limit);
  expect_refused("a.py", "t = [1, " + nested("1 + ", "1", "") + "]", "chained operations");
}

TEST(SourceLimits, NameMacrosThatGrowWithoutEnd) {
  std::string doubling = "#define M0 0 +\n";
  for (int i = 1; i < 60; ++i) {
    doubling += "#define M" + std::to_string(i) + " M" + std::to_string(i - 1) + " M" + std::to_string(i - 1) + "\n";
  }
  expect_refused("a.c", "#define A B\n#define B A, A\nint t[] = {A};", "expands to itself");
  expect_refused("a.c", doubling + "int t[] = {M59 1};", "expanding the macro 'M");
  expect_refused("a.c", doubling + "#if M59 1\n#endif", "expanding the macro 'M");
  expect_refused("a.c", doubling + "void f() { M59 1; }", "expanding the macro 'M");
  expect_refused("a.c", "#define P(x) (x x)\nint t[] = {" + nested("P(", "1", ")") + "};", "limit of");
}

}  // namespace
}  // namespace warptab::testing
