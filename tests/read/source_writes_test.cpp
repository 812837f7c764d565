// Code that changes a table under another name, or at a place that a run may skip or repeat.
#include <malloc.h>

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
           "void g() { auto f = [](int* p) { p[1] = 9; }; f(t); }",
           "void g() { auto f = [&](auto& a) mutable -> void { a = 9; }; f(t[1]); }",
           "void g() { std::cin >> n >> t[1]; }",
           "bool g(std::istream& in) { return bool(in >> t[1]); }",
           "void g() { std::vector<int*> v{t}; v[0][1] = 9; }",
           "void g() { std::vector<int*> v; v.push_back(t); v.back()[1] = 9; }",
           "int* rows[] = {t}; void g() { rows[0][1] = 9; }",
           "void g() { std::span<int> s(t); s[1] = 9; }",
           "struct S { int n; int* p; } s = {2, t}; void g(S* q) { q->p[1] = 9; }",
           "struct S { int* p; S(int* q) : p(q) {} void f() { p[1] = 9; } }; void g() { S s(t); }",
           "int* p; void f() { p[1] = 9; } void g() { p = t; }",
           "void g() { int* p = x ? u : t; p[1] = 9; }",
           "void g() { int* p = t; if (x) p = out; p[1] = 9; }",
           "void g() { auto p = t; auto q = p; p = out; q[1] = 9; }",
           "void g() { int *p, *q; p = q = t; p[1] = 9; }",
           "void g() { int* q; int* p = q = t; p[1] = 9; }",
           "void g() { std::tie(x, t[1]) = f(); }",
           "void all_gather(int* p) { p[1] = 9; } void g() { all_gather(t); }",
           "struct S { void assign(int* p) { p[1] = 9; } }; void g(S s) { s.assign(t); }",
           "int* get() { return t; } void g() { get()[1] = 9; }",
           "int& at(int i) { return t[i]; } void g() { at(1) = 9; }",
           "void g() { *std::max_element(t, t + 2) = 9; }",
           "void g() { const int* p = t; const_cast<int*>(p)[1] = 9; }",
           "int u[1]; int f(int* p) { return *p = 9; } void g() { u[0] = f(t); }",
           "int f(int* p) { return *p = 9; } void g() { x = u[f(t)]; }",
           "int f(int* p) { return *p = 9; } void g() { const int n = f(t); }",
           "void g() { cudaMemcpyFromSymbol(t, d, 8); }",
           "void g() { [](int* p) { p[1] = 9; }(t); }",
           "void g() { std::for_each(t, t + 2, [](int& x) { x = 9; }); }",
       }) {
    EXPECT_CONTAINS(cpp(code), unfollowed) << code;
  }
  EXPECT_EQ(cpp("void g() { for (int* p = t; p < t + 2; ++p) *p ^= 1; }"), "1 2 *");
  EXPECT_EQ(cpp("void g() { while (x) f(t); } void f(int* p) { p[x] = 9; }"), "1 2 *");
}

// The symbols for functions' results end with the C front end, before the tables are gathered. glibc is told to spoil
// freed memory, so that a late look at one shows without a sanitizer. It spares the first few blocks of each size.
TEST(CWrites, AreNotTakenFromResultsThatHaveBeenFreed) {
  std::string code;
  for (int i = 0; i < 20; ++i) code += fmt::format("int* get{}() {{ return t; }}\n", i);
  mallopt(M_PERTURB, 1);
  const std::string values = cpp(code);
  mallopt(M_PERTURB, 0);
  EXPECT_EQ(values, "1 2");
}

TEST(CWrites, MayBeMadeByCodeThatIsNotSeen) {
  for (const char* code : {
           "void g() { fix(t); }",
           "void fix(int*); void f(int* p) { fix(p + 1); } void g() { f(t); }",
           "void g() { engine.fill(&t[0]); }",
           "void g() { (*handler)(t); }",
           "void g() { Spline s(t, 2); }",
           "void g() { options.table = t; }",
           "struct S { int* p; } s = {t}; void g() { run(&s); }",
       }) {
    EXPECT_EQ(cpp(code), "1 2 ?") << code;
    EXPECT_EQ(values_in("a.cpp", std::string("const int t[2] = {1, 2};\n") + code), "1 2") << code;
  }
}

