// lut eval and expect, as a user runs them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "support/npy.hpp"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

class LutEval : public ::testing::Test {
 protected:
  Outcome run(const std::string& table, const std::string& queries, const std::string& flags = "",
              const std::string& name = "t.csv") {
    scratch_.write(name, table);
    scratch_.write("q.csv", queries);
    return scratch_.run("warptab lut eval " + name + " --at q.csv " + flags);
  }

  /// The output, or else the error.
  std::string eval(const std::string& table, const std::string& queries, const std::string& flags = "",
                   const std::string& name = "t.csv") {
    const Outcome outcome = run(table, queries, flags, name);
    EXPECT_TRUE(outcome.status == 0 || (outcome.status == 2 && outcome.out.empty())) << outcome.err;
    return outcome.status == 0 ? outcome.out : outcome.err;
  }

  Outcome expect(const std::string& table, const std::string& rows, const std::string& flags = "") {
    scratch_.write("old.csv", rows);
    return run(table, "1\n", "--expect old.csv " + flags);
  }

  Scratch scratch_;
};

double number(const std::string& text) { return std::strtod(text.c_str(), nullptr); }

const std::string three_knots = "x,y\n0,10\n1,20\n2,40\n";
const std::string matrix = "x\\y,6,5,4\n1,10,20,30\n2,40,50,60\n3,70,80,90\n";

TEST_F(LutEval, ClampsEveryInputOutsideTheTable) {
  EXPECT_EQ(eval(three_knots, "2\n9\n+inf\n-inf\nNaN\n"), "40\n40\n40\n10\nnan\n");
  EXPECT_EQ(eval("0\n1\n", "1e9\n1e30\n0.25\n", "--domain 0,1"), "1\n1\n0.25\n");
  for (const int knots : {2, 3, 7, 1024, 1025, 65536}) {
    std::string values;
    for (int i = 1; i <= knots; ++i) values += std::to_string(i) + '\n';
    const std::string top = std::to_string(knots) + '\n';
    EXPECT_EQ(eval(values, "1\n1.0000001192092896\n-1e-45\n", "--domain 0,1"), top + top + "1\n");
  }
}

TEST_F(LutEval, FollowsADescendingAxisOfAMatrix) {
  const auto rows = split_csv(eval(matrix, "1.5,4.5\n2.2,5.8\n", "--type double"));
  EXPECT_EQ(rows.at(0).at(0), "40");
  EXPECT_NEAR(number(rows.at(1).at(0)), 48, 1e-13);
  EXPECT_CONTAINS(eval("x,1,3,2\n1,0,0,0\n2,0,0,0\n", "1,1\n"), "t.csv:1:7: error: y is 2 after 3");
}

TEST_F(LutEval, TakesTheUpperSideOfAJumpAndHonoursUnevenKnots) {
  EXPECT_EQ(eval("1,10\n2,8\n2,40\n3,30\n", "1.5\n2\n2.5\n"), "9\n40\n35\n");
  EXPECT_EQ(eval("0,0\n1,1\n2,2\n4,10\n", "2.5\n"), "4\n");
}

TEST_F(LutEval, HoldsTheFirstRowBelowAJumpAtTheFirstKnot) {
  for (const char* flags :
       {"", "--interpolation pchip", "--interpolation nearest", "--outside extrapolate", "--type double"}) {
    EXPECT_EQ(eval("2,1\n2,5\n3,6\n4,7\n", "-9\n1.9999999\n2\n", flags), "1\n1\n5\n") << flags;
  }
  EXPECT_EQ(eval("1,6\n0,5\n0,1\n", "-1e-30\n0\n"), "1\n5\n");
}

TEST_F(LutEval, KeepsFortransLowerBounds) {
  EXPECT_EQ(eval("integer :: t(-2:1) = [10, 20, 30, 40]\nend\n", "-3\n-2\n0\n1\n", "", "t.f90"), "10\n10\n30\n40\n");
  EXPECT_EQ(eval("integer :: t(2) = [10, 20]\nend\n", "0\n1\n", "", "t.f90"), "10\n20\n");
}

TEST_F(LutEval, AppliesACubesDomainHoweverTheFileIsSaved) {
  const std::string identity =
      "LUT_3D_SIZE 2\nDOMAIN_MAX 2 2 2\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
  std::string tabs = identity;
  std::ranges::replace(tabs, ' ', '\t');
  std::string crlf;
  for (const char letter : identity) crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
  for (const std::string& cube : {identity, tabs, crlf, "\xef\xbb\xbf" + identity, "TITLE Look no. 2\n" + identity}) {
    EXPECT_EQ(eval(cube, "0.5,1,1.5\n", "", "t.cube"), "0.25,0.5,0.75\n") << cube;
  }
}

