// sobol sample, verify and recover, and the key `expect`.
#include <algorithm>

#include "support/support.hpp"

namespace warptab::testing {
namespace {

/// The first points of Joe and Kuo's table.
constexpr std::string_view first_points =
    "0,0,0\n0.5,0.5,0.5\n0.75,0.25,0.25\n0.25,0.75,0.75\n0.375,0.375,0.625\n0.875,0.875,0.125\n0.625,0.125,0.875\n"
    "0.125,0.625,0.375\n0.1875,0.3125,0.9375\n0.6875,0.8125,0.4375\n";

class Streams : public ::testing::Test {
 protected:
  Outcome sobol(const std::string& arguments) const { return scratch.run("warptab sobol " + arguments); }
  void sample(const std::string& keys) const {
    ASSERT_EQ(sobol("sample joe-kuo --dimensions 4 --count 300 " + keys + " >points.csv").status, 0);
  }
  Outcome verify(std::string_view text, const std::string& keys = "") const {
    scratch.write("points.csv", text);
    return sobol("verify joe-kuo points.csv --dimensions 3 " + keys);
  }

  Scratch scratch;
};

TEST_F(Streams, SampleGivesThePublishedPointsInEitherOrder) {
  EXPECT_EQ(sobol("sample joe-kuo --dimensions 3 --count 10").out, first_points);
  EXPECT_EQ(sobol("sample joe-kuo --dimensions 1 --count 4 --order natural").out, "0\n0.5\n0.25\n0.75\n");
  EXPECT_EQ(sobol("sample joe-kuo --dimensions 1 --count 1 --first 22369621 --output float").out, "0.99999994\n");
  EXPECT_EQ(sobol("sample joe-kuo --first-dimension 21201 --count 1 --first 1000 --output raw").out, "356515840\n");
}

TEST_F(Streams, SampleRefusesARangePastTheEndBeforeItPrints) {
  for (const char* range : {"--first 4294967295 --count 2", "--first 4294967296 --count 1", "--count 99999999999",
                            "--first 2 --count 18446744073709551615", "--first 18446744073709551615 --count 2"}) {
    const Outcome outcome = sobol(std::string("sample joe-kuo --dimensions 2 ") + range);
    EXPECT_EQ(outcome.status, 2) << range;
    EXPECT_EQ(outcome.out, "");
    EXPECT_CONTAINS(outcome.err, "past the table's last position, 4294967295");
  }
  EXPECT_EQ(sobol("sample joe-kuo --dimensions 1 --bits 64 --first 18446744073709551615 --count 2").status, 2);
  EXPECT_EQ(sobol("sample joe-kuo --dimensions 1 --bits 64 --first 18446744073709551615 --count 1 --output raw").out,
            "1\n");
}

TEST_F(Streams, VerifyComparesAtThePrecisionOfTheWholeFile) {
  EXPECT_EQ(verify(first_points).status, 0);
  EXPECT_EQ(verify("0.00,0.00,0.00\n0.50,0.50,0.50\n0.75,0.25,0.25\n0.25,0.75,0.75\n0.38,0.37,0.62\n").status, 0);
  const Outcome outcome = verify("0,0,0\n0.5,0.5,0.5\n0.75,0.25,0.25\n0.25,0.75,0.75\n0.375,0.4,0.625\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.err,
                  "points.csv:5:7: error: position 4, dimension 2: the stream has 0.4, but the table gives 0.375");
}

TEST_F(Streams, VerifyReadsPointsAsPeopleSaveThem) {
  for (const char* text : {"\xef\xbb\xbfRun 7\r\n\r\nx;y;z\r\n0;0;0\r\n0,5;0,5;0,5\r\n0,75;0,25;0,25\r\n",
                           ",0,1,2\n0,0.0,0.0,0.0\n1,0.5,0.5,0.5\n2,0.75,0.25,0.25\n",
                           " 0.000D+00 0.000D+00 0.000D+00\n 0.500D+00 0.500D+00 0.500D+00\n",
                           "0 0 0\n-2147483648 -2147483648 -2147483648\n-1073741824 1073741824 1073741824\n",
                           "0x0\t0x0\t0x0\n0x80000000\t0x80000000\t0x80000000\n",
                           "0.0,0.0,0.0\n2147483648.0,2147483648.0,2147483648.0\n"}) {
    const Outcome outcome = verify(text);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
  EXPECT_EQ(verify("x,y,z,note\n0,0,0,start\n0.5,0.5,0.5,middle\n").status, 0);
  const char* const numbered = "0,1,2\n0.0,0.0,0.0\n0.5,0.5,0.5\n";
  EXPECT_CONTAINS(verify(numbered).err, "set header = true");
  EXPECT_EQ(verify(numbered, "--header true").status, 0);
  // Position 22369621 as Python prints a float, with fewer digits than its neighbour in the file.
  scratch.write("far.csv", "22369621,0.99999994\n1023,0.0009765625\n1025,0.50146484\n259,0.25585938\n");
  EXPECT_EQ(verify("0\n0.5\n", "--far far.csv --output float").status, 0);
}

TEST_F(Streams, ADamagedFileIsBadInputAndIsLocated) {
  for (const char* line : {"0.75,0.25\n", "0.75,,0.25\n", "0.75,0.2x5,0.25\n", "0.75,nan,0.25\n"}) {
    const Outcome outcome = verify(std::string("0,0,0\n0.5,0.5,0.5\n") + line + "0.25,0.75,0.75\n");
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_CONTAINS(outcome.err, "points.csv:3:");
  }
  EXPECT_CONTAINS(verify("o,0,0\n0.5,0.5,0.5\n0.75,0.25,0.25\n").err, "points.csv:1:1: error: ");
  EXPECT_CONTAINS(verify("0,0,0\n2.14748E+09,2.14748E+09,2.14748E+09\n").err, "no exact word");
  scratch.write("far.csv", "0.5,0.5,0.5\n");
  EXPECT_CONTAINS(verify(first_points, "--far far.csv").err, "starts with its position");
}

TEST_F(Streams, VerifyNamesTheKeysThatWouldMatch) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--order natural", "order = \"natural\""},
      {"--first-index 5000", "first_index = 5000"},
      {"--like curand --output float", "mapping = \"f32(f32(x) * 2^-32 + 2^-33)\""},
      {"--like boost --output raw", "first_index = 1, bits = 64"},
      {"--output normal-double --normal acklam", "normal = \"acklam\""},
      {"--first-dimension 2", "first_dimension = 2"}};
  for (const auto& [keys, advice] : cases) {
    sample(keys);
    const Outcome outcome = sobol("verify joe-kuo points.csv --dimensions 4");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_CONTAINS(outcome.err, "would match with " + advice);
  }
}