TEST(CWrites, AreRefusedInABranchThatAnotherBuildMayTake) {
  const char* undecided = "whether this changes 't' depends on a macro that the file does not set";
  EXPECT_CONTAINS(cpp("void g() {\n#ifdef FIX\nt[1] = 9;\n#endif\n}"), std::string("a.cpp:4:1: error: ") + undecided);
  EXPECT_CONTAINS(cpp("#if LEVEL < 2\n#else\nvoid g() { ++t[1]; }\n#endif"), undecided);
  EXPECT_EQ(cpp("#define FIX\nvoid g() {\n#ifdef FIX\nt[1] = 9;\n#endif\n}"), "1 9");
}

TEST(CWrites, AreSeenInContainersStructsAndRowsOfPointers) {
  for (const char* code : {
           "std::vector<int> t{1, 2}; void g() { t.at(1) = 9; }",
           "std::vector<int> t{1, 2}; void g() { t.pop_back(); }",
           "std::vector<int> t{1, 2}; void g() { t = {3, 4}; }",
           "std::array<int, 2> t{1, 2}; void g() { auto p = t.data(); p[1] = 9; }",
           "struct { int t[2]; int n; } all = {{1, 2}, 2}; void g() { int* p = all.t; p[1] = 9; }",
           "struct S { int t[2] = {1, 2}; int n; }; void g(S& s) { s.t[1] = 9; }",
           "extern int t[2]; void g() { int* p = t; *p = 9; } int t[2] = {1, 2};",
           "int a[] = {1}, *t[] = {a}; void f(int* p) { *p = 9; } void g() { f(a); }",
       }) {
    EXPECT_CONTAINS(values_in("a.cpp", code), "in a way that warptab does not follow") << code;
  }
  EXPECT_EQ(values_in("a.cpp", "std::pair<int, int> t[] = {{1, 2}}; void g() { for (auto& [x, y] : t) y = 9; }"),
            "1 2 *");
  EXPECT_EQ(values_in("a.cpp", "int t[1][2] = {{1, 2}}; void g() { for (auto row : t) row[0] = 9; }"), "1 2 *");
  EXPECT_EQ(values_in("a.cpp",
                      "std::vector<int> t{1, 2}; void f(std::vector<int> v) { v[0] = 9; }\n"
                      "void g() { auto u = t; u[0] = 9; f(t); use(t.size(), t.back()); }"),
            "1 2");
}

TEST(CWrites, AreNotSuspectedOfCodeThatOnlyReads) {
  for (const char* code : {
           "void f(int a, int* p) { a >>= 1; p[0] = a; } void g() { f(t[0], out + t[1]); }",
           "void g() { int* p = (int*)malloc(sizeof(t)); p[0] = 9; *(p + t[0]) = 1; }",
           "void g() { int* p = t; p = out; p[0] = 9; }",
           "void generate(const int* v, int* out) { *out = *v; } void g() { generate(t, x); }",
           "void g() { CHECK(cudaMemcpyToSymbol(d, t, sizeof t)); memcpy(y, &t[0], 8); fwrite(t, 4, 2, f); }",
           "void g() { printf(\"%p %d\", (void*)t, t[1]); use(t[0], *t, *(t + 1), ARRAY_SIZE(t), sizeof(t) / sizeof "
           "*t); }",
           "int sum(int n, const int v[]); void log(const char*, ...); void g() { sum(2, t); log(\"\", t); }",
           "int sum(const int*, int); int f(int* p) { return sum(p + 1, 1); } void g() { f(t); }",
           "void g() { const int* p = t; use(p); use(std::lower_bound(t, t + 2, x) - t); std::cout << t << t[0]; }",
           "void g() { std::vector<int> v(t, t + 2); v[0] = 9; use(v); v.insert(v.end(), t, t + 2); std::copy(t, t + "
           "2, y); }",
           "void g(unsigned x) { y = x >> t[0]; if (x >> t[1]) use(z >> t[0]); }",
           "void g() { auto f = [](const int* p) { return p[0]; }; f(t); for (int x : t) x = 0; for (auto& x : t) "
           "use(x); }",
           "struct S { int *in, *out, n; } s = {t, 0, 2}; void g(S* q) { q->n = 1; q->out[0] = q->in[0]; s.in = t; "
           "g(&s); }",
           "int* rows[2]; void g() { rows[0] = t; rows[1] = t + 1; x = rows[0][1]; }",
           "const int* get() { return t; } void g() { use(get()); }",
           "void g() { int* p; for (p = t; p < t + 2; ++p) x += *p; for (p = out; p < end; ++p) *p = 0; }",
           "template <class T> T f(T x) { return use(x); } void g() { f(t[0]); }",
           "struct C { const int* p; C(const int* q) : p(q) {} }; void g() { C c(t); }",
           "void g() {\n#ifdef DEBUG\ndump(t);\n#endif\n#if 0\nt[0] = 9;\n#endif\n#ifdef _WIN32\nt[0] = 9;\n#endif\n}",
           "#undef FIX\nvoid g() {\n#ifdef FIX\nt[0] = 9;\n#endif\n}\n#ifdef OTHER\nint t[2] = {3, 4};\n#endif",
       }) {
    EXPECT_EQ(cpp(code), "1 2") << code;
  }
}

