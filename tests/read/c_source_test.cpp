// The expected values are those of the C and C++ standards, on a 64-bit Linux target.
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "source_support.hpp"

namespace warptab::testing {
namespace {

std::string c(const std::string& text, const char* symbol = "t") { return values_in("a.c", text, symbol); }
std::string cpp(const std::string& text, const char* symbol = "t") { return values_in("a.cpp", text, symbol); }

TEST(CSource, ReadsEveryFormOfIntegerLiteral) {
  EXPECT_EQ(cpp(R"(long t[] = {013, 0x1Fu, 0B101, 1'000LL, 7LU, 'A', '\n', '\x7f', '\377', 0};)"),
            "11 31 5 1000 7 65 10 127 -1 0");
  EXPECT_EQ(c("uint64_t t[] = {18446744073709551615u, UINT64_C(9007199254740993)};"),
            "18446744073709551615 9007199254740993");
  EXPECT_CONTAINS(c("int t[] = {1, 09};"), "a.c:1:15: error: '09' is not a number");
}

TEST(CSource, RoundsAFloatLiteralOnceAndADoubleLiteralTwice) {
  // Just above the midpoint of 1 and the next float; as a double it is the midpoint, which rounds to even.
  EXPECT_EQ(c("float t[] = {1.00000005960464477540f, 1.00000005960464477540};"), "1.0000001192092896 1");
  EXPECT_EQ(c("double t[] = {0.1f, 0x1.8p-1, -0.0, 1 / 4, 1 / 4., 1e-400, -INFINITY};"),
            "0.10000000149011612 0.75 -0 0 0.25 0 -inf");
}

TEST(CSource, FollowsIntegerPromotionsAndConversions) {
  EXPECT_EQ(c("unsigned t[] = {1 << 31, -1, ~0u, 0u - 2, -7 / 2 + 4, -7 % 2 + 2, -1 < 0u, 1 ? 2 : 1 / 0};"),
            "2147483648 4294967295 4294967295 4294967294 1 1 0 2");
  EXPECT_EQ(c("uint64_t t[] = {1 << 31, 1u << 31, 0xffffffff + 1, 4294967295 + 1, 1 ? -1 : 0u};"),
            "18446744071562067968 2147483648 0 4294967296 4294967295");
  EXPECT_EQ(cpp("int t[] = {(unsigned char)0x1ff, static_cast<std::int8_t>(200), int(2.9), (uint32_t{3} << 1)};"),
            "255 -56 2 6");
}

TEST(CSource, RefusesAWordTooWideForItsTypeAndUndefinedArithmetic) {
  EXPECT_CONTAINS(c("uint32_t t[] = {1,\n 0x100000000};"), "a.c:2:2: error: 4294967296 is too wide");
  EXPECT_CONTAINS(c("uint64_t t[] = {1, 0x10000000000000000};"), "over 64 bits");
  EXPECT_CONTAINS(c("long t[] = {1, 1 << 32};"), "a shift by 32");
  EXPECT_CONTAINS(c("long t[] = {1, 2147483647 + 1};"), "overflows");
  EXPECT_CONTAINS(c("long t[] = {1, 1 / 0};"), "divides by zero");
}

TEST(CSource, FillsShortRowsAndOmittedBraces) {
  EXPECT_EQ(c("int t[3][2] = {{1}, 2, 3, {}};"), "1 0 | 2 3 | 0 0");
  EXPECT_EQ(c("int t[][2] = {1, 2, 3,};"), "1 2 | 3 0");
  EXPECT_CONTAINS(c("int t[2][2] = {{1, 2, 3}};"), "a.c:1:23: error: too many initialisers");
  EXPECT_CONTAINS(c("int t[] = {1, 2 3};"), "a.c:1:17: error: expected ',' or '}'");
}

TEST(CSource, FollowsDesignators) {
  EXPECT_EQ(c("int t[][2] = {[1][1] = 4, 5, [0] = {1, 2}, [0] = {3}};"), "3 0 | 0 4 | 5 0");
  EXPECT_EQ(c("struct r {int s; int m[2];} t[2] = {{.m = {1, 3}, .s = 2}, [1].m[1] = 7};"), "2 1 3 | 0 0 7");
  EXPECT_CONTAINS(c("int t[2] = {1, [2] = 1};"), "outside the array");
}

TEST(CSource, TakesSizesFromEnumsConstantsAndSizeof) {
  EXPECT_EQ(cpp("enum E {a, b = a + 2, c}; enum class F : char {x = 1}; constexpr auto n{c - int(F::x)};\n"
                "typedef unsigned word; using row = word[n]; const short other[] = {1, 2, 3};\n"
                "const row t[sizeof other / sizeof(other[0])] = {{sizeof(row), other[2]}};"),
            "8 3 | 0 0 | 0 0");
}

TEST(CSource, ReadsLibraryContainers) {
  EXPECT_EQ(cpp("std::array<std::array<int, 1 << 1>, 2> t{{{1}, {{2, 3}}}};"), "1 0 | 2 3");
  EXPECT_EQ(cpp("std::array<std::array<int, 2>, 2> t = {std::array<int, 2>{1, 2}, {3}};"), "1 2 | 3 0");
  EXPECT_EQ(cpp("const std::vector<std::vector<unsigned>> t = {{1}, {}, {1, 3}};"), "1 | | 1 3");
  EXPECT_EQ(cpp("using namespace std; void f() { vector<vector<int>> t({{1, 2}, {3, 4}}); }"), "1 2 | 3 4");
  EXPECT_EQ(cpp("constexpr std::array t{1.5f, 2.f};"), "1.5 2");
  EXPECT_EQ(cpp("constexpr auto t = std::to_array<int>({1, 2});"), "1 2");
  EXPECT_EQ(cpp("constexpr std::array<int, 2> a{1, 2}; std::array<std::array<int, 2>, 2> t{{a, a}};"), "1 2 | 1 2");
}

TEST(CSource, ReadsRowsOfStructsAndPointers) {
  EXPECT_EQ(cpp("struct R { const char* name; int a; std::vector<int> m; int f() const { return a; } };\n"
                "R t[] = {{\"x\", 0, {1}}, {\"y\", 1, {1, 3}}};"),
            "0 1 | 1 1 3");
  EXPECT_EQ(c("int a[] = {1}, b[] = {1, 3}; int *t[] = {a, &b[0], (int[]){5}};"), "1 | 1 3 | 5");
  EXPECT_EQ(c("struct {int n, t[2];} all = {2, {1, 3}};"), "1 3");
  EXPECT_CONTAINS(cpp("struct R { R(int x, int y) : a(y), b(x) {} int a, b; }; R t[] = {{1, 2}};"), "constructor");
}

TEST(CSource, ReadsShadersAndKernels) {
  EXPECT_EQ(values_in("a.comp",
                      "layout(std430) buffer B { uint x[]; };\nconst uvec2 t[2] = uvec2[](uvec2(1, 2), uvec2(3, 4));"),
            "1 2 | 3 4");
  EXPECT_EQ(values_in("a.glsl", "const float[2] t = float[2](0.5, 1.0lf);"), "0.5 1");
  EXPECT_EQ(values_in("a.cl", "__constant uint t[2] __attribute__((aligned(8))) = {1, 2};"), "1 2");
  EXPECT_EQ(values_in("a.cu", "__device__ __constant__ __align__(16) uint2 t[1] = {{1, 2}};"), "1 2");
  EXPECT_EQ(cpp("DECLARE(x)\n[[maybe_unused]] alignas(16) API const word_t t[2] PROGMEM = {1, 2};"), "1 2");
}

TEST(CSource, NamesArraysByTheirScopes) {
  const std::string text =
      "namespace a::b { struct S { static const int n = 2; static const int t[]; };\n"
      "const int S::t[S::n] = {1}; }\n"
      "extern \"C\" { void f(int n) { static int t[] = {2, 3}; } }";
  EXPECT_EQ(cpp(text, "S::t"), "1 0");
  EXPECT_EQ(cpp(text, "f::t"), "2 3");
  EXPECT_CONTAINS(cpp(text), "note: a::b::S::t[2] is at a.cpp:2:11\nnote: f::t[2] is at");
  EXPECT_CONTAINS(cpp(text, "u"), "no array named 'u'\nnote: a::b::S::t[2]");
}

TEST(CSource, TroubleElsewhereDoesNotStopTheWantedArray) {
  const std::string text = R"x(
    const int N = 3;
    template <int N, class T> struct P { static constexpr int sized[N] = {1}; bool operator<(P) const { return 1; } };
    int computed[] = {1, f(2)}, unsized[M] = {1};
    auto lambda = [](auto x) { return x < 1 ? "}" : R"(")"; };
    Foo::Foo() : a{1}, b(2) { switch (a) { case 1: default: goto end; } end: do ; while (0); }
    int old(a) int a; { return a; }
    int t[N] = {1, 2};)x";
  EXPECT_EQ(cpp(text), "1 2 0");
  EXPECT_CONTAINS(cpp(text, "sized"), "'N' is a template parameter");
  EXPECT_CONTAINS(cpp(text, "computed"), "cannot evaluate this call of 'f'");
  EXPECT_CONTAINS(cpp(text, "unsized"), "'M' is not defined");
  EXPECT_CONTAINS(c("real t[] = {1, 0.1};"), "the type 'real' is not known");
}

TEST(CPreprocessor, ExpandsMacrosAsTheStandardSays) {
  EXPECT_EQ(c("#define CAT(a, b) a##b\n#define HEX(x) CAT(0x, x)\n#define TWICE(x) x, \\\n x\n#define N 1 + 2\n"
              "#define ALL(first, ...) first, ##__VA_ARGS__\n#define F TWICE\n"
              "int t[] = {HEX(1f), CAT(, 2), F(N * 2), ALL(7), ALL(8, 9, (1)), 1\\\n0};"),
            "31 2 5 5 7 8 9 1 10");
  EXPECT_EQ(c("enum { n = 2 };\n#define n (n + 1)\nint t[] = {n};"), "3");
}

TEST(CPreprocessor, FollowsConditionals) {
  EXPECT_EQ(c("#undef B\n#undef UNSET\n#define A 2\nint t[] = {\n#if defined(B) || A << 40 == 0\n1, don't\n#elif "
              "defined A && !UNSET\n"
              "# ifndef A\n2,\n# else\n3,\n# endif\n#else\n4,\n#endif\n#undef A\n#ifdef A\n5\n#endif\n};"),
            "3");
  EXPECT_EQ(c("// \\\nint t[] = {1};\n/* int t[] = {2};\n#if 0 */ char s[] = \"t[] = {3}\"; int t[] = {4};"), "4");
}

TEST(CPreprocessor, HasTheMacrosOfTheCompilerAndTheSystem) {
  for (const std::string condition : {"__BYTE_ORDER__ != __ORDER_BIG_ENDIAN__", "BYTE_ORDER != BIG_ENDIAN", "__LP64__",
                                      "SIZE_MAX > UINT32_MAX", "DBL_MANT_DIG == 53", "defined __GNUC__"}) {
    EXPECT_EQ(c("#include <endian.h>\n#if " + condition + "\nint t[] = {1};\n#else\nint t[] = {2};\n#endif"), "1")
        << condition;
  }
  const std::string own_pi = "#ifndef M_PI\n#define M_PI 3.14\n#endif\ndouble t[] = {M_PI};";
  EXPECT_EQ(c(own_pi), "3.14");
  EXPECT_EQ(c("#include \"all.h\"\ndouble t[] = {M_LN2};"), "0.6931471805599453");
  EXPECT_EQ(c("#include <math.h>\n" + own_pi), "3.141592653589793");
  EXPECT_CONTAINS(c("int t[] = {1,\n#if __has_include(<a.h>)\n2\n#endif\n};"), "which headers the old compiler had");
}

TEST(CSource, TakesNoTypeOrNameForANearOne) {
  EXPECT_EQ(cpp("bool t[] = {2, 0.5, 0};"), "1 1 0");
  EXPECT_EQ(cpp("const int n = 1; namespace q { const int n = 2; int t[] = {::n, n, (bool)4}; }"), "1 2 1");
  EXPECT_EQ(c("double t[] = {-0.1L, -1e-3, -0x1e-1,};"), "-0.1 -0.001 -31");
  EXPECT_CONTAINS(c("const long double k = 0.1L; double t[] = {1, k * 3};"), "does not compute in long double");
  EXPECT_CONTAINS(c("char t[2][3] = {{1, 2, 3}, \"ab\"};"), "a string as a row of numbers");
}

TEST(CPreprocessor, ReadsHeadersBesideTheFile) {
  const Scratch scratch;
  scratch.write("sizes.h", "#pragma once\n#include \"sizes.h\"\nenum { N = 4 };\n");
  scratch.write("rows.inc", "1, 2,\n3\n");
  Inputs inputs;
  const SourceFile& file = inputs.text(
      scratch.write("a.c", "#include <stdio.h>\n#include \"sizes.h\"\nint t[N] = {\n#include \"rows.inc\"\n};"));
  const auto arrays = read::read_source(file, inputs, {});
  EXPECT_EQ(spelled(arrays.at(0)), "1 2 3 0");
  EXPECT_CONTAINS(arrays[0].where(arrays[0].values[2]).text(), "rows.inc:2:1");
  EXPECT_EQ(inputs.paths().size(), 3U);
}

TEST(CPreprocessor, AMissingHeaderMattersOnlyWhereItIsNeeded) {
  const std::string start = "#include \"absent.h\"\n";
  EXPECT_EQ(c(start + "#if LEVEL > 1\nint u[] = {1};\n#endif\nint t[] = {1, 2};"), "1 2");
  EXPECT_CONTAINS(c(start + "int t[N] = {1, 2};"), "\"absent.h\" was not found; name its folder in include_dirs");
  EXPECT_CONTAINS(c(start + "int t[] = {1,\n#if LEVEL > 1\n2,\n#endif\n};"), "the macro 'LEVEL'");
  EXPECT_CONTAINS(c("int t[] = {1,\n" + start + "};"), "the table needs the text of this file");
}

TEST(CSource, ReadsBackAnyMatrixInAnySpelling) {
  const auto property = [] {
    const int rows = *rc::gen::inRange(1, 5);
    const int columns = *rc::gen::inRange(1, 6);
    std::string text = fmt::format("#define R {}\nunsigned long long t[R][{}] = {{", rows, columns);
    std::string expected;
    for (int row = 0; row < rows; ++row) {
      const int written = *rc::gen::inRange(1, columns + 1);
      const bool braced = written < columns || *rc::gen::arbitrary<bool>();
      text += braced ? "{" : "";
      for (int column = 0; column < columns; ++column) {
        const std::uint64_t word = column < written ? *rc::gen::nonZero<std::uint64_t>() : 0;
        const char* form =
            *rc::gen::element<const char*>("{}u", "{:#x}", "0{:o}ULL", "({:#b})", "/* 1 */ UINT64_C({})");
        if (column < written) text += fmt::format(fmt::runtime(form), word) + ",\n";
        expected += fmt::format("{}{} ", row > 0 && column == 0 ? "| " : "", word);
      }
      text += braced ? "}," : "";
    }
    RC_ASSERT(c(text + "};") + " " == expected);
  };
  rc::detail::TestParams seeded;
  seeded.seed = 1;
  rc::detail::TestListenerAdapter silent;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), seeded, silent);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << rc::toString(result);
}

}  // namespace
}  // namespace warptab::testing