TEST_F(Streams, ExpectSettlesAReadingThatTheTableLeavesOpen) {
  std::string identity, pascal;
  for (unsigned k = 0, row = 1; k < 32; ++k, row ^= row << 1) {
    identity += std::to_string(1U << k) + ',';
    pascal += std::to_string(row) + ',';
  }
  scratch.write("t.c", "unsigned t[2][32] = {{" + identity + "}, {" + pascal + "}};\n");
  scratch.write("t.toml", "[sobol.t]\nsource = \"t.c\"\n");
  ASSERT_EQ(sobol("sample t.toml --count 1").status, 2);
  scratch.write("mirrored.csv", "0,0\n0.5,0.5\n0.75,0.25\n");
  scratch.write("written.csv", "0,0\n1,1\n3,2\n");
  EXPECT_EQ(sobol("sample t.toml --first 3 --count 1 --expect mirrored.csv").out, "0.25,0.75\n");
  EXPECT_EQ(sobol("sample t.toml --first 3 --count 1 --expect written.csv --output raw").out, "2,3\n");
  EXPECT_CONTAINS(sobol("verify t.toml mirrored.csv --values as-written").err, "match with values = \"mirrored\"");
}

TEST_F(Streams, ExpectChoosesAmongTheTablesOfAFile) {
  scratch.write("t.py",
                "P = [3, 7, 11, 13, 19]\nOLD = [[1], [1, 1], [1, 3, 7], [1, 1, 5], [1, 3, 1, 1]]\n"
                "NEW = [[1], [1, 3], [1, 3, 1], [1, 1, 1], [1, 1, 3, 3]]\n");
  EXPECT_CONTAINS(sobol("export t.py").err, "2 candidate tables");
  scratch.write("points.csv", first_points);
  EXPECT_EQ(sobol("export t.py --expect points.csv").out, sobol("export joe-kuo --dimensions 6").out);
}

TEST_F(Streams, AShortListOfPolynomialsIsARivalUntilThePointsRuleItOut) {
  const std::string table =
      "P = [3, 7, 11, 13, 19, 25, 37, 41]\n"
      "M = [[1], [1, 3], [1, 3, 1], [1, 1, 1], [1, 1, 3, 3], [1, 3, 5, 13], [1, 1, 5, 5, 17], [1, 1, 5, 5, 5]]\n";
  const std::string expected = sobol("export joe-kuo --dimensions 9").out;
  scratch.write("few.csv", first_points);
  ASSERT_EQ(sobol("sample joe-kuo --dimensions 7 --count 100 >more.csv").status, 0);
  scratch.write("t.py", table + "OTHER = [3, 7, 11, 13, 25, 19]\n");
  EXPECT_CONTAINS(sobol("export t.py --expect few.csv").err, "with symbol = [\"M\", \"OTHER\"]");
  EXPECT_EQ(sobol("export t.py --expect more.csv").out, expected);
  scratch.write("t.py", table + "FIRST = [3, 7, 11, 13, 19, 25]\n");
  EXPECT_EQ(sobol("export t.py --expect few.csv").out, expected);
}