TEST(FortranWrites, AreSeenThroughArgumentsAndOtherNames) {
  for (const char* code :
       {"namelist /n/ t", "call s(t)\nend\nsubroutine s(a)\ninteger a(*)\na(2) = 9",
        "j = f(1, t(2))\nend\nfunction f(i, k)\nk = 9", "use m, u => t\nu(2) = 9",
        "integer, pointer :: q(:)\nq => t\nq(2) = 9", "associate(a => t)\na(2) = 9\nend associate"}) {
    EXPECT_CONTAINS(fortran(code), unfollowed) << code;
  }
  EXPECT_EQ(fortran("call s(t, j)\nend\nsubroutine s(a, k)\ninteger a(2)\nk = a(2)\ncall show(a(2))"), "1 2");
  EXPECT_EQ(fortran("call s(t(1))\nend\nsubroutine s(k)\ninteger, value :: k\nk = k / 2"), "1 2");
}

TEST(FortranWrites, AreSeenInOutputListsComponentsAndPointers) {
  const std::string writer = "\nend\nfunction f(a)\ninteger a(2)\na(2) = 9";
  for (const std::string& code :
       std::vector<std::string>{"print *, f(t)" + writer, "write (*, *) 1, f(t)" + writer, "x(1)%y = f(t)" + writer,
                                "read (5, *) x(1), t(2)", "integer, pointer :: q(:)\nq(0:1) => t\nq(1) = 9",
                                "integer, pointer :: q(:) => t\nq(2) = 9"}) {
    EXPECT_CONTAINS(fortran(code), unfollowed) << code;
  }
  EXPECT_EQ(fortran("x%p => t"), "1 2 ?");
  EXPECT_EQ(fortran("read (5, *) (x(t(i)), i = 1, 2); y = t(1)\nprint *, t(1), sum(t)\nx%t = t"), "1 2");
  const std::string type = "type s\ninteger :: t(2) = [1, 2]\nend type\ntype(s) :: x\n";
  EXPECT_CONTAINS(values_in("a.f90", type + "x%t(2) = 9\nend\n"), unfollowed);
  EXPECT_EQ(values_in("a.f90", type + "x%n = x%t(2)\nend\n"), "1 2");
  for (const char* code : {"call f(x%t)", "call f(a=x%t)", "z = f(x%t)", "read (5, *) x%t"}) {
    EXPECT_CONTAINS(values_in("a.f90", type + code + writer + "\nend\n"), unfollowed) << code;
  }
  const std::string copies = "module m\n" + type +
                             "end\nprogram p\ninteger :: t(2) = [3, 4]\ncall cp(x%t, t)\nend\n"
                             "subroutine cp(a, b)\ninteger a(2), b(2)\nb = a\nend\n";
  EXPECT_CONTAINS(values_in("a.f90", copies, "p::t"), unfollowed);
  EXPECT_EQ(values_in("a.f90", copies, "m::t"), "1 2");
  EXPECT_EQ(values_in("a.f90", type + "call f(x%t)\nend\n"), "1 2 ?");
  EXPECT_EQ(values_in("a.f90", type + "call f(x%t(2), x%n)\nprint *, sum(x%t)\nend\n"), "1 2");
}

