#include <map>
#include <nlohmann/json.hpp>

#include "support/browser.hpp"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

const char* const sound_rows = "2 1 0 1\n3 2 1 1 3\n4 3 1 1 3 1\n5 3 2 1 1 1\n6 4 1 1 1 3 3\n";

class SobolTables : public ::testing::Test {
 protected:
  void SetUp() override {
    scratch.write("old.txt", std::string(sound_rows) + "7 4 4 1 3 5 13\n");
    scratch.write("new.txt", std::string(sound_rows) + "7 4 4 1 3 4 13\n");
  }

  json inspect(const std::string& arguments) const {
    const Outcome outcome = scratch.run("warptab sobol inspect --json " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out);
  }

  Scratch scratch;
};

TEST_F(SobolTables, ExportPrintsOneDimensionALine) {
  EXPECT_EQ(scratch.run("warptab sobol export old.txt --dimensions 3 --bits 4").out, "8,4,2,1\n8,12,10,15\n8,12,6,9\n");
}

TEST_F(SobolTables, ATableMayBeSpreadOverFiles) {
  scratch.write("p.c", "int p[] = {3, 7, 11, 13, 19, 25};");
  scratch.write("m.py", "M = [[1], [1, 3], [1, 3, 1], [1, 1, 1], [1, 1, 3, 3], [1, 3, 5, 13]]");
  scratch.write("t.toml", "[sobol.t]\nsource = ['p.c', 'm.py']\n");
  EXPECT_EQ(scratch.run("warptab sobol export t.toml").out, scratch.run("warptab sobol export old.txt").out);
}

TEST_F(SobolTables, ATableMayStandInAContainer) {
  const std::string expected = scratch.run("warptab sobol export old.txt").out;
  scratch.write("t.json", R"({"poly": [1, 3, 7, 11, 13, 19, 25], "m": [[1, 0, 0, 0], [1, 0, 0, 0], [1, 3, 0, 0],
                              [1, 3, 1, 0], [1, 1, 1, 0], [1, 1, 3, 3], [1, 3, 5, 13]]})");
  EXPECT_EQ(scratch.run("warptab sobol export t.json").out, expected);
  EXPECT_EQ(scratch.run("warptab sobol export t.json --symbol m").out, expected);
  scratch.write("save.py", "import json, numpy\nnumpy.savez('t.npz', **json.load(open('t.json')))\n");
  if (scratch.run("\"${WARPTAB_PYTHON:-python3}\" save.py").status != 0) GTEST_SKIP() << "NumPy is not installed";
  EXPECT_EQ(scratch.run("warptab sobol export t.npz").out, expected);
}

TEST_F(SobolTables, MatricesAreReadAsPythonLibrariesWriteThem) {
  const std::string expected = scratch.run("warptab sobol export old.txt | tee v.csv").out;
  scratch.write("save.py",
                "import h5py, numpy, pandas, scipy.io\n"
                "v = numpy.loadtxt('v.csv', delimiter=',', dtype='u8')\n"
                "with h5py.File('t.h5', 'w') as file: file['group/v'] = v\n"
                "scipy.io.savemat('t.mat', {'v': v.astype(float)})\n"
                "pandas.DataFrame(v).to_excel('t.xlsx')\n"
                "pandas.DataFrame(v).to_csv('t.csv')\n"
                "numpy.savetxt('t.txt', v)\n");
  if (scratch.run("\"${WARPTAB_PYTHON:-python3}\" save.py").status != 0) GTEST_SKIP() << "a Python package is missing";
  for (const std::string name : {"t.h5", "t.mat", "t.xlsx", "t.csv", "t.txt"}) {
    EXPECT_EQ(scratch.run("warptab sobol export " + name).out, expected) << name;
  }
}

