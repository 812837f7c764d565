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
  EXPECT_CONTAINS(read.err, "a.c:3:49: error: this may change 't'");
}

TEST(LegacySourceMatrix, NeedsAKeyWhenAnotherFileGetsIt) {
  const Scratch scratch;
  scratch.write("a.c",
                "unsigned t[2][4] = {{0x80000000, 0x40000000, 0x20000000, 0x10000000},\n"
                "                    {0x80000000, 0xc0000000, 0xa0000000, 0xf0000000}};\n"
                "void start(void) { upload(t); }\n");
  scratch.write("old.csv", "0,0\n0.5,0.5\n0.75,0.25\n0.25,0.75\n");
  for (const std::string command : {"warptab sobol export a.c", "warptab lut inspect a.c"}) {
    EXPECT_CONTAINS(scratch.run(command).err, "a.c:3:27: error: this may change 't'");
    EXPECT_EQ(scratch.run(command + " --as-written").status, 0);
  }
  const Outcome checked = scratch.run("warptab sobol export a.c --expect old.csv");
  EXPECT_EQ(checked.status, 0) << checked.err;
}

TEST(LegacyStartingValues, MayBeExtendedByALoopButNotChangedOtherwise) {
  const Scratch scratch;
  const std::string table =
      "const int poly[] = {3, 7, 11, 13, 19, 25};\n"
      "int m[6][32] = {{1}, {1, 3}, {1, 3, 1}, {1, 1, 1}, {1, 1, 3, 3}, {1, 3, 5, 13}};\n";
  scratch.write("extended.c", table + "void f(int d, int k) { while (++k < 32) m[d][k] ^= m[d][k - 1] << 1; }");
  scratch.write("patched.c", table + "void f(void) { m[5][3] = 11; }");
  EXPECT_EQ(scratch.run("warptab sobol export extended.c").out,
            scratch.run("warptab sobol export joe-kuo --dimensions 7").out);
  EXPECT_CONTAINS(scratch.run("warptab sobol export patched.c").err, "patched.c:3:16: error: this may change 'm'");
}

TEST(SourceKeys, ComeFromAManifestOrFromFlags) {
  const Scratch scratch;
  scratch.write("old/t.c", "#include <size.h>\n#ifndef FLAT\nconst float t[N] = {1, 2};\n#endif\n");
  scratch.write("old/include/size.h", "#define N 2\n");
  scratch.write("old/t.toml", "[lut.t]\nsource = \"t.c\"\ndefines = []\ninclude_dirs = [\"include\"]\n");
  EXPECT_EQ(scratch.run("echo 1 | warptab lut eval old/t.toml --at -").out, "2\n");
  EXPECT_EQ(scratch.run("echo 1 | warptab lut eval old/t.c --defines '' --include-dirs old/include --at -").out, "2\n");
  EXPECT_CONTAINS(scratch.run("warptab lut inspect old/t.c --setup 'init()'").err, "it needs run = true");
  scratch.write("t.csv", "x,y\n0,1\n1,2\n");
  EXPECT_CONTAINS(scratch.run("warptab lut inspect t.csv --run").err, "run applies only to source code");
}

}  // namespace
}  // namespace warptab::testing
