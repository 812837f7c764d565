#include <algorithm>
#include <string>

#include "support/support.hpp"

namespace warptab::testing {
namespace {

Outcome nvcc(const Scratch& scratch, const std::string& arguments) {
  return scratch.run(quoted(std::filesystem::path(WARPTAB_NVCC)) + " -std=c++17 -arch=sm_75 -I out -I " +
                     quoted(source_path("runtime/include")) + " " + arguments);
}

Outcome generate(const Scratch& scratch, const std::string& keys) {
  scratch.write("t.toml", "inline_limit = 512\n[sobol.paths]\nsource = \"joe-kuo\"\n" + keys);
  return scratch.run("warptab generate t.toml -o out");
}

/// Compiles a kernel that reads one coordinate.
Outcome compile_read(const Scratch& scratch, const std::string& dimension) {
  scratch.write("k.cu", "#include \"paths.cuh\"\n__global__ void k(unsigned* x) { *x = t::paths<>::word(x[0], " +
                            dimension + "); }\n");
  return nvcc(scratch, "-cubin -Xptxas -v k.cu");
}

TEST(ConstantStorage, Holds512DimensionsAndRefuses513) {
  const Scratch scratch;
  ASSERT_EQ(generate(scratch, "storage = \"constant\"\ndimensions = 512\n").status, 0);
  const Outcome compiled = compile_read(scratch, "x[1]");
  EXPECT_EQ(compiled.status, 0) << compiled.err;
  EXPECT_CONTAINS(compiled.err, "65536 bytes cmem[3]");
  EXPECT_CONTAINS(compiled.err, " 0 bytes stack frame");

  const Outcome refused = generate(scratch, "storage = \"constant\"\ndimensions = 513\n");
  EXPECT_EQ(refused.status, 2);
  EXPECT_CONTAINS(refused.err, "65664 bytes");
  EXPECT_CONTAINS(refused.err, "65536 bytes");
}

TEST(LargeTable, KernelWithoutStageOrRdcReadsOnlyTheHeader) {
  const Scratch scratch;
  ASSERT_EQ(generate(scratch, "dimensions = 9\n").status, 0);
  EXPECT_EQ(compile_read(scratch, "3").status, 0);
  const Outcome beyond = compile_read(scratch, "x[1]");
  EXPECT_NE(beyond.status, 0);
  EXPECT_CONTAINS(beyond.err, "needs_stage_or_rdc");
}

TEST(LargeTable, KernelThatReadsOnlyTheHeaderLinksInADebugBuild) {
  const Scratch scratch;
  ASSERT_EQ(generate(scratch, "dimensions = 1100\n").status, 0);
  scratch.write("k.cu",
                "#include \"paths.cuh\"\n__global__ void k(unsigned* x) { *x = t::paths<>::word(x[0], 3); }\n"
                "int main() {}\n");
  const Outcome linked = nvcc(scratch, "-G -O0 k.cu out/paths.cu");
  EXPECT_EQ(linked.status, 0) << linked.err;
}

TEST(LargeTable, ADirectCallInAKernelIsOneErrorThatNamesTheTableAndTheRemedy) {
  const Scratch scratch;
  ASSERT_EQ(scratch.run("seq 300 | awk '{print $1 \",\" $1 * $1}' >v.csv").status, 0);
  ASSERT_EQ(generate(scratch, "dimensions = 1\n[lut.level]\nsource = 'v.csv'\n").status, 0);
  scratch.write("k.cu", "#include \"level.cuh\"\n__global__ void k(float* x) { *x = t::level{}(*x); }\n");
  const Outcome refused = nvcc(scratch, "-cubin k.cu");
  EXPECT_NE(refused.status, 0);
  EXPECT_EQ(std::ranges::count(refused.err, '\n'), 1) << refused.err;
  EXPECT_CONTAINS(refused.err, "table_level_is_too_large_for_a_direct_call_so_use_warptab_for_each_or_on_device");
}

TEST(TwoManifests, KeepTheirOwnTablesUnderTheSameNames) {
  const Scratch scratch;
  for (const std::string side : {"1", "2"}) {
    scratch.write("v.csv", "0," + side + "\n1," + side + "\n");
    const std::string keys = "dimensions = 1\nshift = [" + side + "]\n[lut.level]\nsource = 'v.csv'\n";
    ASSERT_EQ(generate(scratch, keys).status, 0);
    scratch.write("side.cpp", "#include \"level.cuh\"\n#include \"paths.cuh\"\nint side" + side +
                                  "() { return 10 * t::paths<>::view().word(0, 0) + t::level{}(0.5f); }\n");
    const Outcome compiled = nvcc(scratch, "-c side.cpp -o " + side + ".o");
    ASSERT_EQ(compiled.status, 0) << compiled.err;
  }
  scratch.write("main.cpp", "int side1();\nint side2();\nint main() { return side2() - side1(); }\n");
  ASSERT_EQ(nvcc(scratch, "main.cpp 1.o 2.o -o both").status, 0);
  EXPECT_EQ(scratch.run("./both").status, 11);
}

TEST(StaticFor, LeavesNoSwitchAndNeverReadsWarpSize) {
  const Scratch scratch;
  const Outcome compiled = nvcc(scratch, "-ptx -o main.ptx " + quoted(source_path("examples/operations/main.cu")));
  ASSERT_EQ(compiled.status, 0) << compiled.err;
  const std::string ptx = scratch.read("main.ptx");
  // The multipliers of the first and the last row have become immediates.
  EXPECT_CONTAINS(ptx, ", 1019421");
  EXPECT_CONTAINS(ptx, ", 1000499");
  for (const char* absent : {"bra", "brx", "setp", "ld.const", "ld.global", "ld.local", "WARP_SZ"}) {
    EXPECT_EQ(ptx.find(absent), std::string::npos) << absent;
  }
}

}  // namespace
}  // namespace warptab::testing