TEST_F(LutEval, TellsTrilinearFromTetrahedral) {
  const std::string corner = "LUT_3D_SIZE 2\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n1 1 1\n";
  EXPECT_FLOAT_EQ(number(eval(corner, "0.8 0.5 0.25\n", "", "t.cube")), 0.1F);
  EXPECT_EQ(eval(corner, "0.8 0.5 0.25\n", "--interpolation tetrahedral", "t.cube"), "0.25,0.25,0.25\n");
}

TEST_F(LutEval, RefusesALyingNpyHeaderUnderACapOnMemoryAndTime) {
  for (const auto& [shape, reason] :
       {std::pair("(8192, 8192)", "the header promises"), std::pair("(4294967296, 4294967296)", "limit of")}) {
    scratch_.write("t.npy", npy_file("'<f8'", shape, "12345678"));
    const Outcome outcome = scratch_.run("ulimit -v 200000; ulimit -t 5; warptab lut inspect t.npy");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_CONTAINS(outcome.err, reason);
  }
}

TEST_F(LutEval, NeedsLessThanEightTimesTheMemoryOfAnArrayOfBytes) {
  for (const auto& [shape, query] :
       {std::pair("(8388608,)", "7"), std::pair("(4096, 2048)", "0.5,0.5 --domain 0,1,1,0")}) {
    scratch_.write("t.npy", npy_file("'|u1'", shape, std::string(1 << 23, 9)));
    const Outcome outcome = scratch_.run(
        std::string("ulimit -d 65536; at() { echo $1 | warptab lut eval t.npy --at - $2 $3; }; at ") + query);
    EXPECT_EQ(outcome.out, "9\n") << outcome.err;
  }
}

TEST_F(LutEval, RefusesTooMuchTextUnderACapOnMemoryAndTime) {
  for (const auto& [making, reason] : {std::pair("truncate -s 256M t.csv", "file size limit of 256 MiB"),
                                       std::pair("yes 1,2,3,4,5,6,7,8 | head -c 129M >t.csv", "of 67108864 entries")}) {
    const Outcome outcome =
        scratch_.run(std::string(making) + "; ulimit -v 300000; ulimit -t 5; warptab lut inspect t.csv");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_CONTAINS(outcome.err, reason);
  }
}

TEST_F(LutEval, AnswersManyQueriesOfMixedMembersInTheirOrder) {
  scratch_.write("m0.csv", "0,0\n16384,16384\n");
  scratch_.write("m1.csv", "0,0\n16384,-16384\n");
  std::string queries;
  std::string answers;
  for (int x = 1; x < 16384; ++x) {
    const bool second = x % 5000 < 3;
    queries += (second ? "1," : "0,") + std::to_string(x) + '\n';
    answers += std::to_string(second ? -x : x) + '\n';
  }
  EXPECT_TRUE(eval("[lut.f]\nsource = ['m0.csv', 'm1.csv']\n", queries, "", "t.toml") == answers);
}

TEST_F(LutEval, PrintsEveryBitInAGermanLocale) {
  const std::string german = "LOCPATH=\"$PWD\" LC_ALL=de_DE ";
  if (scratch_.run("localedef -i de_DE -f ISO-8859-1 ./de_DE; " + german + "locale decimal_point").out != ",\n") {
    GTEST_SKIP() << "localedef cannot build a German locale; its sources are in the package locales";
  }
  scratch_.write("t.csv", "273758.5453123\n1\n1e-10\n0.1\n-0\n");
  std::vector<std::uint32_t> bits;
  for (const auto& row : split_csv(scratch_.run("seq 0 4 | " + german + "warptab lut eval t.csv --at -").out)) {
    bits.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(number(row.at(0)))));
  }
  EXPECT_EQ(bits, (std::vector<std::uint32_t>{0x4885abd1, 0x3f800000, 0x2edbe6ff, 0x3dcccccd, 0x80000000}));
}

TEST_F(LutEval, KeepsIntegersThatADoubleWouldRound) {
  const std::string words = "9007199254740993\n18446744073709551615\n";
  EXPECT_EQ(eval(words, "0\n1e30\n", "--type uint64"), words);
  EXPECT_CONTAINS(eval(words, "0\n"), "t.csv:1:1: error: at x = 0, value is 9007199254740993, which a double would");
}

TEST_F(LutEval, GivesTheCrcOfTheCheckString) {
  std::string source = "const unsigned crc32_table[256] = {";
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t word = byte;
    for (int bit = 0; bit < 8; ++bit) word = word >> 1 ^ (word % 2 * 0xedb88320);
    source += std::to_string(word) + "u,";
  }
  scratch_.write("crc.h", source + "};\n");
  const auto entries = split_csv(scratch_.run("seq 0 255 | warptab lut eval crc.h --at -").out);
  std::uint32_t crc = 0xffffffff;
  for (const char letter : std::string("123456789"))
    crc = std::stoul(entries.at((crc ^ letter) & 255).at(0)) ^ crc >> 8;
  EXPECT_EQ(~crc, 0xcbf43926);
}

