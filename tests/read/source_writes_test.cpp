// Code that changes a table under another name, or at a place that a run may skip or repeat.
#include "source_support.hpp"

namespace warptab::testing {
namespace {

std::string cpp(const std::string& code) { return values_in("a.cpp", "int t[2] = {1, 2};\n" + code); }
std::string python(const std::string& code) { return values_in("a.py", "t = np.array([1, 2])\n" + code); }
std::string fortran(const std::string& code) {
  return values_in("a.f90", "module m\ninteger :: t(2) = [1, 2]\nend\nprogram p\n" + code + "\nend\n");
}

const char* const unfollowed = "this changes 't' in a way that warptab does not follow";

TEST(CWrites, AreSeenThroughPointersReferencesAndLaterFunctions) {
  for (const char* code : {
           "void f(int*); void g() { f(t); } void f(int* p) { p[1] = 9; }",
           "void f(int* q) { h(q); } void g() { f(&t[1]); } void h(int* p) { *(p + 0) = 9; }",
           "void f(int& a) { a = 9; } void g() { f(t[1]); }",
           "__global__ void k(int* p) { ++p[0]; } void g() { k<<<1, 1>>>(t); }",
           "void g() { int* p; p = t; p[1] = 9; }",
           "void g() { int& r = t[1]; r = 9; }",
           "void g() { ((unsigned*)t)[1] = 9; }",
           "void g() { std::reverse(std::begin(t), std::end(t)); }",
       }) {
    EXPECT_CONTAINS(cpp(code), unfollowed) << code;
  }
  EXPECT_EQ(cpp("void g() { for (int* p = t; p < t + 2; ++p) *p ^= 1; }"), "1 2 *");
  EXPECT_EQ(cpp("void g() { while (x) f(t); } void f(int* p) { p[x] = 9; }"), "1 2 *");
}

TEST(CWrites, AreNotSuspectedOfCodeThatOnlyReads) {
  for (const char* code : {
           "void f(int a, int* p) { a >>= 1; p[0] = a; } void g() { f(t[0], out + t[1]); }",
           "void g() { int* p = (int*)malloc(sizeof(t)); p[0] = 9; *(p + t[0]) = 1; }",
           "void g() { int* p = t; p = out; p[0] = 9; }",
           "void generate(const int* v, int* out) { *out = *v; } void g() { generate(t, x); engine.fill(t); }",
       }) {
    EXPECT_EQ(cpp(code), "1 2") << code;
  }
}

TEST(FortranWrites, AreSeenThroughArgumentsAndOtherNames) {
  for (const char* code :
       {"call s(t)\nend\nsubroutine s(a)\ninteger a(*)\na(2) = 9", "j = f(1, t(2))\nend\nfunction f(i, k)\nk = 9",
        "use m, u => t\nu(2) = 9", "integer, pointer :: q(:)\nq => t\nq(2) = 9",
        "associate(a => t)\na(2) = 9\nend associate"}) {
    EXPECT_CONTAINS(fortran(code), unfollowed) << code;
  }
  EXPECT_EQ(fortran("call s(t, j)\nend\nsubroutine s(a, k)\ninteger a(2)\nk = a(2)\ncall show(a(1))"), "1 2");
  EXPECT_EQ(fortran("call s(t(1))\nend\nsubroutine s(k)\ninteger, value :: k\nk = k / 2"), "1 2");
}

TEST(FortranWrites, AreSeenThroughSharedStorage) {
  const std::string data = "block data\ninteger t(2)\ncommon /c/ n, t\ndata t /1, 2/\nend\n";
  const auto unit = [](const std::string& code) { return "subroutine s\ncommon /c/ k, iu(2)\n" + code + "\nend\n"; };
  EXPECT_CONTAINS(values_in("a.f90", data + unit("iu(2) = 9")), unfollowed);
  EXPECT_CONTAINS(values_in("a.f90", unit("iu(2) = 9") + data), unfollowed);
  EXPECT_EQ(values_in("a.f90", data + unit("k = iu(1)")), "1 2");
  const std::string pair = "integer t(2), u(1,2)\nequivalence (t, u)\ndata t /1, 2/\n";
  EXPECT_EQ(values_in("a.f90", pair + "do i = 1, 2\nu(1,i) = 2 * u(1,i)\nend do\nend\n"), "1 2 *");
  EXPECT_CONTAINS(values_in("a.f90", pair + "u(1,2) = 9\nend\n"), unfollowed);
}

TEST(PythonWrites, AreSeenThroughParametersAndViews) {
  for (const char* code : {"def g():\n  f(0, t)\ndef f(n, a):\n  a[1] = 9", "def f(a):\n  a.sort()\nf(a=t)",
                           "def f(a):\n  a *= 2\nf(t)", "u = t.reshape(1, 2)\nu[0, 1] = 9", "np.add(t, 1, out=t)"}) {
    EXPECT_CONTAINS(python(code), unfollowed) << code;
  }
  EXPECT_CONTAINS(values_in("a.py", "def fix():\n  t[1] = 9\nt = [1, 2]\nfix()"), unfollowed);
  EXPECT_EQ(python("def f(a):\n  a = a.copy()\n  a[0] = 9\nf(t)"), "1 2");
  EXPECT_EQ(python("def degree(p):\n  p >>= 1\nfor p in t:\n  degree(p)"), "1 2");
  EXPECT_EQ(values_in("a.py", "t = [1, 2]\nu = t[:]\nu[0] = 9"), "1 2");
  EXPECT_EQ(python("u = t = [3, 4]"), "3 4");
}

TEST(Jumps, MayNeitherSkipNorRepeatAnAssignment) {
  EXPECT_CONTAINS(cpp("void g() { again: t[1] += 1; if (x) goto again; }"), "a.cpp:2:19: error: a GOTO may repeat");
  EXPECT_CONTAINS(cpp("void g() { if (x) goto done; t[1] = 9; done:; }"), "a GOTO may skip");
  EXPECT_CONTAINS(fortran("i = 1\n10 t(i) = 9\ni = i + 1\nif (i <= 2) goto 10"), "a GOTO may repeat");
  EXPECT_CONTAINS(fortran("if (k) 10, 20, 10\n20 t(2) = 9\n10 continue"), "a GOTO may skip");
  EXPECT_EQ(values_in("a.c", "int t[2]; void g() { if (ready) goto done; t[0] = 1; t[1] = 2; done:; }"), "1 2");
}

TEST(MissingHeader, MayDefineAMacroThatAConditionTests) {
  const auto c = [](const std::string& code) { return values_in("a.c", "#include \"config.h\"\n" + code); };
  const std::string choice = "#ifdef NEW\nint t[] = {3};\n#else\nint t[] = {4};\n#endif\n";
  EXPECT_CONTAINS(c(choice), "a.c:2:8: error: a missing header may define 'NEW'");
  EXPECT_EQ(c("#undef NEW\n" + choice), "4");
  EXPECT_CONTAINS(c("#ifndef N\n#define N 2\n#endif\nint t[N] = {1};"), "may define 'N'");
  EXPECT_EQ(c("#ifndef T_H\n#define T_H\n#ifdef GPU\n__constant__\n#endif\nint t[] = {1};\n#endif\n"), "1");
  EXPECT_EQ(c("static LIB_CONSTEXPR int n = 2;\nint t[n] = {1};"), "1 0");
}

}  // namespace
}  // namespace warptab::testing
