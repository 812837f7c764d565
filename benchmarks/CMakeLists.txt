add_library(bench_harness STATIC harness/harness.cpp)
target_include_directories(bench_harness PUBLIC .)
target_link_libraries(bench_harness PUBLIC warptab::core PRIVATE benchmark::benchmark)

add_custom_target(benchmarks)
add_dependencies(benchmarks warptab)

# warptab_benchmark(NAME [LINK TARGET...]) makes bin/bench_NAME from the current folder's sources.
function(warptab_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  warptab_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
  add_executable(bench_${name} ${sources})
  target_link_libraries(bench_${name} PRIVATE bench_harness ${arg_LINK})
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPTAB_BIN}")
  add_dependencies(benchmarks bench_${name})
  set_property(GLOBAL APPEND PROPERTY warptab_benchmarks bench_${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