TEST_F(LutEval, PrintsEachOutputsDerivativeByEachInput) {
  EXPECT_EQ(eval(three_knots, "0.5\n9\n", "--derivative"), "10\n20\n");
  EXPECT_EQ(eval("0,0,0,0\n0,1,2,4\n1,0,1,3\n1,1,3,7\n", "0.5,0.5\n", "--derivative"), "1,2,3,4\n");
  EXPECT_CONTAINS(eval("5\n6\n", "0\n", "--derivative"), "has no derivative");
}

TEST_F(LutEval, StartsAFamilysQueryWithItsMember) {
  scratch_.write("m4.csv", "0,0\n1,2\n");
  scratch_.write("m5.csv", "0,10\n1,30\n");
  const std::string manifest = "[lut.f]\nsource = 'm{}.csv'\nmembers = [4, 5]\n";
  EXPECT_EQ(eval(manifest, "5,0.5\n4,0.5\n", "", "t.toml"), "20\n1\n");
  EXPECT_CONTAINS(eval(manifest, "4,0\n6,0\n", "", "t.toml"), "q.csv:2:1: error: the family has no member 6");
}

TEST_F(LutEval, ReadsQueriesAsPeopleSaveThem) {
  for (const char* queries : {"1.5 4.5", "Points\r\n\r\na;b\r\n1,5;4,5\r\n;\r\n", "Y,id,X\n4.5,7,1.5\n",
                              "a,b,old\n1.5,4.5,99\n", "# x y\n\"1.5\"\t4.5\tchecked\n"}) {
    EXPECT_EQ(eval(matrix, queries), "40\n") << queries;
  }
  EXPECT_EQ(eval(three_knots, "x\n0,5\n1\n"), "15\n20\n");
  EXPECT_EQ(eval("x;y\n0;1,5\n1;2,5\n", "0.5\n", "--delimiter ';' --decimal ,"), "2\n");
}

TEST_F(LutEval, ReadsQueriesAndExpectedValuesWithTheIndexOfPandasOrR) {
  for (const char* queries : {",temp\n0,0.5\n1,1.5\n", ",0\n0,0.5\n1,1.5\n", "\"x\"\n\"1\" 0.5\n\"2\" 1.5\n"}) {
    EXPECT_EQ(eval(three_knots, queries), "15\n30\n") << queries;
  }
  EXPECT_CONTAINS(eval(three_knots, ",temp\n3,0.5\n7,1.5\n"), "this row has 2 cells");
  EXPECT_EQ(expect(three_knots, ",0,1\n0,0.5,15.0\n1,1.5,30.0\n").status, 0);
  EXPECT_EQ(expect(three_knots, "0,1\n0.5,15.0\n").status, 1);
}

TEST_F(LutEval, SaysHowManyQueriesLayOutside) {
  EXPECT_CONTAINS(run(three_knots, "-1\n0\n2\n2.5\nnan\n").err, "2 of 5 queries lay outside the table");
  EXPECT_EQ(run("0.1,5\n0.7,6\n", "0.1\n0.7\n").err, "");
}

TEST_F(LutEval, PointsAtABadQuery) {
  EXPECT_CONTAINS(eval(three_knots, "O.5\n1\n"), "q.csv:1:1: error: 'O.5' is not a number");
  EXPECT_CONTAINS(eval(three_knots, "1\n0,5\n"), "q.csv:2:3: error: this row has 2 cells, but it needs 1");
  EXPECT_CONTAINS(eval(matrix, "y,speed\n5,1\n"), "q.csv:1:1: error: y is column 1 here, but column 2 of a lookup");
  EXPECT_CONTAINS(eval(matrix, "1,5\n2\n"), "q.csv:2:2: error: this row lacks y");
  EXPECT_CONTAINS(eval("5\n6\n", "0.5\n"), "q.csv:1:1: error: the table is read by index");
  EXPECT_CONTAINS(eval("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n", "o,1,1\n1,1,1\n", "", "t.cube"),
                  "q.csv:1:1: error: 'o' is not");
  EXPECT_CONTAINS(eval(three_knots, ""), "q.csv: error: the file holds no rows");
}

