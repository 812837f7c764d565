// Where `generate` puts lookup tables.
#include "support/support.hpp"

namespace warptab::testing {
namespace {

class LutStorage : public ::testing::Test {
 protected:
  /// Writes t0.csv and so on, of floats on even knots.
  void write_tables(int count, int knots) const {
    for (int table = 0; table < count; ++table) {
      std::string text = "x,y\n";
      for (int i = 0; i < knots; ++i) text += std::to_string(i) + ',' + std::to_string((i * i + table) % 1009) + ".5\n";
      scratch.write("t" + std::to_string(table) + ".csv", text);
    }
  }

  Outcome generate(const std::string& manifest) const {
    scratch.write("m.toml", manifest);
    return scratch.run("warptab generate m.toml -o out --verbose 2>&1");
  }

  Outcome generate_each(int count, const std::string& keys = "") const {
    std::string manifest;
    for (int i = 0; i < count; ++i) {
      manifest += "[lut.t" + std::to_string(i) + "]\nsource = 't" + std::to_string(i) + ".csv'\n" + keys + '\n';
    }
    return generate(manifest);
  }

  Scratch scratch;
};

TEST_F(LutStorage, SixteenTablesOf4KibFitConstantMemoryAndSeventeenAreRefused) {
  write_tables(17, 1024);
  EXPECT_EQ(generate_each(16, "storage = 'constant'").status, 0);
  const Outcome refused = generate_each(17, "storage = 'constant'");
  EXPECT_EQ(refused.status, 2);
  EXPECT_CONTAINS(refused.out, "69632 bytes");
  EXPECT_CONTAINS(refused.out, "65536 bytes");
  EXPECT_CONTAINS(refused.out, "t16 4096");
}

TEST_F(LutStorage, ManyTablesGenerateWithTheDefaultsApartAndAsAFamily) {
  for (const auto& [count, knots] : {std::pair(100, 1024), {10, 4096}}) {
    write_tables(count, knots);
    const Outcome apart = generate_each(count);
    EXPECT_EQ(apart.status, 0) << apart.out;
    EXPECT_EQ(apart.out.find("in a texture"), std::string::npos);
    EXPECT_EQ(apart.out.find("in constant memory"), std::string::npos);
    EXPECT_EQ(generate("[lut.all]\nsource = 't{}.csv'\nmembers = [0, " + std::to_string(count - 1) + "]").status, 0);
  }
}

TEST_F(LutStorage, ThePlanFollowsAccessAndBudget) {
  write_tables(1, 1024);
  const std::string table = "[lut.t]\nsource = 't0.csv'\n";
  EXPECT_CONTAINS(generate("shared_budget = '128 KiB'\n" + table).out, "  shared (slopes-x16): ");
  EXPECT_CONTAINS(generate("shared_budget = 0\n" + table).out, "  global (slopes): ");
  EXPECT_EQ(generate(table + "access = 'uniform'").out.find("copies"), std::string::npos);
}

TEST_F(LutStorage, DataOverTheInlineLimitLeavesTheHeader) {
  write_tables(1, 140000);
  ASSERT_EQ(generate_each(1).status, 0);
  EXPECT_LT(scratch.read("out/t0.cuh").size(), 4000U);
  EXPECT_GT(scratch.read("out/t0.cu").size(), 560000U);
}

TEST_F(LutStorage, LayoutsKeepWithinTheNamedGpu) {
  write_tables(1, 1024);
  scratch.write("m.toml", "[lut.t]\nsource = 't0.csv'\n");
  ASSERT_EQ(scratch.run("warptab generate m.toml -o large --arch sm_90a").status, 0);
  ASSERT_EQ(scratch.run("warptab generate m.toml -o small --arch sm_75").status, 0);
  EXPECT_CONTAINS(scratch.read("large/t.cuh"), "{{131072, ");
  EXPECT_CONTAINS(scratch.read("small/t.cuh"), "{{32768, ");
  EXPECT_EQ(scratch.read("small/t.cuh").find("{{131072, "), std::string::npos);
}

TEST_F(LutStorage, AStoredLayoutNameWithAFitOrAMirrorStillHolds) {
  write_tables(1, 1024);
  ASSERT_EQ(generate_each(1, "storage_layout = 'uniform32-degree3-slopes-x2-mirrored'").status, 0);
  EXPECT_CONTAINS(scratch.read("out/t0.cuh"), "// shared (slopes-x2)");
}

TEST_F(LutStorage, WhatCannotBeHadIsRefusedWithWhatCan) {
  write_tables(1, 1024);
  EXPECT_CONTAINS(generate_each(1, "storage = 'warp'").out,
                  "it can have: constant, constexpr, global, shared, texture");
  EXPECT_CONTAINS(generate_each(1, "storage_layout = 'cells'").out, "m.toml:3:18: error: table 't0' has no layout");
  EXPECT_CONTAINS(generate_each(1, "filter = 'hardware'\ntype = 'double'").out, "needs type float or half");
  EXPECT_CONTAINS(generate_each(1, "upload = true\ninterpolation = 'natural'").out, "stores its own values");
  scratch.write("t0.csv", "x,y\n3,1\n2,5\n0,7\n");
  EXPECT_CONTAINS(generate_each(1, "upload = true").out, "axes ascending");
}

TEST_F(LutStorage, APartialLayoutHoldsByNameWhereTheTableFitsWhole) {
  ASSERT_EQ(scratch.run("seq 3000 | awk '{print $1 * $1 \",\" $1}' >t0.csv").status, 0);
  const Outcome outcome = generate_each(1, "storage_layout = 'slopes-index2-part'");
  ASSERT_EQ(outcome.status, 0);
  EXPECT_CONTAINS(outcome.out, "  shared (slopes-index2-part): ");
}

TEST_F(LutStorage, AFilteredTextureStatesItsError) {
  scratch.write("t0.csv", "x,y\n0,0\n1,512\n2,512\n");
  ASSERT_EQ(generate_each(1, "filter = 'hardware'").status, 0);
  // Half of a step of 1/256, on a rise of 512, rounded up.
  EXPECT_CONTAINS(scratch.read("out/t0.cuh"), "filter_error = 1.0");
}

TEST_F(LutStorage, LiteralsAreExactInAnyLocaleAndNamesStayText) {
  scratch.write("t.csv", "x,a */ b {{ 7*7 }}\\\n0,273758.5453123\n1,1e-10\n2,0.1\n3,-0\n");
  scratch.write("m.toml", "[lut.t]\nsource = 't.csv'\nstorage_layout = 'plain'");
  ASSERT_EQ(scratch.run("LC_ALL=de_DE.UTF-8 warptab generate m.toml -o out").status, 0);
  EXPECT_CONTAINS(scratch.read("out/t.cuh"), "0x1.0b57a2p+18f, 0x1.b7cdfep-34f, 0x1.99999ap-4f, -0x0p+0f");
  EXPECT_CONTAINS(scratch.read("out/t.cuh"), "output: a * / b {{ 7*7 }}\\.\n");
}

}  // namespace
}  // namespace warptab::testing
