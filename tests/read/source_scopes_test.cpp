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
                   "struct D : Base, Tag<A> { static constexpr int t[] = {k, 9}; };"),
            "5 9");
}

TEST(SourceScopes, OneSpecialisationDoesNotLendItsConstantsToAnother) {
  const std::string classes =
      "template <int N> struct A { static const int k = 4; static const int t[2]; };\n"
      "template <> struct A<2> { static const int k = 5; };\n";
  EXPECT_CONTAINS(in_cpp(classes + "template <> const int A<1>::t[2] = {k, 9};"), several);
  EXPECT_CONTAINS(in_cpp(classes + "struct D : A<1> { static constexpr int t[] = {k, 9}; };"), several);
  EXPECT_CONTAINS(
      in_cpp("const int k = 3;\n" + classes + "template <> struct A<3> { static constexpr int t[] = {k, 9}; };"),
      several);
  EXPECT_CONTAINS(in_cpp("template <int N> struct A { static const int k, t[2]; };\n"
                         "template <> const int A<1>::k = 4; template <> const int A<2>::k = 5;\n"
                         "template <> const int A<1>::t[2] = {k, 9};"),
                  several);
  EXPECT_EQ(in_cpp(classes + "template <> struct A<3> { static const int k = 6; static constexpr int t[] = {k, 9}; };"),
            "6 9");
  EXPECT_EQ(in_cpp("template <int N> struct A { static const int k = 4; static const int t[2]; };\n"
                   "template <> const int A<1>::t[2] = {k, 9};"),
            "4 9");
}

TEST(SourceScopes, AWriteInAnySpecialisationCounts) {
  EXPECT_EQ(in_cpp("template <int N> struct A;\n"
                   "template <> struct A<1> { static int t[2]; static void f(int x) { t[0] = x; } };\n"
                   "template <> struct A<2> { static int t[2]; };\nint A<1>::t[2] = {1, 2};"),
            "1 2 ?");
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