TEST_F(LutEval, ExpectAllowsThePrintedDigitsAndTheTypesRoundingAndNoMore) {
  const std::string thirds = "x,y\n0,0\n3,1\n";
  EXPECT_EQ(expect(thirds, "1,0.333\n2,0.667\n9,1\nnan,nan\n").status, 0);
  EXPECT_EQ(expect(thirds, "1,0.33333333333333331\n").status, 0);
  EXPECT_EQ(expect(thirds, "0.333333,0.11111111\n", "--type double").status, 0);
  EXPECT_EQ(expect(thirds, "1,0.33333334\n", "--type double").status, 1);
  EXPECT_EQ(expect(thirds, "1,0.333333\n2,0.7\n").status, 1);
  EXPECT_EQ(expect(thirds, "1,0\n").status, 1);
  EXPECT_EQ(expect("x,y\n0,0\n1,0.001\n2,1000\n", "0.500000,0.000500\n").status, 0);
  EXPECT_EQ(expect("x,y\n0,0\n1,0.001\n2,1000\n", "0.500000,0.000900\n").status, 1);
  EXPECT_EQ(expect("x,y\n0,1\n1,0\n2,1e-60\n3,0\n", "2,1.000e-60\n").status, 0);
  EXPECT_EQ(expect("1,1e-9\n2,2e-9\n3,3e-9\n4,1\n", "1.5,1.6000e-9\n4,1\n").status, 1);
  EXPECT_EQ(expect("1\n9007199254740993\n", "1,9007199254740992\n", "--type int64").status, 1);

  const Outcome differs = expect(three_knots, "x,y\n0.5,15\n1.5,20\n2,0\n");
  EXPECT_EQ(differs.status, 1);
  EXPECT_EQ(differs.out, "");
  EXPECT_CONTAINS(differs.err, "old.csv:3:5: error: at x = 1.5, y is expected to be 20, but the table gives 30");
  EXPECT_EQ(expect(three_knots, "0.5\n").status, 2);
}

TEST_F(LutEval, ExpectIsAsStrictFarFromZero) {
  const std::string days = "day,level\n2451545.0,10\n2451546.0,20\n2451547.0,40\n";
  for (const char* type : {"--type float", "--type double"}) {
    EXPECT_EQ(expect(days, "2451545.5,15.00000\n", type).status, 0) << type;
    EXPECT_EQ(expect(days, "2451545.5,15.01000\n", type).status, 1) << type;
  }
  EXPECT_EQ(expect(days, "2451545.5,15.00010\n", "--type double").status, 1);
}

/// The table of an expected file NAME.METHOD.expected.csv, with the keys that its file cannot give.
std::string source_of(const std::filesystem::path& folder, const std::string& name) {
  if (name.starts_with("tables-")) return quoted(folder / "tables.h") + " --symbol " + name.substr(7);
  if (name.starts_with("Cp_Ct_Cq")) return quoted(folder / (name + ".txt")) + " --axes 7,5 --blocks 13-38,43-68,73-98";
  for (const char* ending : {".csv", ".dat", ".cube"}) {
    if (exists(folder / (name + ending))) return quoted(folder / (name + ending));
  }
  return quoted(folder / (name + ".npy")) + " --domain=" +
         (name == "bigendian" ? "0,8"
          : name == "half"    ? "-6,6"
                              : "0,3,-1,1");
}

/// The outputs are the expected file's last columns. Each is met to a share of its largest value.
void expect_near(const Outcome& outcome, const std::filesystem::path& file, double share) {
  const auto wanted = split_csv(read_file(file));
  const auto found = split_csv(outcome.out);
  ASSERT_EQ(found.size() + 1, wanted.size()) << outcome.err;
  for (std::size_t output = 0; output < found[0].size(); ++output) {
    const std::size_t column = wanted[0].size() - found[0].size() + output;
    double largest = 0;
    for (std::size_t row = 1; row < wanted.size(); ++row)
      largest = std::max(largest, std::abs(number(wanted[row][column])));
    for (std::size_t row = 1; row < wanted.size(); ++row) {
      ASSERT_NEAR(number(found[row - 1][output]), number(wanted[row][column]), share * largest) << "line " << row + 1;
    }
  }
}

TEST_F(LutEval, MeetsEveryExpectedFileOfTheCollection) {
  WARPTAB_SKIP_WITHOUT_CASES();
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(case_path("luts"))) {
    if (entry.path().stem().extension() != ".expected") continue;
    SCOPED_TRACE(entry.path().filename());
    ++files;
    const std::filesystem::path stem = entry.path().stem().stem();
    const std::string method = stem.extension().string().substr(1);
    const std::string source = source_of(entry.path().parent_path(), stem.stem());
    std::string command = "warptab lut eval " + source + " --at " + quoted(entry.path());
    if (method != "index") command += " --type double";
    if (method != "trilinear") command += " --interpolation " + method.substr(0, method.find('-'));
    const bool in_float = source.find(".cube") != std::string::npos;
    if (method.ends_with("-deriv")) {
      command += " --derivative";
    } else if (!in_float) {
      command += " --expect " + quoted(entry.path());
    }
    expect_near(scratch_.run(command), entry.path(), method == "index" ? 0 : in_float ? 2e-6 : 1e-11);
  }
  EXPECT_GE(files, 55);
}

}  // namespace
}  // namespace warptab::testing
