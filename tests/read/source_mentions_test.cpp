// The rule for arrays that code may change. " ?" marks an array that is refused, and " *" one that only loops change.
#include "source_support.hpp"

namespace warptab::testing {
namespace {

using Snippets = std::initializer_list<const char*>;

/// Checks what is read of `t` when each snippet stands between `before` and `after`.
void expect_each(const char* file, const std::string& before, Snippets snippets, const std::string& after,
                 const std::string& values) {
  for (const char* code : snippets) EXPECT_EQ(values_in(file, before + code + after), values) << code;
}

void expect_in_cpp(const std::string& values, Snippets snippets) {
  expect_each("a.cpp", "int t[2] = {1, 2};\n", snippets, "", values);
}
void expect_in_fortran(const std::string& values, Snippets snippets) {
  expect_each("a.f90", "module m\ninteger :: t(2) = [1, 2]\nend\nprogram p\nuse m, only: t\n", snippets, "\nend\n",
              values);
}
void expect_in_matlab(const std::string& values, Snippets snippets) {
  expect_each("a.m", "t = [1 2];\n", snippets, "", values);
}
void expect_in_python(const std::string& values, Snippets snippets) {
  expect_each("a.py", "t = np.array([1, 2])\n", snippets, "", values);
}

/// The error that a lookup table of `t` would give, or "read".
std::string refusal(const char* file, const std::string& text, const read::SourceOptions& options = {}) {
  Inputs inputs;
  const auto arrays = read::read_source(inputs.literal(file, text), inputs, options);
  const read::Array& array = read::find_array(arrays, "t", {});
  return array.change ? array.change->what() : "read";
}

TEST(Mention, IsRefusedWithItsPlaceAndTheWaysOn) {
  const std::string text = "int t[2] = {1, 2};\nvoid g() { normalise(t); }";
  EXPECT_EQ(refusal("a.c", text),
            "a.c:2:22: error: this may change 't', so its initial values may not be the table\n"
            "    2 | void g() { normalise(t); }\n"
            "      |                      ^\n"
            "note: give the old program's output as expect, which then checks them\n"
            "note: set as_written = true to take its initial values as they are\n"
            "note: set run = true to run the code, with setup if a function must be called");
  EXPECT_EQ(refusal("a.c", text, {.as_written = true}), "read");
  EXPECT_EQ(refusal("a.c", text, {.expect = read::Expect::values}), "read");
  EXPECT_EQ(refusal("a.c", text, {.expect = read::Expect::sobol_points}), "read");
}

TEST(DefaultOfAMember, IsNeverTakenForWhatAnObjectHolds) {
  EXPECT_CONTAINS(values_in("a.cpp", "struct S { const int n = 2; S() : n(5) {} int t[2] = {1, n}; };"),
                  "'n' is not a constant here");
  EXPECT_EQ(values_in("a.cpp", "struct S { static constexpr int n = 2; int t[2] = {1, n}; };"), "1 2");

  const std::string point = "struct P { int x = 0; int y = 7; };\n";
  EXPECT_EQ(values_in("a.cpp", point + "const P t[] = {{1, 2}, {3, 0}};"), "1 2 | 3 0");
  for (const char* table : {"const P t[] = {{1, 2}, {3}};", "const P t[] = {1, 2, 3};", "const P t[2] = {{1, 2}};",
                            "std::vector<std::vector<P>> t = {{{1, 2}, {3}}};"}) {
    EXPECT_CONTAINS(values_in("a.cpp", point + table), "leaves members to their defaults") << table;
  }

  EXPECT_EQ(values_in("a.cpp", "struct C { int n = 2; int t[3]; };\nconst C c = {1, {4, 5}};", "c.t"), "4 5 0");

  const std::string fields = "@dataclass\nclass A:\n  t: tuple = (1, 2)\n";
  expect_each("a.py", fields, {"a = A((3, 4))", "def f():\n  return A(t=(3, 4))"}, "", "1 2 ?");
  expect_each("a.py", fields, {"a = A()", "  def __init__(self, n): pass\na = A(3)"}, "", "1 2");
}

TEST(Mention, ThatSetsOneWordIsNotCoveredBySobolPoints) {
  const std::string text = "int t[2] = {1, 2};\nvoid g() { t[1] ^= 1 << 20; }";
  EXPECT_CONTAINS(refusal("a.c", text, {.expect = read::Expect::sobol_points}), "a.c:2:12: error: this sets an entry");
  EXPECT_EQ(refusal("a.c", text, {.expect = read::Expect::sobol_points, .as_written = true}), "read");
}

TEST(CInitialisation, IsOneStraightLineOfConstantAssignments) {
  expect_each("a.c", "",
              {
                  "void f() { int t[2] = {1, 1}; t[0] = 0, t[0]++; t[1] *= 3; }",
                  "int t[2]; void f() { t[0] = 1; t[1] = 3; } int g(int i) { return t[i]; }",
                  "int t[2]; void f() { if (ready) return; t[0] = 1; t[1] = 3; }",
                  "int t[2]; void f() { if (ready) goto done; t[0] = 1; t[1] = 3; done:; }",
                  "void f(int n) { static int t[2]; if (!ready) { memset(t, 0, 8); while (n--) t[n] = 0; t[0] = 1; "
                  "t[1] = 3; } }",
                  "struct {int n, t[2];} all = {2, {1, 3}}; void f() { all.n = all.t[1]; }",
              },
              "", "1 3");
}

TEST(Initialisation, EndsWhereTheProgramFirstReadsTheArray) {
  const std::pair<const char*, const char*> reused[] = {
      {"a.m", "t = [1 2];\nwater = interp1(x, t, 1.5)\nt = [3 4];\n"},
      {"a.py", "t = [1, 2]\nwater = np.interp(1.5, x, t)\nt = [3, 4]\n"},
      {"a.c", "int f(int i) { static int t[2] = {1, 2}; int r = t[i]; t[0] = 0; return r; }"},
      {"a.f90", "function f(i)\ninteger :: t(2)\ndata t/1, 2/\nf = t(i)\nt(1) = 0\nend\n"},
  };
  for (const auto& [file, text] : reused) EXPECT_CONTAINS(refusal(file, text), "this may change 't'") << text;
  EXPECT_EQ(values_in("a.m", "t = [1 2];\nt = t * 2;\nwater = interp1(x, t, 1.5)\n"), "2 4");
}

TEST(CInitialisation, EndsWhereARunMaySkipOrRepeatCode) {
  expect_each("a.cpp", "",
              {
                  "int t[2] = {1, 2}; void f() { t[1] = 9; }",
                  "void f() { static int t[2] = {1, 2}; t[1] *= 2; }",
                  "void f() { int t[2] = {1, 2}; if (x) t[1] = 9; }",
                  "void f() { int t[2] = {1, 2}; switch (x) { case 1: t[1] = 9; } }",
                  "void f() { int t[2] = {1, 2}; if (x) return; t[1] = 9; }",
                  "void f() { int t[2] = {1, 2}; again: t[1] += 1; if (x) goto again; }",
                  "void f() { int t[2] = {1, 2}; x && (t[1] = 9); }",
                  "void f() { int t[2] = {1, 2}; t[1] = x; }",
                  "void f() { int t[2] = {1, 2}; while (x) t[1] = 9; }",
                  "int t[2]; void f() { t[0] = 1; t[1] = 2; } void g() { t[1] = 9; }",
                  "int t[2]; void g() { t[1] = 0; } void f() { t[0] = 1; t[1] = 2; }",
              },
              "", "1 2 ?");
}

TEST(CMentions, IncludeEveryWayToReachTheEntries) {
  expect_in_cpp("1 2 ?",
                {
                    "void g() { fix(t); }",
                    "void fix(int*); void f(int* p) { fix(p + 1); } void g() { f(t); }",
                    "void f(int*); void g() { f(t); } void f(int* p) { p[1] = 9; }",
                    "void f(int* q) { h(q); } void g() { f(&t[1]); } void h(int* p) { *(p + 0) = 9; }",
                    "void f(int& a) { a = 9; } void g() { f(t[1]); }",
                    "void f(int&); void g() { f(t[1]); }",
                    "void f(double*); void f(int*); void f(double* p) {} void g() { f(t); }",
                    "void f(const int* p) { ((int*)p)[1] = 9; } void g() { f(t); }",
                    "__global__ void k(int* p) { ++p[0]; } void g() { k<<<1, 1>>>(t); }",
                    "void g() { int* p; p = t; p[1] = 9; }",
                    "void g() { int& r = t[1]; r = 9; }",
                    "void g() { auto& r{t[1]}; r = 9; }",
                    "void g() { auto& [a, b] = t; b = 9; }",
                    "void g() { ((unsigned*)t)[1] = 9; }",
                    "void g() { (x ? t[0] : y) = 9; }",
                    "void g() { *t = 9; }",
                    "void g() { if (x) *t = 9; }",
                    "void g() { 1[t] = 9; }",
                    "void g() { reinterpret_cast<unsigned&>(t[1]) = 9; }",
                    "void g() { scanf(\"%d\", (int*)&t[1]); }",
                    "void g() { std::swap(t[0], t[1]); }",
                    "void g() { std::reverse(std::begin(t), std::end(t)); }",
                    "void g() { std::copy(u, u + 2, t); }",
                    "void g() { engine.copy(t); }",
                    "void g() { auto f = [&](auto& a) mutable -> void { a = 9; }; f(t[1]); }",
                    "void g() { run([] { int& r = t[1]; r = 9; }); }",
                    "void g() { std::cin >> n >> t[1]; }",
                    "bool g(std::istream& in) { return bool(in >> t[1]); }",
                    "void g() { std::vector<int*> v{t}; v[0][1] = 9; }",
                    "void g() { std::vector<int*> v; v.push_back(t); }",
                    "int* rows[] = {t}; void g() { rows[0][1] = 9; }",
                    "void g() { std::span<int> s(t); s[1] = 9; }",
                    "struct S { int n; int* p; } s = {2, t}; void g(S* q) { q->p[1] = 9; } void h() { g(&s); }",
                    "struct S { int* p; S() : p(t) {} };",
                    "struct S { int* p; }; void f(const S* s) { s->p[1] = 9; } const S s = {t}; void g() { f(&s); }",
                    "struct S { int* p; }; void f(const S*); S s = {t}; void g() { f(&s); }",
                    "struct S { int* p; } s = {t}; void g() { S copy = s; fix(copy.p); }",
                    "int* p; void f() { p[1] = 9; } void g() { p = t; }",
                    "void g() { int* p = x ? u : t; p[1] = 9; }",
                    "void g() { auto p = t; auto q = p; p = out; q[1] = 9; }",
                    "void g() { int *p, *q; p = q = t; p[1] = 9; }",
                    "void g() { std::tie(x, t[1]) = f(); }",
                    "int* get() { return t; }",
                    "int& at(int i) { return t[i]; }",
                    "void g() { *std::max_element(t, t + 2) = 9; }",
                    "void g() { const int* p = t; const_cast<int*>(p)[1] = 9; }",
                    "int u[1]; void g() { u[0] = f(t); }",
                    "void g() { const int n = f(t); }",
                    "void g() { cudaMemcpyFromSymbol(t, d, 8); }",
                    "void g() { (*handler)(t); }",
                    "typedef int* P; void g() { const P p = t; p[1] = 9; }",
                    "void f(const std::span<int>& s) { s[1] = 9; } void g() { f(t); }",
                    "void g() { options.table = t; }",
                    "void g() { extern int t[2]; ::t[1] = 9; }",
                    "#define SET(a, i) ((a)[i] = 9)\nvoid g() { SET(t, 1); }",
                });
}

TEST(CMentions, IncludeThoseOfContainersStructsAndRowsOfPointers) {
  expect_each("a.cpp", "",
              {
                  "std::vector<int> t{1, 2}; void g() { t.at(1) = 9; }",
                  "std::vector<int> t{1, 2}; void g() { t.pop_back(); }",
                  "std::vector<int> t{1, 2}; void g() { t = {3, 4}; }",
                  "std::vector<int> t{1, 2}; void g() { fix(t); }",
                  "std::array<int, 2> t{1, 2}; void g() { auto p = t.data(); p[1] = 9; }",
                  "struct { int t[2]; int n; } all = {{1, 2}, 2}; void g() { int* p = all.t; p[1] = 9; }",
                  "struct { int t[2]; int n; } all = {{1, 2}, 2}; void g() { fix(&all); }",
                  "struct S { int t[2] = {1, 2}; int n; }; void g(S& s) { s.t[1] = 9; }",
                  "struct S { const int t[2] = {1, 2}; S() : t{4, 5} {} };",
                  "struct S { const int t[2] = {1, 2}; }; void g() { use(S{{4, 5}}); }",
                  "int t[2] = {1, 2}; struct A { A(int& v) { v = 9; } }; void g() { A a(t[1]); }",
                  "int t[2] = {1, 2}; struct A { A(int& v) { v = 9; } }; void g() { A a{t[1]}; }",
                  "int t[2] = {1, 2}; struct A { A(int& v) { v = 9; } }; A a(t[1]);",
                  "struct S { void f() { t[1] = 9; } int t[2] = {1, 2}; };",
                  "extern int t[2]; void g() { int* p = t; *p = 9; } int t[2] = {1, 2};",
                  "int a[] = {1, 2}; const int* const t[] = {a}; void g() { a[0] = 9; }",
                  "const int a[] = {1, 2}, *t[] = {a}; void g() { t[0] = b; }",
                  "int t[1][2] = {{1, 2}}; void g() { fix(t[0]); }",
                  "struct S { static int t[2]; void f() { t[1] = 9; } }; int S::t[2] = {1, 2};",
                  "namespace m { int t; } namespace n { int t[] = {1, 2}; } using n::t; void f() { t[1] = 9; }",
                  "struct R { int n, m[1]; } t[] = {{1, {2}}}; void g() { fix(t[0].m); }",
              },
              "", "1 2 ?");
}

TEST(CMentions, LeaveOutReadsBySubscriptOrByValue) {
  expect_in_cpp(
      "1 2", {
                 "int g(int i) { return t[i] * (t[0] + 1) & t[1]; }",
                 "void f(int* t) { t[0] = 5; } void g() { int t[2]; t[1] = 0; s.t[1] = 0; }",
                 "void f(int a, int* p) { a >>= 1; p[0] = a; } void g() { f(t[0], out + t[1]); }",
                 "void g() { int* p = (int*)malloc(sizeof(t)); p[0] = 9; *(p + t[0]) = 1; }",
                 "void g() { CHECK(cudaMemcpyToSymbol(d, t, sizeof t)); memcpy(y, &t[0], 8); fwrite(t, 4, 2, f); }",
                 "void g() { use(t[0], *t, *(t + 1), (t)[1], ARRAY_SIZE(t), std::size(t), sizeof(t) / sizeof *t); }",
                 "int sum(int n, const int v[]); void g() { sum(2, t); }",
                 "int sum(int*, int); void g() { sum(t + 1, 1); } int sum(int* p, int n) { return p[0] + p[n]; }",
                 "void g() { const int* p = t; int* q = t; x = p[0] + q[1]; q = out; }",
                 "void g() { std::vector<int> v(t, t + 2); v[0] = 9; std::copy(std::begin(t), std::end(t), y); }",
                 "void g(unsigned x) { y = x >> t[0]; if (x >> t[1]) use(1 >> t[0]); std::cout << t[0]; }",
                 "void g() { for (int x : t) x = 0; for (auto& x : t) use(x); for (const auto& x : t) use(x); }",
                 "struct S { int n, *p; }; int f(const S* s) { return s->p[s->n]; } S s = {1, t}; void g() { f(&s); }",
                 "const int* get() { return t; } void g() { use(get()); }",
                 "template <class T> T f(T x) { x += 1; return x; } void g() { f(t[0]); }",
                 "extern int t[2]; void g() { extern int t[]; }",
             });
  expect_each("a.cpp", "",
              {
                  "const int t[2] = {1, 2}; void g() { fix(t); }",
                  "std::vector<int> t{1, 2}; void f(std::vector<int> v) { v[0] = 9; } void g() { f(t); use(t.size(), "
                  "t.back()); }",
                  "std::vector<int> g() { std::vector<int> t{1, 2}; return t; }",
                  "struct R { int n, m[1]; } t[] = {{1, {2}}}; void g() { R r = t[0]; use(t[0].n, t[0].m[0]); }",
                  "struct S { const int t[2] = {1, 2}; int at(int i) const { return t[i]; } }; S s;",
                  "word t[] = {1, 2}; void g() { use(t[0]); }",
              },
              "", "1 2");
}

TEST(CMentions, ALoopOverOneLaterRowOrColumnIsNoRecurrence) {
  const std::string loop = "int t[3][3] = {{1}, {1, 3}, {1, 3, 5}};\nvoid g() { for (int i = 0; i < 3; ++i) ";
  expect_each("a.c", loop, {"t[i][2] += 4;", "t[2][i] ^= 2;"}, "}", "1 0 0 | 1 3 0 | 1 3 5 ?");
  expect_each("a.c", loop, {"t[0][i] = 1;", "t[i][0] <<= 31;"}, "}", "1 0 0 | 1 3 0 | 1 3 5 *");
  EXPECT_CONTAINS(refusal("a.c", loop + "t[i][2] += 4; }", {.expect = read::Expect::sobol_points}), "may never use");
}

TEST(CMentions, InLoopsAloneLeaveStartingValues) {
  expect_in_cpp("1 2 *", {
                             "void g() { for (int i = 0; i < 2; ++i) if (x) t[i] <<= 1; else t[i] = t[i - 1]; }",
                             "void g() { for (auto& word : t) word += 7; }",
                             "void g() { for (k = 0; k < 2; ++k) rows[k] = &t[k]; }",
                             "void extend(int n, int* p) { while (n--) p[n] = 0; } void g() { extend(1, t); }",
                         });
  EXPECT_EQ(values_in("a.c", "void g() { int t[2] = {1, 2}; while (n--) t[n] <<= 1; t[0] = 7; }"), "1 2 ?");
}

TEST(FortranMentions, IncludeArgumentsInputAndOtherNames) {
  expect_in_fortran("1 2 ?", {
                                 "t(2) = 9",
                                 "call s(.true., t)",
                                 "call s(t(i))",
                                 "j = f(t)",
                                 "if (.not. f(t)) stop",
                                 "print *, f(t)",
                                 "call x%s(t(:))",
                                 "call s(t)\nend\nsubroutine s(a)\ninteger a(*)\na(2) = 9",
                                 "j = f(1, k=t(2))\nend\nfunction f(i, k)\nk = 9",
                                 "call r(t)\nend\nsubroutine r(a)\ninteger a(*)\ncall s(a)",
                                 "interface\nsubroutine s(a)\ninteger a(2)\nend subroutine\nend interface\ncall s(t)",
                                 "read (5, *) x(1), t(2)",
                                 "if (x) read *, t",
                                 "namelist /n/ t",
                                 "use m, u => t",
                                 "integer, pointer :: q(:) => t",
                                 "x%p => t",
                                 "associate(a => t)\nend associate",
                                 "accept *, t",
                             });
}

TEST(FortranMentions, LeaveOutExpressionsAndDeclarations) {
  expect_in_fortran(
      "1 2", {
                 "j = sum(t) + size(t) + ieor(j, t(1)) + f(2 * t(i))\ncall s(t + 1)\nwrite (*, *) t, (t(i), i = 1, 2)",
                 "10 format(1x, t, a)",
                 "integer y(2)\nif (t(1) > 0) y(t(1)) = t(2); x%t = t",
                 "call s(t, j)\nend\nsubroutine s(a, k)\ninteger a(2)\nk = a(2)",
                 "call s(t(1))\nend\nsubroutine s(k)\ninteger, value :: k\nk = k / 2",
                 "interface\nsubroutine s(a)\ninteger, intent(in) :: a(2)\nend subroutine\nend interface\ncall s(t)",
             });
}

TEST(FortranInitialisation, EndsWhereARunMaySkipOrRepeatCode) {
  const std::string declared = "integer :: t(2) = [1, 2]\n";
  EXPECT_EQ(values_in("a.f90", "program p\n" + declared + "t = 10 * t\ndo 9 i = 1, 2\n9 x = 1\nt(1) = 7\nend\n"),
            "7 20");
  EXPECT_EQ(values_in("a.f90", "subroutine s\n" + declared + "t(1) = 10 * t(1)\nend\n"), "1 2 ?");
  EXPECT_EQ(values_in("a.f90", "integer, allocatable :: t(:)\nallocate(t(2), source=7)\nt(2) = 2\nend\n"), "0 2 ?");
  expect_each("a.f90", declared,
              {
                  "if (fix) t(2) = 5",
                  "if (ok) go to 9\nt(2) = 5\n9 continue",
                  "if (k) 10, 20, 10\n20 t(2) = 9\n10 continue",
                  "i = 1\n10 t(i) = 9\ni = i + 1\nif (i <= 2) goto 10",
              },
              "\nend\n", "1 2 ?");
  expect_each("a.f90", declared,
              {"do 9 i = 1, 2\n9 t(i) = 2 * t(i)", "where (t > 1) t = 0", "do9i=1,2\n9 t(i) = 0", "t(1:n) = 1"},
              "\nend\n", "1 2 *");
}

TEST(FortranMentions, IncludeThoseOfSharedStorageAndComponents) {
  const std::string data = "block data\ninteger t(2)\ncommon /c/ n, t\ndata t /1, 2/\nend\n";
  for (const char* names : {"n, t(2)", "k, iu(2)"}) {
    const std::string unit = fmt::format("subroutine s\ninteger t\ncommon /c/ {}\n", names);
    const std::string array = names[0] == 'n' ? "t" : "iu";
    EXPECT_EQ(values_in("a.f90", data + unit + array + "(2) = x\nend\n"), "1 2 ?");
    EXPECT_EQ(values_in("a.f90", unit + array + "(2) = x\nend\n" + data), "1 2 ?");
    EXPECT_EQ(values_in("a.f90", data + unit + "x = " + array + "(2)\nend\n"), "1 2");
  }
  const std::string pair = "integer t(2), u(1,2)\nequivalence (t, u)\ndata t /1, 2/\n";
  EXPECT_EQ(values_in("a.f90", pair + "x = u(1,1)\nend\n"), "1 2");
  EXPECT_EQ(values_in("a.f90", pair + "do i = 1, 2\nu(1,i) = 2 * u(1,i)\nend do\nend\n"), "1 2 *");
  EXPECT_EQ(values_in("a.f90", pair + "u(1,2) = 9\nend\n"), "1 2 ?");
  const std::string type = "type s\ninteger :: t(2) = [1, 2]\nend type\ntype(s) :: x\n";
  expect_each("a.f90", type, {"x%t(2) = 9", "call f(a=x%t)", "read (5, *) x%t", "type(s) :: y = s([4, 5])"}, "\nend\n",
              "1 2 ?");
  expect_each("a.f90", type, {"x%n = x%t(2) + sum(x%t)"}, "\nend\n", "1 2");
}

TEST(MatlabMentions, AreAssignmentsAndCommandsThatBindNames) {
  expect_in_matlab("1 2 ?", {
                                "t(t > 1) = 0;",
                                "if fix t(2) = 5; end",
                                "if a, else, t = [3 4]; end",
                                "[u, t] = f();",
                                "t = f(t > 1);",
                                "t(2)++;",
                                "t(2) = [];",
                                "for t = 1:3, end",
                                "load tables.mat",
                                "load('tables.mat');",
                                "settings;",
                                "eval('t(2) = 9;');",
                                "clear t",
                                "function f\nglobal t\nt(2) = 9;",
                            });
  EXPECT_EQ(values_in("a.m", "function f\nt = [1 2];\ng();\nfunction g\nt(2) = x;\nend\nend"), "1 2 ?");
  EXPECT_EQ(values_in("a.m", "s.t = [1 2]; s = fix(s);"), "1 2 ?");
  EXPECT_EQ(values_in("a.m", "s = struct(); s.t = [1 2]; s.u = fix(s);"), "1 2");
  EXPECT_EQ(values_in("a.m", "load tables\nt(1:2) = [1 2];"), "1 2 ?");
  EXPECT_EQ(values_in("a.m", "load tables\nif x, t = [1 2]; end"), "1 2 ?");
  expect_in_matlab("1 2 *", {"for i = 1:2\n t(i) = 2 * t(i);\nend"});
  expect_in_matlab("1 2", {
                              "u = fix(t); u(1) = 9; plot(t(t > 1)), hold on; figure; t",
                              "s = load('tables.mat'); s.t = 3;",
                              "clear u",
                              "y(t) = 1; if t(1) == 1, disp(t), end",
                              "function f\nt = x; load tables",
                          });
  EXPECT_EQ(values_in("a.m", "clear; clc; settings\nload tables\nt = [1 2];"), "1 2");
}

TEST(PythonMentions, IncludeEveryUseThatSharesTheArray) {
  expect_in_python("1 2 ?", {
                                "fix(t)",
                                "np.clip(t, 2, 3, t)",
                                "np.log(t, out=t)",
                                "np.log(u, t)",
                                "t.sort()",
                                "t.shape = (2, 1)",
                                "t.flat[1] = 9",
                                "if fix: t[1] = 5",
                                "t[t > 1] = 0",
                                "t[0], t[1] = t[1], t[0]",
                                "del t[0]",
                                "def f():\n  t[1] = 9",
                                "def g():\n  f(0, t)\ndef f(n, a):\n  a[1] = 9",
                                "def f(a=t):\n  a[1] = 9",
                                "def f(*a):\n  a[0][1] = 9\nf(t)",
                                "def len(a):\n  a[1] = 9\nlen(t)",
                                "from fixes import plot\nplot(t)",
                                "u = t\nu[1] = 9",
                                "u = t.reshape(1, 2)\nu[0, 1] = 9",
                                "u = np.asarray(t)\nu += 1",
                                "u = t if x else v\nu[1] = 9",
                                "u = t[k:]\nu[0] = 9",
                                "u, v = w, t",
                                "d = {'a': t}",
                                "l = [t]\nl[0][1] = 9",
                                "l = []\nl.append(t)\nl[0].sort()",
                                "def g(): return t",
                                "f = lambda: t.sort()",
                                "x.y = t[:n]",
                                "a.y = t\nb.y.sort()",
                                "np.array(t, copy=False)[1] = 9",
                                "u = np.array(t, copy=False)\nu[1] = 9",
                            });
  expect_each("a.py", "",
              {
                  "def fix():\n  t[1] = 9\nt = [1, 2]\nfix()",
                  "u = [1, 2]\nt = u\nu[1] = 9",
                  "u = [1, 2]\nfix(u)\nt = np.array(u)",
                  "def f():\n  global n\n  n = 9\nn = 2\nf()\nt = [1, n]",
                  "t = [[1, 2]]\nfix(t[0])",
                  "t = [[1, 2]]\nu = t + []\nu[0][1] = 9",
                  "t = [[1, 2]]\nu, = t\nu[1] = 9",
                  "class C:\n  t = [1, 2]\n  def f(self):\n    self.t[1] = 9",
                  "class C:\n  def __init__(self):\n    self.t = [1, 2]\nC().t.sort()",
              },
              "", "1 2 ?");
  expect_in_python("1 2 *", {"for i in x: t[i] = 0\nt = 2 * t", "for a in (t, u): a *= 1000"});
  expect_in_python("1 2 ?", {"def f(a):\n  a *= 2\nf(a=t)", "t = fix(t)"});
  EXPECT_EQ(values_in("a.py", "r = [1]\nt = [r, r]\nt[0][0] = 5"), "1 | 1 ?");
  EXPECT_EQ(values_in("a.py", "t = [[1]] * 2\nt[0][0] = 5"), "1 | 1 ?");
  EXPECT_EQ(values_in("a.py", "t = [[1], [2]]\nfor row in t:\n  row[0] += 1"), "1 | 2 *");
}

TEST(PythonMentions, IncludeEveryWayToBindTheNameAnew) {
  expect_in_python("1 2 ?", {
                                "for t in rows: pass",
                                "def f():\n  global t\n  t = [3, 4]",
                                "with load() as t: pass",
                                "t = load()",
                                "from fixes import a, t",
                                "import fixes as t",
                                "from fixes import *",
                                "def t(): pass",
                                "a, *t = f()",
                                "x = (t := f())",
                                "exec(open('fixes.py').read())",
                                "globals()['t'] = 0",
                            });
  expect_each("a.py", "",
              {
                  "try:\n  from site_tables import t\nexcept ImportError:\n  t = [1, 2]",
                  "if x:\n  t = load()\nelse:\n  t = [1, 2]",
                  "if x:\n  t = [0, 0]\nelse:\n  t = [1, 2]",
                  "n = 2\nif x: n = f()\nn = n\nt = [1, 2]\nt[n] = 0",
              },
              "", "1 2 ?");
  EXPECT_CONTAINS(values_in("a.py", "n = 1\nif x:\n  n = 2\nt = [1, n]"), "'n' is not a constant");
}

TEST(PythonMentions, LeaveOutReadsAndCopies) {
  expect_in_python(
      "1 2",
      {
          "print(t, len(t), t[0], t.max(), t.shape, f(t[i]), f(2 * t), y[t], x in t)",
          "import matplotlib.pyplot as plt\nplt.plot(np.interp(x, t, t), np.log(t[1:]))\ninterp1d(t, t, kind='cubic')",
          "for p in t:\n  p >>= 1\n  f(p)",
          "for i, p in enumerate(t): f(p)",
          "a, b = t",
          "u = t.copy()\nu[0] = 9",
          "u = np.array([t, t])\nfix(u)",
          "def f(a):\n  return a[0] / len(a)\nf(t)",
          "def f(t):\n  t[0] = 9",
          "def f():\n  for t in rows: t.sort()\nclass C:\n  def t(self): pass",
          "f([t.pop() for t in rows], t=1)",
          "f(lambda t: t.pop())",
          "import a.t\nfrom a import t as u",
          "x.t = 0",
          "x = 't' in globals().keys()",
      });
  expect_each("a.py", "",
              {
                  "t = (1, 2)\nfix(t)",
                  "t = load()\nt = [1, 2]",
                  "t = [(1, 2)]\nfix(t[0])",
                  "t = [[1, 2]]\nfor row in t: f(row[0])",
                  "t = [[1, 2]]\nx, y = zip(*t)\nf([r[0] for r in t])",
                  "def f():\n  t = [1, 2]\n  return t",
                  "u = [1, 2]\nt = np.array(u)\nfix(u)",
                  "from tables import *\nt = [1, 2]",
                  "t = None\ndef f():\n  global t\n  if t is None:\n    t = [1, 2]",
                  "t = []\nu = [1, 2]\nt.append(u)\nu = [3]",
              },
              "", "1 2");
}

TEST(LibraryFunction, IsNotEvaluatedWhereTheProgramHasItsOwn) {
  const char* refused = "cannot evaluate this call of 'sqrt'";
  for (const char* before :
       {"def sqrt(v): return v / 2", "from tables import sqrt", "from tables import *", "sqrt = f"}) {
    EXPECT_CONTAINS(values_in("a.py", before + std::string("\nt = [1, sqrt(9)]")), refused) << before;
  }
  EXPECT_EQ(values_in("a.py", "from math import sqrt\nt = [1, sqrt(9)]"), "1 3");
  EXPECT_CONTAINS(values_in("a.cpp", "constexpr int sqrt(int v) { return v / 2; } int t[] = {1, sqrt(9)};"), refused);
  EXPECT_CONTAINS(values_in("a.m", "t = [1 sqrt(9)];\nfunction y = sqrt(v)\ny = v / 2;"), refused);
  EXPECT_CONTAINS(
      values_in("a.f90", "real t(2)\nt = [1., 2., sqrt(9.)]\ncontains\nfunction sqrt(v)\nend function\nend\n"),
      refused);
}

TEST(Mention, IsLocatedOnALongLineOfCodeThatIsPassedOver) {
  const std::string before = "/* \u00b5 */" + std::string(1 << 22, ' ') + repeated("(x);", 2000) + "void g() { ";
  // The first character of the comment takes two bytes.
  EXPECT_CONTAINS(refusal("a.cpp", "int t[2] = {1, 2};\n" + before + "t[x] = 9; }"),
                  fmt::format("a.cpp:2:{}: error", before.size()));
}

}  // namespace
}  // namespace warptab::testing