TEST_F(Streams, GenerateSaysThatThePointsLeaveAProgramsMappingOpen) {
  scratch.write("t.py", "P = [3, 7, 11, 13]\nM = [[1], [1, 3], [1, 3, 1], [1, 1, 1]]\n");
  scratch.write("points.csv", first_points);
  const auto generate = [&](const std::string& keys) {
    scratch.write("t.toml", "[sobol.t]\nsource = 't.py'\noutput = 'float'\nexpect = 'points.csv'\n" + keys);
    const Outcome outcome = scratch.run("warptab generate t.toml -o out");
    return outcome.out + outcome.err;
  };
  EXPECT_CONTAINS(generate(""), "the points do not confirm the mapping");
  EXPECT_EQ(generate("mapping = 'truncate'").find("confirm"), std::string::npos);
}

TEST_F(Streams, GenerateAsksHowAProgramUsedItsTable) {
  scratch.write("t.py", "P = [3, 7, 11, 13]\nM = [[1], [1, 3], [1, 3, 1], [1, 1, 1]]\n");
  scratch.write("points.csv", first_points);
  const auto generate = [&](const std::string& keys) {
    scratch.write("t.toml", "[sobol.t]\nsource = 't.py'\n" + keys);
    return scratch.run("warptab generate t.toml -o out");
  };
  const Outcome refused = generate("order = 'natural'\n");
  EXPECT_EQ(refused.status, 2);
  const std::string lines = refused.err.substr(refused.err.find("  first_index = 0"));
  for (const std::string& keys :
       {"order = 'natural'\n" + lines, std::string("like = 'gsl'"), std::string("expect = 'points.csv'")}) {
    EXPECT_EQ(generate(keys).status, 0) << keys;
  }
}

TEST_F(Streams, GenerateSaysWhatNoEvidenceConfirmsAndFailsOnOtherOutput) {
  const std::string table = "[sobol.t]\nsource = \"joe-kuo\"\ndimensions = 4\n";
  scratch.write("t.toml", table);
  EXPECT_CONTAINS(scratch.run("warptab generate t.toml -o out -v").err,
                  "no evidence confirms the order, the first index");
  scratch.write("t.toml", table + "expect = \"points.csv\"\n");
  sample("--output raw");
  EXPECT_CONTAINS(scratch.run("warptab generate t.toml -o out -v").err,
                  "no evidence confirms the mapping, columns past 9");
  sample("--first-index 1");
  EXPECT_EQ(scratch.run("warptab generate t.toml -o out").status, 1);
}

TEST_F(Streams, RecoverWritesWhatGenerateAcceptsAndNeverOverwritesUnasked) {
  sample("--scramble lms --seed 1 --bits 64 --output raw");
  ASSERT_EQ(sobol("recover points.csv -o 'new/my paths.toml'").status, 0);
  EXPECT_EQ(sobol("sample 'new/my paths.toml' --count 300").out, scratch.read("points.csv"));
  EXPECT_CONTAINS(sobol("sample 'new/my paths.toml' --first 5000 --count 1").err, "the end of what is known");
  EXPECT_EQ(scratch.run("warptab generate 'new/my paths.toml' -o out").status, 0);

  scratch.write("mine.dnet.txt", "mine");
  EXPECT_CONTAINS(sobol("recover points.csv -o mine.toml").err, "--force");
  EXPECT_EQ(scratch.read("mine.dnet.txt"), "mine");
  EXPECT_EQ(sobol("recover points.csv -o mine.toml --force").status, 0);
}

TEST_F(Streams, TheLimitOnDimensionsIsNamedUnderACapOnMemoryAndTime) {
  std::string point = "0", rows = "8,4,2,1\n";
  for (int d = 0; d < 1 << 17; ++d) {
    point += ",0";
    rows += "8,12,10,15\n";
  }
  scratch.write("point.csv", point);
  scratch.write("rows.csv", rows);
  const std::string capped = "ulimit -v 500000; ulimit -t 10; warptab sobol ";
  EXPECT_CONTAINS(scratch.run(capped + "recover point.csv -o t.toml").err, "the limit is 2^17 dimensions");
  EXPECT_CONTAINS(scratch.run(capped + "export rows.csv").err, "131073 dimensions, over the limit of 131072");
}

