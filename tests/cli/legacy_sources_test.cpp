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

TEST(LegacySourceMatrix, IsReadWithANoteWhenAnotherFileGetsIt) {
  const Scratch scratch;
  scratch.write("a.c",
                "unsigned t[2][4] = {{0x80000000, 0x40000000, 0x20000000, 0x10000000},\n"
                "                    {0x80000000, 0xc0000000, 0xa0000000, 0xf0000000}};\n"
                "void start(void) { upload(t); }\n");
  scratch.write("old.csv", "0,0\n0.5,0.5\n0.75,0.25\n0.25,0.75\n");
  const std::string note = "a.c:3:27: code that warptab cannot see gets 't' here";
  for (const char* command : {"warptab sobol export a.c", "warptab lut inspect a.c"}) {
    const Outcome read = scratch.run(command);
    EXPECT_EQ(read.status, 0) << read.err;
    EXPECT_CONTAINS(read.out + read.err, note);
  }
  const Outcome checked = scratch.run("warptab sobol export a.c --expect old.csv");
  EXPECT_EQ(checked.status, 0) << checked.err;
  EXPECT_EQ(checked.err.find(note), std::string::npos);
}

}  // namespace
}  // namespace warptab::testing
