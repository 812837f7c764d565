// An embedded copy takes libraries that are new enough, fetches the others, and leaves its host's choices alone.
#include <gmock/gmock.h>

#include "cmake/consumer.hpp"
#include "cmake/local_archives.hpp"

namespace warptab::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class DependenciesSlow : public ::testing::Test, protected Consumer {
 protected:
  void SetUp() override {
    archives_ = declare_local_archives(scratch);
    if (archives_.empty()) GTEST_SKIP() << "the libraries are not all installed";
  }

  /// Configures a host with these lines around warptab, and gives the compile commands.
  std::string embed(const std::string& before, const std::string& after, const std::string& options = "") const {
    write_project(archives_ + before + "\nadd_subdirectory(\"" + source_path("").string() + "\" warptab)\n" + after);
    configure("prefix", "-G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON " + options);
    return scratch.read("build/compile_commands.json");
  }

  void install_fmt_8() const {
    scratch.write("prefix/lib/cmake/fmt/fmt-config.cmake", "add_library(fmt::fmt INTERFACE IMPORTED)\n");
    scratch.write("version.cmake",
                  "include(CMakePackageConfigHelpers)\nwrite_basic_package_version_file("
                  "prefix/lib/cmake/fmt/fmt-config-version.cmake VERSION 8.1.1 COMPATIBILITY AnyNewerVersion)\n");
    must("cmake -P version.cmake");
  }

 private:
  std::string archives_;
};

TEST_F(DependenciesSlow, AnOldLibraryIsPassedOver) {
  install_fmt_8();
  const std::string commands = embed(
      "set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)\n"
      "set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)",
      "");
  EXPECT_THAT(commands, HasSubstr("warptab_fmt-src/include"));
}

TEST_F(DependenciesSlow, AHostKeepsItsOldLibrary) {
  install_fmt_8();
  EXPECT_THAT(embed("find_package(fmt REQUIRED)", ""), HasSubstr("warptab_fmt-src/include"));
  EXPECT_CONTAINS(scratch.read("build/CMakeCache.txt"), "fmt_DIR:PATH=" + (scratch / "prefix/lib/cmake/fmt").string());
}

TEST_F(DependenciesSlow, AHostGetsTheLibrariesThatItAsksForLater) {
  scratch.write("pinned/CMakeLists.txt", "add_library(fmt INTERFACE)\nadd_library(fmt::fmt ALIAS fmt)\n");
  const std::string host = R"(
FetchContent_Declare(fmt SOURCE_DIR "${CMAKE_SOURCE_DIR}/pinned")
FetchContent_MakeAvailable(fmt)
get_target_property(folder fmt::fmt SOURCE_DIR)
find_package(Boost CONFIG QUIET PATHS nowhere NO_DEFAULT_PATH)
if(NOT folder MATCHES "pinned$" OR Boost_FOUND OR TARGET Boost::headers)
  message(FATAL_ERROR "the host got warptab's libraries")
endif()
)";
  EXPECT_THAT(embed("", host), Not(HasSubstr("warptab_fmt-src")));
  EXPECT_THAT(embed("", host, "-DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER"), HasSubstr("warptab_boost-src"));
}

TEST_F(DependenciesSlow, BoostIsFoundWithoutACMakePackage) {
  scratch.write("prefix/include/boost/version.hpp", "#define BOOST_VERSION 108500\n");
  const std::string commands = embed("", "");
  EXPECT_THAT(commands, HasSubstr("prefix/include"));
  EXPECT_THAT(commands, Not(HasSubstr("warptab_boost-src")));
}

TEST(TheDemoAlone, LooksForNothingThatOnlyTestsNeed) {
  const Consumer consumer;
  consumer.must("cmake -S " + quoted(source_path("")) +
                " -B build -G Ninja -DFETCHCONTENT_FULLY_DISCONNECTED=ON "
                "-DWARPTAB_TESTS=OFF -DWARPTAB_DEMO=ON -DWARPTAB_CUDA=OFF");
  EXPECT_CONTAINS(consumer.must("ninja -C build -t targets all"), "\nbin/demo:");
  EXPECT_EQ(consumer.scratch.run("grep -iE '^(MPI|GSL|CMAKE_Fortran|warptab_gtest)' build/CMakeCache.txt").out, "");
}

}  // namespace
}  // namespace warptab::testing