TEST(FortranWrites, MayBeMadeByProceduresThatAreNotSeen) {
  const auto described = [](const std::string& attribute) {
    return "interface\nsubroutine s(a)\ninteger" + attribute + " :: a(2)\nend subroutine\nend interface\ncall s(t)";
  };
  for (const char* code : {"call s(.true., t)", "call s(t(1))", "j = f(t)", "if (.not. f(t)) stop", "call x%s(t(:))",
                           "call r(t)\nend\nsubroutine r(a)\ninteger a(*)\ncall s(a)"}) {
    EXPECT_EQ(fortran(code), "1 2 ?") << code;
  }
  EXPECT_EQ(fortran(described("")), "1 2 ?");
  EXPECT_EQ(fortran(described(", intent(in)")), "1 2");
  EXPECT_EQ(fortran("j = sum(t) + f(t(i)) + size(t) + ieor(j, t(1))\ncall s(t(i), t + 1)\nwrite (*, *) t"), "1 2");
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
  for (const char* code :
       {"def g():\n  f(0, t)\ndef f(n, a):\n  a[1] = 9", "def f(a):\n  a.sort()\nf(a=t)", "def f(a):\n  a *= 2\nf(t)",
        "u = t.reshape(1, 2)\nu[0, 1] = 9", "np.add(t, 1, out=t)", "list.reverse(t)", "list.append(t, 3)",
        "np.ndarray.fill(t, 9)", "import operator\noperator.setitem(t, 1, 9)"}) {
    EXPECT_CONTAINS(python(code), unfollowed) << code;
  }
  EXPECT_CONTAINS(values_in("a.py", "def fix():\n  t[1] = 9\nt = [1, 2]\nfix()"), unfollowed);
  EXPECT_EQ(python("def f(a):\n  a = a.copy()\n  a[0] = 9\n  a *= 2\nf(t)"), "1 2");
  EXPECT_EQ(python("def degree(p):\n  p >>= 1\nfor p in t:\n  degree(p)"), "1 2");
  EXPECT_EQ(values_in("a.py", "t = [1, 2]\nu = t[:]\nu[0] = 9"), "1 2");
  EXPECT_EQ(python("u = t = [3, 4]"), "3 4");
  const std::string owner =
      "class C:\n  def __init__(self):\n    self.list = [1, 2]\n  def f(self):\n    self.list.insert(0, t)";
  EXPECT_CONTAINS(values_in("a.py", owner, "list"), "in a way that warptab does not follow");
  EXPECT_EQ(python("x.list.remove(t[0])"), "1 2");
}

TEST(PythonWrites, AreSeenThroughContainersAndCopiesOfNames) {
  for (const char* code :
       {"d = {'a': t}\nd['a'][1] = 9", "l = [t]\nu = l[0]\nu[1] = 9", "u = t if x else v\nu[1] = 9",
        "l = []\nl.append(t)\nl[0].sort()", "u = np.asarray(t)\nu[1] = 9", "t.shape = (2, 1)", "t.flat[1] = 9",
        "f = lambda a: a.sort()\nf(t)", "def f(a=t):\n  a[1] = 9", "def f(a):\n  a[1] = 9\nif x and f(t): pass",
        "class C:\n  def __init__(self, a):\n    a[1] = 9\nC(t)", "np.put(t, 1, 9)", "def g(): return t\ng()[1] = 9",
        "def g():\n  return t\nu = g()\nu[1] = 9"}) {
    EXPECT_CONTAINS(python(code), unfollowed) << code;
  }
  EXPECT_EQ(python("for a in (u, t):\n  a[1] = 9"), "1 2 *");
  EXPECT_CONTAINS(values_in("a.py", "u = [1, 2]\nt = u\nu[1] = 9"), unfollowed);
  EXPECT_CONTAINS(values_in("a.py", "u = [1, 2]\nt = [u, u]\nu[1] = 9"), unfollowed);
  EXPECT_EQ(values_in("a.py", "t = []\nu = [1]\nt.append(u)\nu = [2]\nu[0] = 3\nt.append(u)"), "1 | 3");
  EXPECT_EQ(python("d = {'a': t}\nd['b'] = 9\nl = [t]\nl.append(0)\nx = t[0] if y else 0\nx += 1"), "1 2");
}