TEST_F(SobolTables, EachLanguageAndFormatGivesTheSameMatrices) {
  const std::map<std::string, std::string> files = {
      {"t.cu", "__constant__ __align__(16) unsigned v[3][4] = {8, 4, 2, 1, 8, 12, 10, 15, 8, 12, 6, 9};"},
      {"t.hpp",
       "constexpr std::array<std::array<int, 4>, 3> v = {{{{8, 4, 2, 1}}, {{8, 12, 10, 15}}, {{8, 12, 6, 9}}}};"},
      {"t.comp", "const uint V[12] = uint[](8u, 4u, 2u, 1u, 8u, 12u, 10u, 15u, 8u, 12u, 6u, 9u);"},
      {"t.f90",
       "module t\ninteger, parameter :: v(3, 4) = reshape([8, 8, 8, 4, 12, 12, 2, 10, 6, 1, 15, 9], [3, 4])\nend "
       "module\n"},
      {"t.m", "V = [8 4 2 1; 8 12 ...\n 10 15; 8 12 6 9];\n"},
      {"t.py", "V = [(8, 4, 2, 1), (8, 0xc, 10, 15), (8, 12, 6, 9)]\n"},
      {"t.txt", "# soboljk\n2 1 0 1\n3 2 1 1 3\n"}};
  for (const auto& [name, text] : files) {
    scratch.write(name, text);
    const Outcome outcome = scratch.run("warptab sobol export --bits 4 " + name);
    EXPECT_EQ(outcome.out, "8,4,2,1\n8,12,10,15\n8,12,6,9\n") << name << ": " << outcome.err;
  }
}

TEST_F(SobolTables, LinesAndShapeReachATableInALargerFile) {
  scratch.write("log.txt", "run 7 of 9\n8 4 2 1 8 12\n10 15 8 12 6 9\n3 points written\n");
  EXPECT_EQ(scratch.run("warptab sobol export log.txt --lines 2-3 --shape 3,4").out, "8,4,2,1\n8,12,10,15\n8,12,6,9\n");
  EXPECT_CONTAINS(scratch.run("warptab sobol export log.txt --lines 2-3 --shape 4,4").err, "has 4 x 4 numbers");
}

TEST_F(SobolTables, TheReportLeadsWithTheEarliestChangeAndGroupsRepeats) {
  scratch.run("warptab sobol export new.txt --columns 31 | sed 's/$/,0/' >short.csv");
  const std::string report = scratch.run("warptab sobol inspect short.csv").out;
  EXPECT_CONTAINS(report, "dimensions 1 to 7: the row stops after 31 of 32 columns");
  EXPECT_LT(report.find("dimension 7: m_3 is 4"), report.find("the row stops"));
}

TEST_F(SobolTables, FindingsAloneGiveStatusZero) {
  const json report = inspect("new.txt");
  EXPECT_EQ(report["matches"], nullptr);
  EXPECT_EQ(report["nearest"], "joe-kuo");
  ASSERT_EQ(report["findings"].size(), 1U);
  const json& finding = report["findings"][0];
  EXPECT_EQ(json({finding["dimension"], finding["kind"], finding["first_index"], finding["line"]}),
            json({7, "even-m", 4, 6}));
  EXPECT_EQ(inspect("old.txt")["matches"], "joe-kuo");
}

TEST_F(SobolTables, AgainstGivesStatusOneIfTheTablesDiffer) {
  const Outcome changed = scratch.run("warptab sobol inspect new.txt --against old.txt");
  EXPECT_EQ(changed.status, 1);
  EXPECT_CONTAINS(changed.out, "new.txt:6: dimension 7: m_3 is 4, but it must be odd; old.txt has 5");
  EXPECT_EQ(scratch.run("warptab sobol inspect old.txt --against new.txt").status, 1);
  EXPECT_EQ(scratch.run("warptab sobol inspect new.txt --against old.txt --dimensions 6").status, 0);
  EXPECT_EQ(scratch.run("warptab sobol inspect old.txt --against joe-kuo").status, 0);

  scratch.run("warptab sobol export new.txt >same.csv; warptab sobol export new.txt --columns 20 >fewer.csv");
  EXPECT_EQ(inspect("new.txt --against same.csv")["against"]["same"], true);
  const Outcome fewer = scratch.run("warptab sobol inspect same.csv --against fewer.csv");
  EXPECT_EQ(fewer.status, 1);
  EXPECT_CONTAINS(fewer.out, "It has 32 columns, and fewer.csv has 20.");
}

TEST_F(SobolTables, ThePageDrawsItsPicturesAndKeepsTextAsText) {
  WARPTAB_SKIP_WITHOUT_BROWSER();
  ASSERT_EQ(
      scratch.run("cp new.txt '<img src=x>.txt'; warptab sobol inspect '<img src=x>.txt' --html page.html").status, 0);
  EXPECT_EQ(evaluate_in_browser(scratch, "page.html",
                                "[page.querySelector('h1').textContent.includes('\\x3cimg src=x\\x3e'),"
                                " page.querySelectorAll('img, script, link').length,"
                                " page.querySelector('.findings td').textContent,"
                                " page.querySelectorAll('.matrix').length,"
                                " page.querySelector('.changes').getBBox().x,"
                                " page.querySelector('.scatter path').getBBox().width > 1000,"
                                " page.documentElement.scrollWidth > 1200]"),
            "true,0,even-m,2,2.5,true,false");
}

