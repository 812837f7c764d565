// The compiler's command line: macros, include folders and languages.
#include "source_support.hpp"

namespace warptab::testing {
namespace {

std::string with_defines(const char* file, const std::string& text, std::vector<std::string> defines) {
  return values_in(file, text, "t", {.defines = std::move(defines)});
}

TEST(UnsettledMacro, IsNamedWhereTheTableOrItsTypeDependsOnIt) {
  for (const char* text : {
           "#if X == 1\nint t[] = {3, 4};\n#else\nint t[] = {1, 2};\n#endif",
           "#ifndef X\nint t[] = {1, 2};\n#endif",
           "int t[] = {1, 2,\n#ifdef X\n3\n#endif\n};",
           "int t[] = {1\n#ifdef X\n* 3\n#endif\n+ 0, 2};",
           "#ifdef X\n#define MORE , 3\n#else\n#define MORE\n#endif\nint t[] = {1, 2 MORE};",
           "#define N 2\n#ifdef X\n#undef N\n#define N 3\n#endif\nint t[N] = {1, 2};",
           "#ifdef X\n#define N 3\n#endif\n#ifndef N\n#define N 2\n#endif\nint t[] = {1, N};",
           "#ifndef X\n#define Y\n#endif\n#ifdef Y\nint t[] = {1, 2};\n#endif",
           "#ifdef X\ntypedef double real;\n#else\ntypedef float real;\n#endif\nreal t[] = {1, 2};",
           "#ifdef X\nusing real = double;\n#else\nusing real = float;\n#endif\nstd::array<real, 2> t = {1, 2};",
           "#ifdef X\n#define float double\n#endif\nfloat t[] = {1, 2};",
           "#ifdef X\nunsigned\n#endif\nchar t[] = {1, 2};",
           "#ifdef X\nconst int n = 3;\n#else\nconst int n = 2;\n#endif\nint t[] = {1, n};",
           "enum { a = 1,\n#ifdef X\nb,\n#endif\nc };\nint t[] = {a, c};",
           "struct R { int a;\n#ifdef X\nint b;\n#endif\nint c; } t[] = {1, 2};",
           "int t[2]; void f() {\n#ifndef X\nt[0] = 1; t[1] = 2;\n#endif\n}",
       }) {
    EXPECT_CONTAINS(values_in("a.cpp", text), "the table depends on the macro 'X'") << text;
    EXPECT_EQ(with_defines("a.cpp", text, {}), "1 2") << text;
  }
}

TEST(UnsettledMacro, IsNamedWhereItLeavesOutTheArrayOrAChangeToIt) {
  const std::string left_out = "#ifdef X\nconst int t[] = {1, 2};\n#endif\nconst int u[] = {3};";
  EXPECT_CONTAINS(values_in("a.h", left_out), "a.h:1:8: error: the table depends on the macro 'X'");
  EXPECT_EQ(values_in("a.h", left_out, "u"), "3");
  EXPECT_EQ(with_defines("a.h", left_out, {"X"}), "1 2");
  EXPECT_CONTAINS(values_in("a.h", "#if X\ntypedef char word;\n#endif\nword t[] = {1};"), "the macro 'X'");

  const std::string changed = "void f() { int t[] = {1, 2};\n#ifdef X\nt[1] = 9;\n#endif\n}";
  EXPECT_EQ(values_in("a.c", changed), "1 2 ?");
  EXPECT_EQ(with_defines("a.c", changed, {}), "1 2");
  EXPECT_EQ(with_defines("a.c", changed, {"X"}), "1 9");
}

TEST(UnsettledMacro, DoesNotMatterElsewhere) {
  for (const char* before : {
           "#ifndef T_H\n#define T_H",
           "#if !defined(T_H)\n#define T_H 1",
           "#ifdef __cplusplus\nextern \"C\" {\n#endif",
           "#ifdef GPU\n__constant__\n#endif",
           "#ifdef GPU\n#define API __device__\n#else\n#define API static const\n#endif\nAPI",
           "#ifdef DEBUG\nvoid dump(int i) { printf(\"%d\", t[i]); }\n#endif",
           "#define BED 1\n#if NOZZLE == 1 || BED == 1",
           "#if defined(NOZZLE) && 0\n#else",
           "#ifdef _WIN32\nint t[] = {3};\n#elif defined __SSE2__",
       }) {
    EXPECT_EQ(values_in("a.h", before + std::string("\nint t[] = {1, 2};")), "1 2") << before;
  }
  EXPECT_EQ(values_in("a.h", "int t[]\n#ifdef AVR\nPROGMEM\n#endif\n= {1, 2};"), "1 2");
}

TEST(DefaultOfAMacro, HoldsUnlessAHeaderIsMissing) {
  const std::string text = "#ifndef N\n#define N 2\n#endif\nint t[N] = {1};";
  EXPECT_EQ(values_in("a.c", text), "1 0");
  EXPECT_EQ(with_defines("a.c", text, {"N=3"}), "1 0 0");
  EXPECT_CONTAINS(values_in("a.c", "#include \"config.h\"\n" + text), "the macro 'N'");
  EXPECT_EQ(with_defines("a.c", "#include \"config.h\"\n" + text, {}), "1 0");
  EXPECT_CONTAINS(values_in("a.c", "#include <config.h>\n" + text), "the macro 'N'");
  EXPECT_EQ(values_in("a.cpp", "#include <stdio.h>\n#include <vector>\n" + text), "1 0");
}

TEST(DefaultOfAMacro, GivesWayToTheSystemsOwn) {
  const std::string text = "#ifndef RAND_MAX\n#define RAND_MAX 32767\n#endif\nint t[] = {RAND_MAX, 1};";
  EXPECT_EQ(values_in("a.c", "#include <stdlib.h>\n" + text), "2147483647 1");
}

TEST(FortranMacros, ChooseStatementsValuesAndKinds) {
  for (const char* text : {
           "#if X > 1\ninteger :: t(2) = [1, 3]\n#else\ninteger :: t(2) = [1, 2]\n#endif\nend\n",
           "integer t(2)\ndata t /1, &\n#ifdef X\n3 &\n#else\n2 &\n#endif\n/\nend\n",
           "#ifdef X\n#define N 3\n#else\n#define N 2\n#endif\ninteger, parameter :: n = N, t(2) = [1, n]\nend\n",
       }) {
    EXPECT_CONTAINS(values_in("a.F90", text), "the macro 'X'") << text;
    EXPECT_EQ(with_defines("a.F90", text, {}), "1 2") << text;
    EXPECT_EQ(with_defines("a.F90", text, {"X=2"}), "1 3") << text;
  }
  const std::string implicit =
      "#ifdef X\n      IMPLICIT REAL*8 (T)\n#endif\n      DIMENSION T(1)\n      DATA T/1D-1/\n      END\n";
  EXPECT_CONTAINS(values_in("a.F", implicit), "the macro 'X'");
  EXPECT_EQ(with_defines("a.F", implicit, {"X"}), "0.1");
}

TEST(IncludeDirs, AreSearchedAfterTheFilesOwnFolder) {
  const Scratch scratch;
  scratch.write("include/lib/sizes.h", "#define N 2\n");
  scratch.write("include/near.h", "#define FIRST 9\n");
  scratch.write("include/Sizes.inc", "integer, parameter :: n = 2\n");
  scratch.write("src/near.h", "#define FIRST 1\n");
  const read::SourceOptions options{.include_dirs = {scratch / "include"}};
  EXPECT_EQ(
      values_in(scratch / "src/a.c", "#include <lib/sizes.h>\n#include \"near.h\"\nint t[N] = {FIRST};", "t", options),
      "1 0");
  EXPECT_EQ(
      values_in(scratch / "src/a.F90",
                "module m\n#include \"near.h\"\ninclude 'Sizes.inc'\ninteger :: t(n) = FIRST\nend\n", "t", options),
      "1 1");
}

TEST(Language, ComesFromTheKeyOrTheEnding) {
  using read::SourceLanguage;
  EXPECT_EQ(values_in("a.fsh", "const uint t[2] = uint[](1u, 2u);"), "1 2");
  EXPECT_EQ(values_in("a.txt", "t = [1, 2]", "t", {.language = SourceLanguage::python}), "1 2");
  for (const char* text :
       {"C     FIXED\n      INTEGER T(2)\n      DATA T/1,\n     12/\n", "integer :: t(2) = [1, &\n2]\n"}) {
    EXPECT_EQ(values_in("a.inc", text, "t", {.language = SourceLanguage::fortran}), "1 2");
  }
  EXPECT_FALSE(read::is_source_code({"a.m"}, {.language = SourceLanguage::text}));
  EXPECT_THROW(read::is_source_code({"T.java"}, {}), Error);
  EXPECT_TRUE(read::is_source_code({"T.java"}, {.language = SourceLanguage::c}));
}

}  // namespace
}  // namespace warptab::testing
