# The libraries of the tests and benchmarks. Unlike the product's, one that is fetched is built by its own CMake files.

# warptab_test_dependency(PACKAGE MINIMUM TARGET DOWNLOAD...) makes sure that TARGET exists.
function(warptab_test_dependency package minimum target)
  string(TOLOWER ${package} name)
  warptab_find_library(${name} ${package} "${minimum}" ${target})
  if(TARGET ${target})
    return()
  endif()
  # These make the library's options follow the variables below, and CMake 4 accept RapidCheck.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  set(BUILD_SHARED_LIBS OFF)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  FetchContent_Declare(warptab_${name} ${ARGN} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(warptab_${name})
  add_subdirectory("${warptab_${name}_SOURCE_DIR}" "${warptab_${name}_BINARY_DIR}" EXCLUDE_FROM_ALL)
endfunction()

if(WARPTAB_TESTS)
  warptab_test_dependency(GTest 1.12 GTest::gmock
                          URL https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz
                          URL_HASH SHA256=8ad598c73ad796e0d8280b082cebd82a630d73e73cd3c70057938a6501bba5d7)
  # RapidCheck has no releases.
  set(sha512 79f1e869a3c55f62d3609cc4b3a56977f720c3eacf5e1792aa3a9bd5ab90aa07)
  string(APPEND sha512 7371bc0902d6c31503885f9ebcc633ed242ae6995866cb46fd12afdf425500e3)
  warptab_test_dependency(
    rapidcheck "" rapidcheck
    URL https://github.com/emil-e/rapidcheck/archive/ff6af6fc683159deb51c543b065eba14dfcf329b.tar.gz
    URL_HASH SHA512=${sha512})
endif()
if(WARPTAB_BENCHMARKS)
  warptab_test_dependency(benchmark 1.7 benchmark::benchmark
                          URL https://github.com/google/benchmark/archive/refs/tags/v1.8.3.tar.gz
                          URL_HASH SHA256=6bc180a57d23d4d9515519f92b0c83d61b05b5bab188961f36ac7b06b0d9e9ce)
endif()
