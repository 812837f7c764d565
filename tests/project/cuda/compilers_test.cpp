#include <nvrtc.h>

#include "project/uses_headers.hpp"

namespace warptab::testing {
namespace {

void expect_nvcc_compiles(const std::string& options) {
  const Outcome outcome =
      compile_headers(Scratch(), "${CUDACXX:-nvcc} -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror " + options);
  EXPECT_EQ(outcome.status, 0) << options << "\n" << outcome.err;
}

void expect_nvrtc_compiles(int architecture) {
  nvrtcProgram program = nullptr;
  ASSERT_EQ(nvrtcCreateProgram(&program, headers_program().c_str(), "uses_headers.cu", 0, nullptr, nullptr),
            NVRTC_SUCCESS);
  const std::string target = "-arch=sm_" + std::to_string(architecture);
  const std::vector<std::string> includes = include_options();
  std::vector<const char*> options = {"-std=c++17", target.c_str()};
  for (const std::string& include : includes) options.push_back(include.c_str());
  EXPECT_EQ(nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()), NVRTC_SUCCESS);
  std::size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, '\0');
  nvrtcGetProgramLog(program, log.data());
  EXPECT_STREQ(log.c_str(), "") << target;
  nvrtcDestroyProgram(&program);
}

/// Those of the toolkit that warptab supports.
std::vector<int> supported_architectures() {
  int count = 0;
  nvrtcGetNumSupportedArchs(&count);
  std::vector<int> numbers(count);
  nvrtcGetSupportedArchs(numbers.data());
  std::erase_if(numbers, [](int number) { return number < 75; });
  return numbers;
}

TEST(Headers, CompileUnderNvccWithNoWarning) { expect_nvcc_compiles("-c -arch=sm_75 -rdc=true"); }

TEST(Headers, CompileUnderNvrtcWithNoWarning) { expect_nvrtc_compiles(90); }

TEST(HeadersSlow, LinkInADebugBuild) { expect_nvcc_compiles("-arch=sm_75 -O0 -g -G"); }

class ArchitectureSlow : public ::testing::TestWithParam<int> {};

TEST_P(ArchitectureSlow, CompilesTheHeadersWithNoWarning) {
  expect_nvcc_compiles("-c -arch=sm_" + std::to_string(GetParam()));
  expect_nvrtc_compiles(GetParam());
}

INSTANTIATE_TEST_SUITE_P(Every, ArchitectureSlow, ::testing::ValuesIn(supported_architectures()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace warptab::testing
