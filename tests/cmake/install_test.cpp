// warptab does its main job outside the checkout, however it got there.
#include "cmake/consumer.hpp"
#include "cmake/local_archives.hpp"

namespace warptab::testing {
namespace {

void make_package(const Consumer& consumer, const std::string& kind) {
  consumer.must("flock " + quoted(build_root()) + " cpack -G " + kind + " --config " +
                quoted(build_root() / "CPackConfig.cmake") + " -B \"$PWD/package\"");
}

TEST(Install, TheArchiveWorksAndBringsItsLibraries) {
  const Consumer consumer;
  make_package(consumer, "TGZ");
  consumer.must("mkdir prefix && tar -xf package/*.tar.gz -C prefix --strip-components=1");
  EXPECT_EQ(consumer.scratch.run("ldd prefix/bin/warptab | grep -E 'fmt|toml' | grep -v prefix/").out, "");
  consumer.configure("prefix");
  consumer.build();
  EXPECT_EQ(consumer.result(), "0.25 0.25");
}

TEST(Install, TheDebianPackageWorksAndNamesWhatItNeeds) {
  const Consumer consumer;
  if (consumer.scratch.run("command -v dpkg-shlibdeps").status != 0) GTEST_SKIP() << "no dpkg-dev";
  make_package(consumer, "DEB");
  const std::string depends = consumer.must("dpkg-deb --field package/*.deb Depends");
  EXPECT_CONTAINS(depends, "python3-jinja2");
  EXPECT_CONTAINS(depends, "libstdc++6");
  consumer.must(
      "dpkg-deb --extract package/*.deb root && cd root/usr/share && ls warptab/tables/LICENSE-joe-kuo.txt "
      "doc/warptab/LICENSE doc/warptab/NOTICE doc/warptab/licenses/CLI11.txt doc/warptab/CHANGELOG.md");
  consumer.configure("root/usr");
  consumer.build();
  EXPECT_EQ(consumer.result(), "0.25 0.25");
}

TEST(InstallSlow, TheInstalledQuickstartBuilds) {
  const Consumer consumer;
  if (consumer.scratch.run("command -v ${CUDACXX:-nvcc}").status != 0) GTEST_SKIP() << "no nvcc";
  consumer.install("prefix");
  consumer.must(
      "cmake -S prefix/share/doc/warptab/examples/quickstart -B build -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\"");
  EXPECT_CONTAINS(consumer.build(), "executable pricer");
}

// Both ways share one copy and one build folder, so that the generator is compiled once. Its libraries are fetched.
TEST(EmbeddedSlow, FetchContentAndAddSubdirectoryWorkAndLeaveTheHostAlone) {
  if (!std::filesystem::exists(source_path(".git"))) GTEST_SKIP() << "not a git checkout";
  const Consumer consumer;
  const std::string archives = declare_local_archives(consumer.scratch);
  const std::string fetch_all = archives.empty() ? "" : archives + "set(FETCHCONTENT_TRY_FIND_PACKAGE_MODE NEVER)\n";
  const auto guarded = [&](const std::string& embed) {
    // Settings that a host may have for its own code, and that must not break the generator.
    return fetch_all +
           "set(CMAKE_UNITY_BUILD ON)\n"
           "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY_QUICK \"${CMAKE_BINARY_DIR}/app\")\n"
           "set(CMAKE_CXX_FLAGS_QUICK \"-fno-rtti -Wall -Werror\")\n"
           "macro(state variable)\n"
           "  get_directory_property(options COMPILE_OPTIONS)\n"
           "  set(${variable} "
           "\"${CMAKE_CXX_FLAGS}|${CMAKE_CXX_STANDARD}|${CMAKE_BUILD_TYPE}|${BUILD_SHARED_LIBS}|${options}\")\n"
           "endmacro()\n"
           "state(before)\n" +
           embed +
           "\nstate(after)\n"
           "if(NOT before STREQUAL after OR TARGET test_support OR TARGET benchmarks OR TARGET demo)\n"
           "  message(FATAL_ERROR \"the host changed: ${before} to ${after}\")\n"
           "endif()\n";
  };
  consumer.write_project(guarded("include(FetchContent)\nFetchContent_Declare(warptab GIT_REPOSITORY \"file://" +
                                 source_path("").string() +
                                 "\" GIT_TAG ${revision} SOURCE_DIR \"${CMAKE_SOURCE_DIR}/warptab\" BINARY_DIR "
                                 "\"${CMAKE_BINARY_DIR}/warptab\")\nFetchContent_MakeAvailable(warptab)"));
  consumer.configure(
      "none", "-G Ninja -DCMAKE_BUILD_TYPE=Quick -Drevision=$(git -C " + quoted(source_path("")) + " rev-parse HEAD)");
  consumer.build();
  EXPECT_EQ(consumer.result(), "0.25 0.25");

  consumer.write_project(guarded("add_subdirectory(warptab)"));
  consumer.scratch.write("tables/first.txt", small_table(1));
  consumer.build();
  EXPECT_EQ(consumer.result(), "0.75 0.25");
  EXPECT_EQ(consumer.must("cmake --install build --prefix host >/dev/null && test ! -e host"), "");
}

}  // namespace
}  // namespace warptab::testing
