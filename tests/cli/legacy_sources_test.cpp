// Whole programs in the shapes that published Sobol generators have, each holding Joe and Kuo's first dimensions.
#include "support/support.hpp"

namespace warptab::testing {
namespace {

class LegacySource : public ::testing::TestWithParam<const char*> {};

TEST_P(LegacySource, GivesTheBuiltInTable) {
  const Scratch scratch;
  const auto file = source_path("tests/cli/fixtures/legacy") / GetParam();
  const Outcome read = scratch.run("warptab sobol export --columns 32 --bits 32 " + quoted(file));
  ASSERT_EQ(read.status, 0) << read.err;
  EXPECT_EQ(read.out, scratch.run("warptab sobol export joe-kuo --dimensions 6").out);
}

INSTANTIATE_TEST_SUITE_P(Shapes, LegacySource,
                         ::testing::Values("first_call.cpp", "first_call.f90", "first_call.m", "first_call.py",
                                           "block_data.f", "by_degree.cpp"));

TEST(LegacySourceMatrix, IsRefusedWhenALoopRewritesIt) {
  const Scratch scratch;
  scratch.write("a.c",
                "unsigned t[2][4] = {{0x80000000, 0x40000000, 0x20000000, 0x10000000},\n"
                "                    {0x80000000, 0xc0000000, 0xa0000000, 0xf0000000}};\n"
                "void mutate(void) { for (int k = 0; k < 4; ++k) t[1][k] += 640000; }\n");
  const Outcome read = scratch.run("warptab sobol export a.c");
  EXPECT_EQ(read.status, 2);
  EXPECT_CONTAINS(read.err, "a.c:3:49: error: 't' is changed here at run time");
}

TEST(SourceLimits, AreRefusedUnderACapOnMemory) {
  const Scratch scratch;
  std::string doubling = "#define M0 0 +\n";
  for (int i = 1; i < 60; ++i) {
    doubling += "#define M" + std::to_string(i) + " M" + std::to_string(i - 1) + " M" + std::to_string(i - 1) + "\n";
  }
  for (const std::string& text :
       {std::string("int t[2000000000][32] = {{1}};"),
        "int t[1] = " + std::string(100000, '{') + std::string(100000, '}'), doubling + "int t[] = {M59 1};"}) {
    scratch.write("a.c", text);
    const Outcome read = scratch.run("ulimit -v 300000; ulimit -t 10; warptab sobol export a.c");
    EXPECT_EQ(read.status, 2);
    EXPECT_CONTAINS(read.err, "limit of");
  }
}

}  // namespace
}  // namespace warptab::testing