TEST(PythonWrites, IncludeEveryWayToBindTheNameAnew) {
  EXPECT_EQ(python("for t in rows: pass"), "1 2 *");
  EXPECT_EQ(python("def f():\n  global t\n  for i, t in enumerate(rows): pass"), "1 2 *");
  EXPECT_EQ(python("for t in rows: pass\nt = [3, 4]"), "3 4");
  for (const char* code : {"with load() as t: pass", "try: f()\nexcept E as t: pass", "from fixes import a, t",
                           "import fixes as t", "def t(): pass", "class t: pass", "a, *t = f()", "*t, a = f()",
                           "if (t := f()): pass", "print(t := f())", "x = (t := f())"}) {
    EXPECT_CONTAINS(python(code), unfollowed) << code;
  }
  EXPECT_CONTAINS(values_in("a.py", "def f():\n  t = [1, 2]\n  def g():\n    nonlocal t\n    t = [3, 4]"),
                  "a function replaces 't'");
  EXPECT_CONTAINS(values_in("a.py", "n = 1\nfrom settings import n\nt = [n, 2]"), "error");
  EXPECT_EQ(python("def f():\n  for t in rows: pass\ndef g():\n  a, t = h()\nclass C:\n  def t(self): pass\n"
                   "import a.t\nfrom a import t as u\nx = [t for t in rows]"),
            "1 2");
}

TEST(PythonWrites, AreSeenThroughUnpackedNames) {
  EXPECT_CONTAINS(python("u, v = w, t\nv[1] = 9"), unfollowed);
  EXPECT_CONTAINS(python("def f(a):\n  a[1] = 9\nu, v = 0, f(t)"), unfollowed);
  EXPECT_CONTAINS(values_in("a.py", "t = [[1], [2]]\nu, v = t\nv[0] = 9"), unfollowed);
  EXPECT_EQ(python("u, v = t, t.copy()\nv[1] = 9\nfrom other import f\na, b = t\nf(a)"), "1 2");
}

TEST(PythonWrites, MayBeMadeByTheProgramsOtherModules) {
  for (const char* code :
       {"from fixes import a, b as fix\nfix(t)", "import os, fixes\nfixes.fix(t[:])", "from .fixes import *\nfix(t)"}) {
    EXPECT_EQ(python(code), "1 2 ?") << code;
  }
  EXPECT_EQ(python("from scipy.interpolate import interp1d\nfrom other import *\nimport matplotlib.pyplot as plt\n"
                   "plt.plot(np.interp(x, t, t), len(t))\ninterp1d(t, t)\nuse(t[i])\nfor p in t: use(p)"),
            "1 2");
}

TEST(Writes, AreSeenInCodeThatAStringHolds) {
  EXPECT_CONTAINS(python("exec('t[1] = 9')"), std::string("a.py:2:6: error: ") + unfollowed);
  for (const char* code : {"exec(f't[{k}] = 9')", "exec('x = 1\\nt.sort()')", "exec('x = 1; t[1] = 9', {'t': t})"}) {
    EXPECT_CONTAINS(python(code), unfollowed) << code;
  }
  EXPECT_CONTAINS(values_in("a.py", "def f():\n  exec('t[1] = 9')\nt = [1, 2]"), unfollowed);
  EXPECT_EQ(python("exec('tt = 9; print(t)')\nexec(open('t.py').read())\nexec('')\nx = eval('t[0]')\nm.exec('t')"),
            "1 2");

  const auto matlab = [](const std::string& code) { return values_in("a.m", "t = [1 2];\n" + code); };
  for (const char* code : {"eval('t(2) = 9;');", "eval(['t(' k ') = 9']);", "eval(sprintf('u = 1;\\nt(%d) = 9', k))",
                           "s = evalc('t(2) = 9');"}) {
    EXPECT_CONTAINS(matlab(code), unfollowed) << code;
  }
  for (const char* code : {"eval('disp(t)')", "eval(sprintf('y%d = t(%d);', k, k))", "eval('fprintf(''%d\\t'', 3)')",
                           "eval('s.t = 3;')", "obj.eval('t')"}) {
    EXPECT_EQ(matlab(code), "1 2") << code;
  }
}

TEST(Writes, AreLocatedOnALongLineOfCodeThatIsPassedOver) {
  const std::string before = "/* \u00b5 */" + std::string(1 << 22, ' ') + repeated("(x);", 2000) + "void g() { ";
  // The first character of the comment takes two bytes.
  EXPECT_CONTAINS(cpp(before + "t[x] = 9; }"), fmt::format("a.cpp:2:{}: error", before.size() + 2));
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
