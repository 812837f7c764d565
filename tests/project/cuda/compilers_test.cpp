#include <nvrtc.h>

#include "project/uses_headers.hpp"

namespace warptab::testing {
namespace {

TEST(Headers, CompileUnderNvccForEveryArchitectureWithNoWarning) {
  const Scratch scratch;
  const std::string nvcc = "${CUDACXX:-nvcc} -c -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror";
  const auto architectures = split_csv(scratch.run("${CUDACXX:-nvcc} --list-gpu-code").out);
  ASSERT_FALSE(architectures.empty());
  std::string targets;
  for (const auto& line : architectures) {
    const std::string number = line.at(0).substr(3);
    if (std::stoi(number) >= 75) targets += " -gencode arch=compute_" + number + ",code=sm_" + number;
  }
  for (const std::string& options : {targets, std::string(" -arch=sm_75 -rdc=true")}) {
    const Outcome outcome = compile_headers(scratch, nvcc + options);
    EXPECT_EQ(outcome.status, 0) << options << "\n" << outcome.err;
  }
}

TEST(Headers, CompileUnderNvrtcForEveryArchitectureWithNoWarning) {
  int count = 0;
  ASSERT_EQ(nvrtcGetNumSupportedArchs(&count), NVRTC_SUCCESS);
  std::vector<int> numbers(count);
  ASSERT_EQ(nvrtcGetSupportedArchs(numbers.data()), NVRTC_SUCCESS);
  for (const int number : numbers) {
    if (number < 75) continue;
    const std::string architecture = "-arch=sm_" + std::to_string(number);
    nvrtcProgram program = nullptr;
    ASSERT_EQ(nvrtcCreateProgram(&program, headers_program().c_str(), "uses_headers.cu", 0, nullptr, nullptr),
              NVRTC_SUCCESS);
    const std::vector<std::string> includes = include_options();
    std::vector<const char*> options = {"-std=c++17", architecture.c_str()};
    for (const std::string& include : includes) options.push_back(include.c_str());
    EXPECT_EQ(nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()), NVRTC_SUCCESS);
    std::size_t size = 0;
    nvrtcGetProgramLogSize(program, &size);
    std::string log(size, '\0');
    nvrtcGetProgramLog(program, log.data());
    EXPECT_STREQ(log.c_str(), "") << architecture;
    nvrtcDestroyProgram(&program);
  }
}

}  // namespace
}  // namespace warptab::testing
