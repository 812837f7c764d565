# Each library is found where it is installed, or else fetched at a pinned release.

include(FetchContent)

# warptab_dependency(PACKAGE TARGET URL [SOURCE_SUBDIR DIR]) does nothing if a host project has that target already.
# Imported targets stay within warptab's directory. Fetched libraries add no install rules to ours.
macro(warptab_dependency package target url)
  if(NOT TARGET ${target})
    FetchContent_Declare(${package} URL ${url} ${ARGN} FIND_PACKAGE_ARGS CONFIG)
    FetchContent_MakeAvailable(${package})
    FetchContent_GetProperties(${package} SOURCE_DIR warptab_fetched)
    if(warptab_fetched AND EXISTS "${warptab_fetched}/CMakeLists.txt" AND "${ARGN}" STREQUAL "")
      set_property(DIRECTORY "${warptab_fetched}" PROPERTY EXCLUDE_FROM_ALL ON)
    endif()
  endif()
endmacro()

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
# CMake 4 refuses a project that asks for less, as RapidCheck does.
set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
# Fetched libraries are not installed, so they are linked in.
set(BUILD_SHARED_LIBS OFF)
set(HWY_ENABLE_TESTS OFF)
set(HWY_ENABLE_EXAMPLES OFF)
set(HWY_ENABLE_CONTRIB OFF)
set(BENCHMARK_ENABLE_TESTING OFF)

find_package(Threads REQUIRED)
warptab_dependency(hwy hwy::hwy https://github.com/google/highway/archive/refs/tags/1.0.7.tar.gz)
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()

# The rest serve the generator, which is not built when another is given.
if(WARPTAB_EXECUTABLE)
  return()
endif()

warptab_dependency(CLI11 CLI11::CLI11 https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz)
warptab_dependency(tomlplusplus tomlplusplus::tomlplusplus
                   https://github.com/marzer/tomlplusplus/archive/refs/tags/v3.4.0.tar.gz)
warptab_dependency(nlohmann_json nlohmann_json::nlohmann_json
                   https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz)
warptab_dependency(fmt fmt::fmt https://github.com/fmtlib/fmt/archive/refs/tags/10.2.1.tar.gz)

# Boost and xxHash are used as headers alone.
warptab_dependency(Boost Boost::headers https://archives.boost.io/release/1.83.0/source/boost_1_83_0.tar.bz2
                   SOURCE_SUBDIR none)
if(NOT TARGET Boost::headers)
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE "${boost_SOURCE_DIR}")
endif()

find_path(WARPTAB_XXHASH_DIR xxhash.h)
if(NOT WARPTAB_XXHASH_DIR)
  FetchContent_Declare(xxHash URL https://github.com/Cyan4973/xxHash/archive/refs/tags/v0.8.2.tar.gz SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(xxHash)
  set(WARPTAB_XXHASH_DIR "${xxhash_SOURCE_DIR}")
endif()
add_library(warptab_xxhash INTERFACE IMPORTED)
target_include_directories(warptab_xxhash INTERFACE "${WARPTAB_XXHASH_DIR}")
target_compile_definitions(warptab_xxhash INTERFACE XXH_INLINE_ALL)

if(WARPTAB_TESTS)
  warptab_dependency(GTest GTest::gmock https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz)
  warptab_dependency(rapidcheck rapidcheck https://github.com/emil-e/rapidcheck/archive/08b5058.tar.gz)
endif()
if(WARPTAB_BENCHMARKS)
  warptab_dependency(benchmark benchmark::benchmark https://github.com/google/benchmark/archive/refs/tags/v1.8.3.tar.gz)
endif()
