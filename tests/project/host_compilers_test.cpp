#include "project/uses_headers.hpp"

namespace warptab::testing {
namespace {

class HostCompiler : public ::testing::TestWithParam<std::string> {
 protected:
  static void build_and_run(const std::string& optimisation) {
    const Scratch scratch;
    if (scratch.run("command -v " + GetParam()).status != 0) GTEST_SKIP() << GetParam() << " is not installed";
    const Outcome outcome =
        compile_headers(scratch, GetParam() + " " + optimisation + " -Wall -Wextra -Wpedantic -Werror -x c++");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(scratch.run("./a.out").status, 0);
  }
};

TEST_P(HostCompiler, BuildsTheCheckedInHeadersWithNoWarning) { build_and_run("-O2"); }

TEST_P(HostCompiler, BuildsThemUnoptimised) { build_and_run("-O0"); }

INSTANTIATE_TEST_SUITE_P(Headers, HostCompiler, ::testing::Values("g++", "clang++"));

TEST(Headers, NameTheToolkitAndArchitectureThatTheyNeed) {
  EXPECT_CONTAINS(compile_headers(Scratch(), "c++ -E -x c++ -D__CUDACC_VER_MAJOR__=11").err,
                  "needs CUDA 12.0 or later");
  EXPECT_CONTAINS(compile_headers(Scratch(), "c++ -E -x c++ -D__CUDA_ARCH__=520").err, "needs sm_75 or later");
  EXPECT_CONTAINS(compile_headers(Scratch(), "c++ -E -x c++ -D__clang__ -D__CUDA__").err, "needs nvcc");
}

}  // namespace
}  // namespace warptab::testing
