// Fortran, MATLAB and Python. The expected values follow each language's reference.
#include "source_support.hpp"

namespace warptab::testing {
namespace {

std::string f77(const std::string& text) { return values_in("a.f", text); }
std::string f90(const std::string& text) { return values_in("a.f90", text + "\nend\n"); }
std::string matlab(const std::string& text) { return values_in("a.m", text); }
std::string python(const std::string& text) { return values_in("a.py", text); }

std::string card(std::string code, const std::string& number) {
  code.resize(72, ' ');
  return code + number + "\n";
}

TEST(FortranSource, FixedFormIgnoresCommentsCardNumbersAndBlanks) {
  EXPECT_EQ(f77(card("      INTEGER T(4)", "00000010") + card("      DATA T/1 000,2", "00000020") +
                "C     9, 9\n\n     !3, ! 9\n\t1 4,5/\n      END\n"),
            "1000 23 4 5");
  EXPECT_EQ(f77("      INTEGER T(3)\n" + card("      DATA T/1,", "22,3/") + "      END\n"), "1 22 3");
}

TEST(FortranSource, ANumberThatColumn72CutsStopsUnlessTheCardsAreNumbered) {
  const std::string start = "      REAL T(3)\n      DATA T /1.0," + std::string(51, ' ') + "2.5";
  const std::string end = "\n     &  , 3.0/\n";
  for (const char* rest : {"E-03", "25", " * 2"}) EXPECT_CONTAINS(f77(start + rest + end), "this lies past column 72");
  EXPECT_EQ(f77(start + "00000020" + end + card("      END", "00000040")), "1 2.5 3");
  EXPECT_EQ(f77(start + "TAB00020" + end), "1 2.5 3");
  EXPECT_EQ(f77(start + end + "      X = " + std::string(59, ' ') + "2.5E-03\n      END\n"), "1 2.5 3");
}

TEST(FortranSource, FreeFormJoinsLinesAndTokens) {
  EXPECT_EQ(f90("integer :: t(3) = (/ 1& ! it's split\n! 9\n  &2, 3, &\n 4 /); character :: s = '!&'"), "12 3 4");
}

TEST(FortranSource, DataFillsColumnsFirstWithRepeatsAndImpliedLoops) {
  EXPECT_EQ(f90("integer t(2,3)\nparameter (n = 2)\ndata t /1, 2, n*3, -4, z'f'/"), "1 3 -4 | 2 3 15");
  EXPECT_EQ(f90("dimension t(0:1,2:3)\ninteger*8 t\ndata ((t(i,j), j=2,3), i=1,0,-1) /1,2,3,4/, x /1.5/"), "3 4 | 1 2");
  EXPECT_EQ(f90("integer t(3) /1, 2*2/"), "1 2 2");
  EXPECT_CONTAINS(f90("integer t(2)\ndata t /1, 2, 3/"), "a.f90:2:15: error: too many values");
  EXPECT_CONTAINS(f90("integer t(3)\ndata t /1, 2/"), "2 values for 3 entries");
}

TEST(FortranSource, ReadsConstructorsAndReshape) {
  EXPECT_EQ(f90("integer, parameter :: t(2,3) = reshape([(2**k, k=0,5)], [2,3])"), "1 4 16 | 2 8 32");
  EXPECT_EQ(f90("integer, dimension(2,3) :: t = reshape([1,2,3,4,5,6], shape(t), order=[2,1])"), "1 2 3 | 4 5 6");
  EXPECT_EQ(f90("integer(int64), parameter :: t(*) = [integer(8) :: ishft(1_8, 40), int(z'ff', 8), 7/2]"),
            "1099511627776 255 3");
}

TEST(FortranSource, RealsHaveTheKindOfTheirLiteral) {
  EXPECT_EQ(f90("integer, parameter :: dp = kind(1d0)\nreal(dp) :: t(3)\ndata t /0.1, 0.1d0, 0.1_dp/"),
            "0.10000000149011612 0.1 0.1");
  EXPECT_EQ(f77("      IMPLICIT DOUBLE PRECISION (A-H,O-Z)\n      DIMENSION T(3)\n      DATA T/1.D-1,1.5E 02,2. D0/\n"),
            "0.1 150 2");
  EXPECT_CONTAINS(f90("real t(1)\ndata t /z'3f800000'/"), "a real that is given by its bits");
  EXPECT_CONTAINS(f90("real :: t(2) = [1.0, real(z'3f800000')]"), "cannot evaluate this call of 'real'");
  EXPECT_CONTAINS(f90("use kinds\nreal(wp) :: t(2) = [1.0, 2.0]"), "'wp' is not defined");
  EXPECT_CONTAINS(f90("integer(4) :: t(2) = [1_8, 4294967296_8]"), "too wide");
}

TEST(FortranSource, TakesARenamedKind) {
  EXPECT_EQ(f90("use iso_fortran_env, only: wp => real64\nreal(wp) :: t(1) = [0.1_wp]"), "0.1");
}

TEST(FortranSource, FollowsAssignmentsToSections) {
  EXPECT_EQ(f90("integer, allocatable :: t(:,:)\nallocate(t(2,0:2))\nt = 0\nt(:,0) = 1\nt(2,2:1:-1) = [5, 3]"),
            "1 0 0 | 1 3 5");
  EXPECT_CONTAINS(f90("integer t(3)\nt(1:3) = [1, 2]"), "assigns 2 numbers to 3 entries");
}

TEST(FortranSource, FollowsCommonBlocksModulesAndIncludes) {
  EXPECT_EQ(f90("block data\ncommon /c/ t(2)\ninteger t\ndata t /1, 2/"), "1 2");
  const Scratch scratch;
  scratch.write("Sizes.inc", "integer, parameter :: n = 2\n");
  EXPECT_EQ(values_in(scratch / "a.f90",
                      "module m\ninclude 'Sizes.inc'\nend module\n"
                      "pure integer(4) function f()\nuse m\ninteger :: T(n) = 7\nend function\n"),
            "7 7");
}

TEST(FortranSource, KeepsLowerBounds) {
  Inputs inputs;
  const auto arrays = read::read_source(inputs.literal("a.f90", "real :: t(-2:-1, 1) = 7\nend\n"), inputs, {});
  EXPECT_EQ(arrays.at(0).lower_bounds, (std::vector<std::int64_t>{-2, 1}));
}

TEST(MatlabSource, BlanksSeparateElementsAndLinesSeparateRows) {
  EXPECT_EQ(matlab("t = [1 -2, 3 - 1 2^3 (4) ... 9\n 5 % 9\n%{\n9\n%}\n 0x1F +1 1e1 2.*3 -2^2 7/2];"),
            "1 -2 2 8 4 5 | 31 1 10 6 -4 3.5");
  EXPECT_CONTAINS(matlab("t = [1 2\n 3];"), "a.m:2:2: error: this row has 1 entries");
}

TEST(MatlabSource, ReshapesAndJoinsColumnsFirst) {
  EXPECT_EQ(matlab("a = reshape(1:6, 2, []); s = 'it''s [';\nt = [a' [7; 8; 9]];"), "1 2 7 | 3 4 8 | 5 6 9");
  EXPECT_EQ(matlab("t = {[1], [1 3]};"), "1 | 1 3");
  EXPECT_CONTAINS(matlab("t = uint8([1 256]);"), "a.m:1:14: error: 256 is too wide");
  EXPECT_CONTAINS(matlab("t = [1 2; 3 4] * [1 2; 3 4];"), "matrix algebra");
}

TEST(MatlabSource, AssignmentsGrowTheArray) {
  EXPECT_EQ(matlab("t(1:2,1) = 1; t(2,2:3) = [3 5]'; t(end+1,:) = [7 8 9];"), "1 0 0 | 1 3 5 | 7 8 9");
}

// The values are those that Octave 7.3 prints.
TEST(MatlabSource, RangesHaveOctavesRoundings) {
  EXPECT_EQ(matlab("t = 0:0.1:0.3;"), "0 0.1 0.2 0.3");
  EXPECT_EQ(matlab("t = (1:-0.3:0)';"), "1 0.7 0.4 0.10000000000000009");
  EXPECT_EQ(matlab("t = linspace(0.1, 0.7, 5);"), "0.1 0.25 0.39999999999999997 0.5499999999999999 0.7");
}

TEST(AppendedRows, AreNotCopiedForEachRow) {
  // A copy for each row would pass the limit on entries.
  const std::string rows = repeated("1 2 3 4 5 6 7 8 | ", 8000) + "9 9 9 9 9 9 9 9";
  EXPECT_TRUE(python("t = []\n" + repeated("t.append([1, 2, 3, 4, 5, 6, 7, 8])\n", 8000) + "t += [[9] * 8]") == rows);
  EXPECT_TRUE(matlab("t = [];\n" + repeated("t = [t; 1:8];\n", 8000) + "t = [t; 9 * ones(1, 8)];") == rows);
}

TEST(PythonSource, ReadsListsTuplesAndTheirArithmetic) {
  EXPECT_EQ(python("'''t = [9]'''\nN: int = 3\nt = [(1,) * N, [0x1_0, -7 // 2] + [2**64 - 1],  # [9]\n"
                   "  [1 << (N - k) for k in range(N)]]"),
            "1 1 1 | 16 -4 18446744073709551615 | 8 4 2");
  EXPECT_EQ(python("t = [(1, 0, [1]), (2, 1, [1, 3])]\nt.append([3])\nt += \\\n [[]]"), "1 0 1 | 2 1 1 3 | 3 |");
  EXPECT_EQ(python("x, t = [0, 1], [5, 7]"), "5 7");
  EXPECT_CONTAINS(python("t = [1, 2 3]"), "a.py:1:11: error: expected ','");
  EXPECT_CONTAINS(python("t = [1, f(2)]"), "cannot evaluate this call of 'f'");
}

TEST(PythonSource, ReadsNumpyArrays) {
  EXPECT_EQ(python("t = np.array([1, 2, 3, 4, 5, 6], dtype=np.uint32).reshape(-1, 2).T * 2"), "2 6 10 | 4 8 12");
  EXPECT_EQ(python("t = numpy.reshape([1, 2, 3, 4], (2, 2), order='F')"), "1 3 | 2 4");
  EXPECT_EQ(python("t = np.asarray([0.1, 1], 'float32')"), "0.10000000149011612 1");
  EXPECT_EQ(python("t = np.zeros((2, 3), int)\nt[:, 0] = 1\nt[-1][1:] = np.transpose([3, 5])"), "1 0 0 | 1 3 5");
  EXPECT_EQ(python("t = np.linspace(0.1, 0.7, 4)"), "0.1 0.3 0.5 0.7");
  EXPECT_EQ(python("t = np.arange(1, 1.35, 0.1)"), "1 1.1 1.2000000000000002 1.3000000000000003");
  EXPECT_CONTAINS(python("t = np.array([1, 1 << 32], dtype=np.uint32)"), "too wide");
}

TEST(PythonSource, AComputedArrayPointsToRun) {
  for (const char* text : {"t = np.logspace(0, 1, 5)", "t = torch.arange(0, 1, 0.1)", "t = np.sin(np.arange(4))"}) {
    EXPECT_CONTAINS(python(text), "a.py:1:");
    EXPECT_CONTAINS(python(text), "set run = true");
  }
}

TEST(PythonSource, StoresNumbersInTheArraysOwnType) {
  EXPECT_EQ(python("t = np.array([1, 2])\nt[0] = 7.9"), "7 2");
  EXPECT_EQ(python("t = np.zeros(2)\nt[0] = 7\nt[1] = 0.5"), "7 0.5");
  EXPECT_EQ(python("t = np.zeros(1)\nt[0] = 2**53 + 1"), "9007199254740992");
  EXPECT_EQ(python("t = [0.1, int(2.9), np.float32(0.1)]"), "0.1 2 0.10000000149011612");
  EXPECT_EQ(python("t = np.array([200], np.uint8) + np.array([200])"), "400");
  EXPECT_EQ(python("t = np.array([0.1], np.float32) * np.array([3.0])"), "0.30000000447034836");
  EXPECT_CONTAINS(python("t = [1, 3 > 2 > 1]"), "a chain of comparisons");
  EXPECT_EQ(python("t = np.array([1], np.float32)\nt += np.array([0.1])"), "1.100000023841858");
  EXPECT_EQ(python("t = jnp.array([0.1, 1])"), "0.10000000149011612 1");
  EXPECT_EQ(python("t = torch.zeros(1)\nt[0] = 0.1"), "0.10000000149011612");
}

TEST(SourceLimits, RefusesHugeArraysByName) {
  const char* limit = "passes the limit of 67108864 entries";
  EXPECT_CONTAINS(values_in("a.c", "int t[2000000000][32] = {{1}};"), limit);
  EXPECT_CONTAINS(values_in("a.c", "int t[] = {1, [2000000000] = 1};"), limit);
  EXPECT_CONTAINS(f90("integer t(2000000000, 32)\ndata t(1,1) /1/"), limit);
  EXPECT_CONTAINS(matlab("t = [1 2]; t(2000000000, 32) = 1;"), limit);
  EXPECT_CONTAINS(python("t = [1] * 2000000000"), limit);
  EXPECT_EQ(python("work = np.zeros((8000, 8000))\nt = [1, 2]"), "1 2");
}

TEST(SourceLimits, RefusesDeepNestingByName) {
  const auto nested = [](const char* opener, const char* closer) {
    return repeated(opener, 100000) + "1" + repeated(closer, 100000);
  };
  const char* limit = "nesting limit of 64";
  EXPECT_CONTAINS(values_in("a.c", "int t[1] = " + nested("{", "}") + ";"), limit);
  EXPECT_CONTAINS(values_in("a.c", "int t[1] = {" + nested("(", ")") + "};"), limit);
  EXPECT_CONTAINS(values_in("a.c", "void f() " + nested("{", "}")), limit);
  EXPECT_EQ(values_in("a.c", nested("struct s {", "};") + "int t[] = {1, 2};"), "1 2");
  EXPECT_CONTAINS(values_in("a.c", "#define F(x) x\nint t[] = {" + nested("F(", ")") + "};"), "limit of");
  EXPECT_CONTAINS(f90("integer :: t(1) = " + nested("[", "]")), limit);
  EXPECT_CONTAINS(matlab("t = " + nested("[", "]")), limit);
  EXPECT_CONTAINS(python("t = " + nested("[", "]")), limit);
}

TEST(SourceLimits, RefusesEndlessMacrosAndIncludes) {
  EXPECT_CONTAINS(values_in("a.c", "#define A B\n#define B A, A\nint t[] = {A};"), "the macro 'A' expands to itself");
  std::string doubling = "#define M0 0 +\n";
  for (int i = 1; i < 60; ++i) doubling += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
  EXPECT_CONTAINS(values_in("a.c", doubling + "int t[] = {M59 1};"), "expanding the macro 'M");

  const Scratch scratch;
  for (const auto& [name, text] : {std::pair("a.c", "#include \"a.c\"\n"), std::pair("a.f90", "include 'a.f90'\n")}) {
    EXPECT_CONTAINS(values_in(scratch.write(name, text), text), "nesting limit of 64");
  }
}

TEST(SourceLimits, ATruncatedArrayIsOneLocatedError) {
  EXPECT_CONTAINS(values_in("a.c", "int u[] = {1};\nint t[2][2] = {{1, 2}, {3", "u"),
                  "a.c:2:5: error: the file ends inside 't'");
  EXPECT_CONTAINS(values_in("a.f90", "integer :: t(4) = [1, 2, &\n"), "the file ends inside 't'");
  EXPECT_CONTAINS(f77("      INTEGER T(4)\n      DATA T/1,2,\n"), "the file ends inside 't'");
  EXPECT_CONTAINS(matlab("t = [1 2\n3 4\n"), "a.m:1:1: error: the file ends inside 't'");
  EXPECT_CONTAINS(python("t = [[1, 2],\n"), "a.py:1:1: error: the file ends inside 't'");
}

}  // namespace
}  // namespace warptab::testing
