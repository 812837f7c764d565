# Each library is found where it is installed, or else fetched at a pinned release.

include(FetchContent)

# warptab_dependency(PACKAGE URL [SOURCE_SUBDIR DIR])
# Imported targets stay within warptab's directory. Fetched libraries add no install rules to ours.
macro(warptab_dependency package url)
  FetchContent_Declare(${package} URL ${url} ${ARGN} FIND_PACKAGE_ARGS CONFIG)
  FetchContent_MakeAvailable(${package})
  if(${package}_POPULATED AND NOT ${package}_FOUND)
    FetchContent_GetProperties(${package} SOURCE_DIR warptab_fetched)
    if(EXISTS "${warptab_fetched}/CMakeLists.txt" AND "${ARGN}" STREQUAL "")
      set_property(DIRECTORY "${warptab_fetched}" PROPERTY EXCLUDE_FROM_ALL ON)
    endif()
  endif()
endmacro()

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(HWY_ENABLE_TESTS OFF)
set(HWY_ENABLE_EXAMPLES OFF)
set(HWY_ENABLE_CONTRIB OFF)
set(BENCHMARK_ENABLE_TESTING OFF)

warptab_dependency(CLI11 https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz)
warptab_dependency(tomlplusplus https://github.com/marzer/tomlplusplus/archive/refs/tags/v3.4.0.tar.gz)
warptab_dependency(nlohmann_json https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz)
warptab_dependency(fmt https://github.com/fmtlib/fmt/archive/refs/tags/10.2.1.tar.gz)
warptab_dependency(hwy https://github.com/google/highway/archive/refs/tags/1.0.7.tar.gz)
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()

# Boost and xxHash are used as headers alone.
warptab_dependency(Boost https://archives.boost.io/release/1.83.0/source/boost_1_83_0.tar.bz2 SOURCE_SUBDIR none)
if(NOT TARGET Boost::headers)
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE "${boost_SOURCE_DIR}")
endif()

find_path(WARPTAB_XXHASH_DIR xxhash.h)
if(NOT WARPTAB_XXHASH_DIR)
  warptab_dependency(xxHash https://github.com/Cyan4973/xxHash/archive/refs/tags/v0.8.2.tar.gz SOURCE_SUBDIR none)
  set(WARPTAB_XXHASH_DIR "${xxhash_SOURCE_DIR}")
endif()
add_library(warptab_xxhash INTERFACE IMPORTED)
target_include_directories(warptab_xxhash INTERFACE "${WARPTAB_XXHASH_DIR}")
target_compile_definitions(warptab_xxhash INTERFACE XXH_INLINE_ALL)

find_package(Threads REQUIRED)

if(WARPTAB_TESTS)
  warptab_dependency(GTest https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz)
  warptab_dependency(rapidcheck https://github.com/emil-e/rapidcheck/archive/08b5058.tar.gz)
endif()
if(WARPTAB_BENCHMARKS)
  warptab_dependency(benchmark https://github.com/google/benchmark/archive/refs/tags/v1.8.3.tar.gz)
endif()