TEST_F(Streams, AUsersTextStaysTextInARecoveredManifest) {
  scratch.write("a\"b\\ $c #d\nlast_index = 1.csv", first_points);
  ASSERT_EQ(sobol("recover a*.csv -o 'e\"f\\ $g #h.toml' --mapping 'x *\t2^-32\n' --bits 32").status, 0);
  EXPECT_EQ(sobol("sample e*.toml --count 10").out, first_points);
}

TEST_F(Streams, ARecoveredTableOfFormatOneStillOpensAndANewerOneIsRefused) {
  const std::filesystem::path fixtures = source_path("tests/cli/fixtures");
  EXPECT_EQ(sobol("sample " + quoted(fixtures / "format_1.toml") + " --count 10").out, first_points);
  std::string table = read_file(fixtures / "format_1.dnet.txt");
  scratch.write("newer.txt", table.replace(table.find("format 1"), 8, "format 2"));
  EXPECT_CONTAINS(sobol("sample newer.txt --count 1").err, "format 1 only");
}

struct LibraryStream {
  std::string name;
  /// Empty for a scrambled stream.
  std::string keys;
};

class LibraryStreams : public Streams, public ::testing::WithParamInterface<LibraryStream> {
 protected:
  void SetUp() override { WARPTAB_SKIP_WITHOUT_CASES(); }
  static std::filesystem::path file(const char* ending) {
    return case_path("sobol-streams") / (GetParam().name + ending);
  }
  static std::string both() { return quoted(file(".csv")) + " --far " + quoted(file(".far.csv")); }
};

TEST_P(LibraryStreams, ComeFromLikeAndAreRecovered) {
  if (!GetParam().keys.empty()) {
    EXPECT_EQ(sobol("sample " + GetParam().keys + " --dimensions 8 --count 1024").out, read_file(file(".csv")));
    const Outcome outcome = sobol("verify " + GetParam().keys + " --dimensions 8 " + both());
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err.find("last bits"), std::string::npos);
  }
  ASSERT_EQ(sobol("recover " + both() + " -o both.toml").status, 0);
  EXPECT_EQ(sobol("verify both.toml " + both()).status, 0);

  ASSERT_EQ(sobol("recover " + quoted(file(".csv")) + " --infer -o near.toml").status, 0);
  EXPECT_EQ(sobol("sample near.toml --count 1024").out, read_file(file(".csv")));
  const bool scrambled = GetParam().name.find("scrambled") != std::string::npos;
  EXPECT_TRUE(scrambled || sobol("sample near.toml --count 1 --first 8388606").status == 0);
  for (const std::vector<std::string>& line : split_csv(read_file(file(".far.csv")))) {
    const Outcome outcome = sobol("sample near.toml --count 1 --first " + line.front());
    if (outcome.status == 0) {
      EXPECT_EQ(split_csv(outcome.out).front(), std::vector(line.begin() + 1, line.end())) << line.front();
    } else if (!scrambled) {
      EXPECT_GT(std::stoull(line.front()), (1U << 23) - 2);
    }
  }
}

const std::vector<LibraryStream> library_streams = {
    {"boost-sobol32-uniform-double", "joe-kuo --like boost --bits 32"},
    {"boost-sobol64-raw", "joe-kuo --like boost --output raw"},
    {"curand-scrambled32-raw", ""},
    {"curand-scrambled32-uniform-float", ""},
    {"curand-sobol32-normal-float", "joe-kuo --like curand --output normal-float"},
    {"curand-sobol32-raw", "joe-kuo --like curand --output raw"},
    {"curand-sobol32-uniform-double", "joe-kuo --like curand"},
    {"curand-sobol32-uniform-float", "joe-kuo --like curand --output float"},
    {"curand-sobol64-raw", "joe-kuo --like curand --bits 64 --output raw"},
    {"curand-sobol64-uniform-double", "joe-kuo --like curand --bits 64"},
    {"gsl-sobol", "bratley-fox --like gsl"},
    {"pytorch-default", "joe-kuo --like pytorch"},
    {"pytorch-scrambled-double", ""},
    {"quantlib-jaeckel", "jaeckel --like quantlib"},
    {"quantlib-jaeckel-dims9-16", "jaeckel --like quantlib --first-dimension 9"},
    {"quantlib-jaeckel-normal", "jaeckel --like quantlib --output normal-double"},
    {"scipy-default", "joe-kuo --like scipy"},
    {"scipy-scrambled", ""}};

INSTANTIATE_TEST_SUITE_P(Cases, LibraryStreams, ::testing::ValuesIn(library_streams), [](const auto& info) {
  std::string name = info.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace warptab::testing