class SharedTables : public SobolTables {
 protected:
  void SetUp() override { WARPTAB_SKIP_WITHOUT_CASES(); }

  static std::string sample_file(const std::string& name) {
    return testing::quoted(case_path("sobol-tables/forms") / name);
  }
  static std::string published(const std::string& name) {
    return testing::quoted(case_path("sobol-tables/public") / name);
  }

  /// The files that hold a table, with the keys that they need.
  static std::map<std::string, std::string> sample_files() {
    std::map<std::string, std::string> all;
    for (const fs::directory_entry& entry : fs::directory_iterator(case_path("sobol-tables/forms"))) {
      const std::string name = entry.path().filename();
      const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
      if (!has("expected") && !has("README") && !has("dshift") && !has("lmscramble")) all[name];
    }
    all.at("c_bit_reversed.c") = " --values mirrored";
    all.at("mut_mirrored_short.cu") = " --values mirrored --symbol device_table";
    return all;
  }
};

TEST_F(SharedTables, EveryFileGivesItsExpectedMatrix) {
  for (const auto& [name, keys] : sample_files()) {
    const fs::path own = case_path("sobol-tables/forms") / fs::path(name).replace_extension(".expected.csv");
    const Outcome outcome = scratch.run("warptab sobol export " + sample_file(name) + keys);
    EXPECT_TRUE(outcome.out == read_file(fs::exists(own) ? own : own.parent_path() / "expected.csv"))
        << name << ": " << outcome.err;
  }
  EXPECT_EQ(scratch.run("warptab sobol export --dimensions 9 " + sample_file("cpp_zero_terminated.cpp")).status, 2);
}

TEST_F(SharedTables, EveryMutationGivesItsFindingAndNoOtherFileGivesAny) {
  // The first finding's dimension, kind and first index, and the number of findings.
  std::map<std::string, json> mutations = {
      {"mut_flipped_bit.c", {5, "flipped-bit", 1 << 26, 1}},
      {"mut_wrong_initial_m.c", {7, "wrong-m", 8, 1}},
      {"mut_octal_literal.cpp", {7, "wrong-m", 8, 1}},
      {"mut_swapped_dims.c", {4, "exchanged-dimensions", 2, 2}},
      {"mut_wrong_polynomial.c", {8, "wrong-polynomial", 32, 1}},
      {"mut_reducible_polynomial.c", {8, "reducible-polynomial", 32, 1}},
      {"mut_short_rows.c", {1, "short-row", 1U << 31, 8}},
      {"mut_even_m.cpp", {6, "even-m", 4, 1}},
      {"mut_added_constant.c", {1, "added-constant", 1, 8}},
      {"mut_mirrored_short.cu", {2, "recurrence-break", 4, 1}},
  };
  for (const auto& [name, keys] : sample_files()) {
    const json report = inspect(sample_file(name) + keys);
    const json& all = report["findings"];
    EXPECT_EQ(report["nearest"], "joe-kuo") << name;
    EXPECT_EQ(all.empty() ? json() : json({all[0]["dimension"], all[0]["kind"], all[0]["first_index"], all.size()}),
              mutations[name])
        << name;
  }
  EXPECT_EQ(inspect(sample_file("c_poly_minit.c") + " --against " + sample_file("joe_kuo_crlf.txt"))["against"]["same"],
            true);
}

TEST_F(SharedTables, PublishedNetsAreReadAndSound) {
  const std::string net = scratch.run("warptab sobol export " + published("latnetbuilder-dnet.txt")).out;
  EXPECT_EQ(split_csv(net).size(), 10U);
  for (const char* name : {"latnetbuilder-sobol.txt", "latnetbuilder-soboljk.txt"}) {
    EXPECT_EQ(scratch.run("warptab sobol export --bits 31 --columns 16 " + published(name)).out, net) << name;
  }
  for (const char* name :
       {"latnetbuilder-dnet.txt", "latnetbuilder-sobol.txt", "mps.nx_b2_m30_s4_Cs.txt", "mps.nx_s5_alpha2_m32.txt"}) {
    const json report = inspect(published(name));
    EXPECT_EQ(report["nearest"], nullptr) << name;
    EXPECT_EQ(report["findings"], json::array()) << name;
  }
}

}  // namespace
}  // namespace warptab::testing
