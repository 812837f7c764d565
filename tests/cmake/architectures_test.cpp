// Which GPUs the kernels and the tables libraries are compiled for.
#include "cmake/consumer.hpp"

namespace warptab::testing {
namespace {

/// What warptab chooses for its own kernels with CUDA 12.0, where nvidia-smi runs these commands.
Outcome chosen_architectures(const std::string& nvidia_smi) {
  const Scratch scratch;
  scratch.write("nvidia-smi", "#!/bin/sh\n" + nvidia_smi + "\n");
  scratch.write("nvcc", "#!/bin/sh\nprintf 'compute_%s\\n' 50 61 75 80 86 89 90\n");
  scratch.write("choose.cmake", "cmake_policy(VERSION 3.24)\ninclude(\"" +
                                    source_path("cmake/gpu_architecture.cmake").string() +
                                    "\")\nwarptab_gpu_architectures(chosen ./nvcc)\nmessage(STATUS \"${chosen}\")\n");
  return scratch.run("chmod +x nvcc nvidia-smi && PATH=\"$PWD:$PATH\" cmake -P choose.cmake");
}

TEST(OwnKernels, AreBuiltForTheGpusThatCanRunThem) {
  EXPECT_EQ(chosen_architectures("echo 8.6; echo 7.5; echo 8.6").out, "-- 86;75\n");
  EXPECT_EQ(chosen_architectures("echo 12.0").out, "-- 90-virtual\n");
  EXPECT_EQ(chosen_architectures("echo 6.1; echo 8.0").out, "-- 80\n");
}

TEST(OwnKernels, StillBuildWithAnOldGpuOrDriver) {
  const Outcome old_gpu = chosen_architectures("echo 6.1");
  EXPECT_EQ(old_gpu.out, "-- 90\n");
  EXPECT_CONTAINS(old_gpu.err, "needs compute capability 7.5");
  EXPECT_EQ(chosen_architectures("echo 'NVML library version: 580.1'; exit 18").out, "-- 90\n");
}

TEST(TablesLibrary, FollowsTheArchitecturesOfItsUsersOrSaysWhyNot) {
  const Consumer consumer;
  if (consumer.scratch.run("command -v ${CUDACXX:-nvcc}").status != 0) GTEST_SKIP() << "no nvcc";
  consumer.install("prefix");
  consumer.write_project("set(CMAKE_CUDA_ARCHITECTURES 75)\nenable_language(CUDA)\nfind_package(warptab REQUIRED)");
  consumer.scratch.write("app/main.cu", "int main() {}\n");
  const auto architectures = [&](const std::string& settings) {
    consumer.scratch.write("app/CMakeLists.txt",
                           "add_library(between INTERFACE)\nadd_library(my::between ALIAS between)\n"
                           "target_link_libraries(between INTERFACE $<BUILD_INTERFACE:tables>)\n"
                           "add_executable(far main.cu)\ntarget_link_libraries(far PRIVATE my::between)\n"
                           "add_executable(near main.cu)\ntarget_link_libraries(near PRIVATE tables)\n"
                           "add_executable(unrelated main.cu)\n" +
                               settings);
    consumer.configure("prefix", "-G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
    return consumer.must("grep definitions.cu build/compile_commands.json | grep -o 'sm_[0-9]*' | sort -u | xargs");
  };
  const std::string near_on_80 = "set_target_properties(near PROPERTIES CUDA_ARCHITECTURES 80)\n";
  EXPECT_EQ(architectures(near_on_80 + "set_target_properties(far PROPERTIES CUDA_ARCHITECTURES 90)"), "sm_80 sm_90\n");
  EXPECT_CONTAINS(architectures(near_on_80 + "set_target_properties(far PROPERTIES CUDA_ARCHITECTURES all)"), "sm_86");
  EXPECT_CONTAINS(error_of([&] { architectures("target_compile_options(far PRIVATE -arch=sm_90)"); }),
                  "far names its GPU architectures in compile options");
}

TEST(TablesLibrary, RefusesClangAsTheCudaCompiler) {
  const Consumer consumer(
      "find_package(warptab REQUIRED)\nset(CMAKE_CUDA_COMPILER_LOADED ON)\nset(CMAKE_CUDA_COMPILER_ID Clang)");
  consumer.install("prefix");
  EXPECT_CONTAINS(error_of([&] { consumer.configure("prefix"); }), "the CUDA compiler must be nvcc");
}

}  // namespace
}  // namespace warptab::testing
