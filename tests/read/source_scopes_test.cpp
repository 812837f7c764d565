// Which declaration a name means. Each value is what g++ or gfortran gives.
#include "source_support.hpp"

namespace warptab::testing {
namespace {

constexpr const char* several = "cannot tell which declaration of 'k' this means";

std::string in_cpp(const std::string& code) {
  return values_in("a.cpp", "namespace a { const int k = 1; }\nnamespace b { const int k = 2; }\n" + code);
}

std::string in_fortran(const std::string& host, const std::string& uses) {
  return values_in("a.f90",
                   "module A\ninteger, parameter :: k = 1, j = 5\nend\nmodule B\ninteger, parameter :: k = 2\nend\n"
                   "module c\nuse b\nend\nprogram p\n" +
                       host + "\ncontains\nsubroutine s\n" + uses +
                       "\ninteger, parameter :: t(2) = [k, 9]\nend\nend\n");
}

TEST(SourceScopes, AnImportChoosesAmongNamespaces) {
  EXPECT_EQ(in_cpp("using b::k; const int t[] = {k, 9};"), "2 9");
  EXPECT_EQ(in_cpp("using namespace a; const int t[] = {k, 9};"), "1 9");
  EXPECT_EQ(in_cpp("namespace c { using namespace a; } using namespace c; const int t[] = {k, 9};"), "1 9");
  EXPECT_EQ(in_cpp("struct B { static const int k = 4; };\nstruct D : B { static constexpr int t[] = {k, 9}; };"),
            "4 9");
}

TEST(SourceScopes, AUsingDeclarationHidesAnOuterNameUntilItsBlockEnds) {
  EXPECT_EQ(in_cpp("const int k = 3; void f() { using b::k; const int t[] = {k, 9}; }"), "2 9");
  EXPECT_EQ(in_cpp("const int k = 3; namespace c { using a::k; const int t[] = {k, 9}; }"), "1 9");
  EXPECT_EQ(in_cpp("const int k = 3; void f() { { using b::k; } const int t[] = {k, 9}; }"), "3 9");
}

TEST(SourceScopes, AMemberDefinedOutsideItsClassSeesThatClass) {
  EXPECT_EQ(in_cpp("const int k = 3; struct A { static const int k = 4, t[2]; };\nconst int A::t[] = {k, 9};"), "4 9");
}

TEST(SourceScopes, AMethodSeesItsOwnClassFirst) {
  EXPECT_EQ(in_cpp("struct A { static const int k = 4; void f(); };\nvoid A::f() {}\n"
                   "struct B : A { static const int k = 5; void f(); };\nvoid B::f() { const int t[] = {k, 9}; }"),
            "5 9");
  EXPECT_EQ(in_cpp("const int k = 3; namespace b { struct A { static const int t[k]; }; }\n"
                   "using b::A; const int A::t[k] = {k};"),
            "2 0");
}

TEST(SourceScopes, AliasesAreFollowedAndTemplateArgumentsAreNot) {
  EXPECT_EQ(in_cpp("namespace x = b; using namespace x; const int t[] = {k, x::k};"), "2 2");
  EXPECT_EQ(in_cpp("struct A { static const int k = 4; }; struct B { static const int k = 5; }; using Base = B;\n"
                   "template <class T> struct Tag {}; struct D : Base, Tag<A> { static constexpr int t[] = {k, 9}; };"),
            "5 9");
}

TEST(SourceScopes, EachSpecialisationHasItsOwnConstants) {
  const std::string classes =
      "const int k = 3;\n"
      "template <class T> struct A { static const int k = 4; static const int t[2]; };\n"
      "template <> struct A<long double> { static const int k = 5; static const int t[2]; };\n"
      "template <> struct A<float> { static const int k = 6; };\n";
  EXPECT_EQ(in_cpp(classes + "const int A<long double>::t[2] = {k, 9};"), "5 9");
  EXPECT_EQ(in_cpp(classes + "const int t[] = {A<long double>::k, A<float>::k};"), "5 6");
  EXPECT_EQ(in_cpp(classes + "struct D : A<long double> { static constexpr int t[] = {D::k, 9}; };"), "5 9");
  EXPECT_EQ(in_cpp(classes + "template <> struct A<int> { static constexpr int t[] = {k, 9}; };"), "3 9");
  EXPECT_EQ(in_cpp("template <int N> struct A { static const int k, t[2]; };\n"
                   "template <> const int A<1>::k = 4; template <> const int A<2>::k = 5;\n"
                   "template <> const int A<1>::t[2] = {k, 9};"),
            "4 9");
  EXPECT_EQ(in_cpp(classes + "template <> struct A<int> { enum { k = 7 }; static constexpr int t[] = {A::k, 9}; };"),
            "7 9");
  // Arguments are compared as they are spelled.
  EXPECT_CONTAINS(in_cpp(classes + "using real = float; const int t[] = {A<real>::k, 9};"), "note: A<float>::k is at");
  EXPECT_CONTAINS(in_cpp(classes + "template <> const int A<int>::t[2] = {k, 9};"), several);
}

TEST(SourceScopes, TemplateArgumentsChooseAnArrayAndMayBeLeftOut) {
  const std::string one =
      "template <class T> struct A;\ntemplate <> struct A<float> { static constexpr int t[] = {1, 2}; };\n";
  const std::string two = one + "template <> struct A<double> { static constexpr int t[] = {3, 4}; };";
  EXPECT_EQ(values_in("a.cpp", one, "A::t"), "1 2");
  EXPECT_EQ(values_in("a.cpp", two, "A<double>::t"), "3 4");
  EXPECT_CONTAINS(values_in("a.cpp", two, "A::t"), "names 2 arrays");
}

TEST(SourceScopes, AWriteCountsForTheArrayThatItNames) {
  const auto with_method = [](const std::string& body) {
    return in_cpp("template <class T> struct A { static int t[2]; void f(int x) { " + body +
                  " } };\ntemplate <class T> int A<T>::t[2] = {1, 2};");
  };
  EXPECT_EQ(with_method("x = t[0];"), "1 2");
  EXPECT_EQ(with_method("t[0] = x;"), "1 2 ?");

  const std::string twins =
      "namespace a { namespace detail { int t[2] = {1, 2}; } }\n"
      "namespace b { namespace detail { int t[2] = {3, 4}; } void f(int x) { for (int& v : a::detail::t) v *= x; } }";
  EXPECT_EQ(values_in("a.cpp", twins, "a::detail::t"), "1 2 *");
  EXPECT_EQ(values_in("a.cpp", twins, "b::detail::t"), "3 4");
  EXPECT_EQ(values_in("a.f90",
                      "module a\nreal :: t(2) = [1, 2]\nend\nsubroutine s(t)\nuse a, only: saved => t\nreal t(2)\n"
                      "saved = t\nend\n",
                      "a::t"),
            "1 2 ?");
}

TEST(SourceScopes, AQualifierIsLookedUpLikeAnyOtherName) {
  const std::string classes =
      "struct C { static const int k = 4; };\nnamespace v { struct C { static const int k = 5; }; }\n";
  EXPECT_EQ(in_cpp(classes + "namespace n { using C = v::C; const int t[] = {C::k, ::C::k}; }"), "5 4");
  EXPECT_EQ(in_cpp(classes + "namespace n { typedef v::C C; const int t[] = {C::k, 9}; }"), "5 9");
  EXPECT_EQ(in_cpp(classes + "namespace n { using v::C; const int t[] = {C::k, 9}; }"), "5 9");
  EXPECT_EQ(in_cpp("namespace l { inline namespace v { namespace a { const int k = 6; } } }\n"
                   "namespace m = l; const int t[] = {m::a::k, 9};"),
            "6 9");
  EXPECT_EQ(in_cpp("enum Kind { first, second }; const int t[] = {Kind::second, 9};"), "1 9");
  EXPECT_CONTAINS(in_cpp(classes + "template <class C> struct T { static constexpr int t[] = {C::k, 9}; };"),
                  "cannot tell which declaration of 'C::k' this means");
}

TEST(SourceScopes, ABaseThatIsNotSettledMayBeAnyClass) {
  const std::string classes = "struct F { static const int n = 4; }; struct G { static const int n = 5; };\n";
  const std::string body = "{ static constexpr int t[] = {n, 9}; };";
  for (const char* heading : {"struct D :\n#ifdef FAST\nF\n#else\nG\n#endif\n",
                              "#ifdef FAST\ntypedef F B;\n#else\ntypedef G B;\n#endif\nstruct D : B",
                              "const int n = 3; template <class B> struct W : B {}; struct D : W<F>",
                              "const int n = 3; struct D : std::conditional_t<true, F, G>"}) {
    EXPECT_CONTAINS(in_cpp(classes + heading + body), "cannot tell which declaration of 'n'");
  }
}

TEST(SourceScopes, AMemberBelowAMethodMayHideTheConstantThatItsTableTook) {
  const std::string method = "struct A { void f() { static const int t[] = {k, 9}; }\n";
  EXPECT_CONTAINS(in_cpp("const int k = 3;\n" + method + "static const int k = 4; };"), "this member hides the 'k' at");
  EXPECT_EQ(in_cpp("const int k = 3, m = 3;\n" + method + "static const int m = 4; };"), "3 9");
}

TEST(SourceScopes, DefinesGivesTheConstantsOfAModuleInAnotherFile) {
  for (const char* use : {"use kinds", "use kinds, only: wp, scale", "use kinds, only: wp => dp, scale"}) {
    const std::string text = std::string(use) + "\nreal(wp), parameter :: t(2) = [0.1_wp, 2.0_WP] * scale\nend\n";
    const auto with = [&](std::vector<std::string> defines) {
      return values_in("a.f90", text, "t", {.defines = defines});
    };
    EXPECT_CONTAINS(with({}), "as in defines = [\"wp=8\"]");
    EXPECT_EQ(with({"wp=8", "scale=0.5"}), "0.05 1");
    EXPECT_EQ(with({"wp=4", "scale=1.0"}), "0.10000000149011612 2");
  }
}

TEST(SourceScopes, AModuleKeepsItsPrivateNames) {
  const auto with = [](const std::string& declarations) {
    return values_in("a.f90", "module a\n" + declarations +
                                  "\nend\nmodule b\ninteger, parameter :: k = 2\nend\n"
                                  "program p\nuse a\nuse b\ninteger, parameter :: t(2) = [k, j]\nend\n");
  };
  EXPECT_EQ(with("integer, parameter, private :: m(2) = [1, 2], k = 1\ninteger, parameter :: j = 5"), "2 5");
  EXPECT_EQ(with("private\npublic :: j\ninteger, parameter :: k = 1, j = 5"), "2 5");
  EXPECT_EQ(with("integer, parameter :: k = 1, j = 5\nprivate k"), "2 5");
  EXPECT_EQ(values_in("a.f90",
                      "module a\ninteger, parameter, private :: k = 1\nend\n"
                      "submodule (a) s\ninteger, parameter :: t(2) = [k, 9]\nend submodule\n"),
            "1 9");
}

TEST(SourceScopes, AMacroOfAMissingHeaderDoesNotHideTheBlockAfterIt) {
  EXPECT_EQ(in_cpp("LIB_END\nLIB_BEGIN\nnamespace n { const int t[] = {1, 2}; }"), "1 2");
  EXPECT_EQ(in_cpp("namespace n LIB_VISIBLE(default) { const int t[] = {1, 2}; }"), "1 2");
  EXPECT_EQ(in_cpp("void f(int x) { LIB_USING if (x) { static const int t[] = {1, 2}; } }"), "1 2");
}

TEST(SourceScopes, AMacroOfAMissingHeaderDoesNotHideAWrite) {
  EXPECT_EQ(in_cpp("int t[2] = {1, 2};\nvoid f(int x) { TRACE\nt[0] = x; }"), "1 2 ?");
  EXPECT_EQ(values_in("a.cpp", "int t[2] = {1, 2};\nvoid f() { word t[2] = {3, 4}; t[0] = g(); }", "::t"), "1 2");
}

TEST(SourceScopes, AComparisonIsNoListOfTemplateArguments) {
  EXPECT_EQ(in_cpp("const int m = 1, n = 2; const int t[] = {m < n, n > ::m};"), "1 1");
}

TEST(SourceScopes, AWholeNumberOfAnUnknownTypeIsNotDivided) {
  const std::string constant = "template <class T> struct A { static constexpr T k = 2; };\n";
  EXPECT_EQ(in_cpp(constant + "const double t[A<int>::k] = {A<double>::k / 4.0, A<double>::k / 2};"), "0.5 1");
  EXPECT_CONTAINS(in_cpp(constant + "const double t[] = {A<double>::k / 4, 9};"), "the type of 'k' is not known");
  EXPECT_CONTAINS(in_cpp("const real n = 2; const double t[] = {1 / (n + 1), 9};"), "the type of 'n' is not known");
}

TEST(SourceScopes, ATemplateParameterMayBeATablesType) {
  const std::string function = "template <class T> void f() { T const t[] = {0.5, 2}; }";
  EXPECT_CONTAINS(in_cpp(function), "defines = [\"T=float\"]");
  EXPECT_EQ(values_in("a.cpp", function, "t", {.defines = std::vector<std::string>{"T=float"}}), "0.5 2");
}

TEST(SourceScopes, AFunctionsImportsEndWithIt) {
  EXPECT_EQ(in_cpp("void f() { using namespace a; }\nvoid f(int) { using namespace b; const int t[] = {k, 9}; }"),
            "2 9");
}

TEST(SourceScopes, AnImportThatAMacroChoosesStops) {
  const std::string table = "\n#endif\nconst int t[] = {k, 9};";
  EXPECT_CONTAINS(in_cpp("#ifdef FAST\nusing a::k;\n#else\nusing b::k;" + table), "FAST");
  EXPECT_CONTAINS(in_cpp("#ifdef FAST\nusing namespace a;\n#else\nusing namespace b;" + table), several);
}

TEST(SourceScopes, ANameFromAnotherFileIsNotTakenForOneOfThis) {
  EXPECT_CONTAINS(values_in("a.cpp", "struct Q { static const int k = 3; };\nconst int t[] = {k, 9};"), several);
  EXPECT_CONTAINS(in_fortran("integer, parameter :: k = 3", "use other, only: k"), "'k' is not a constant here");
}

TEST(SourceScopes, AnImportThatMayHideANameStops) {
  for (const char* code :
       {"struct B { static const int k = 4; }; struct D : B { static constexpr int t[] = {k, 9}; };",
        "namespace c { inline namespace v { const int k = 4; } const int t[] = {k, 9}; }",
        "namespace c { namespace d { const int k = 4; } using namespace d; const int t[] = {k, 9}; }"}) {
    EXPECT_CONTAINS(in_cpp(std::string("const int k = 3;\n") + code), several);
  }
  EXPECT_CONTAINS(in_fortran("integer, parameter :: k = 3", "use a"), several);
  EXPECT_CONTAINS(in_fortran("integer, parameter :: k = 3", "use c"), several);
  EXPECT_CONTAINS(values_in("a.f90", "real, parameter :: t(2) = [k, 2 * k]"), "a.f90:1:28: error: 'k' is not defined");
}

TEST(SourceScopes, AnUnrelatedImportChangesNothing) {
  EXPECT_EQ(in_cpp("const int k = 3; struct B {}; struct D : B { static constexpr int t[] = {k, 9}; };"), "3 9");
  EXPECT_EQ(in_fortran("integer, parameter :: k = 3", "use a, only: j"), "3 9");
  EXPECT_EQ(in_fortran("integer, parameter :: k = 3", "use iso_c_binding"), "3 9");
  EXPECT_EQ(in_fortran("integer, parameter :: k = 3", "use a, only: a_procedure"), "3 9");
  EXPECT_EQ(in_fortran("integer, parameter :: k = 1", "use a"), "1 9");
}

TEST(SourceScopes, AUseStatementChoosesAmongModules) {
  EXPECT_EQ(in_fortran("", "use a"), "1 9");
  EXPECT_EQ(in_fortran("use c", ""), "2 9");
  EXPECT_EQ(in_fortran("integer, parameter :: k = 3", "use b, only: k"), "2 9");
  EXPECT_EQ(in_fortran("", "use b, only: k\nuse a, only: m => k"), "2 9");
  EXPECT_EQ(in_fortran("", "use b, only: m => k\nuse a, only: k => j"), "5 9");
  EXPECT_EQ(in_fortran("use a", "use c, only: k"), "2 9");
}

TEST(SourceScopes, AChangeCountsForTheModuleThatIsUsed) {
  const std::string text =
      "module a\ninteger :: t(2) = [1, 2]\nend\nmodule b\ninteger :: t(2) = [3, 4]\nend\n"
      "program p\nuse a\ncall scale(t)\nend\n";
  EXPECT_EQ(values_in("a.f90", text, "a::t"), "1 2 ?");
  EXPECT_EQ(values_in("a.f90", text, "b::t"), "3 4");
}

}  // namespace
}  // namespace warptab::testing
