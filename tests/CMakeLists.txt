include(GoogleTest)

add_library(test_support STATIC support/support.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC GTest::gtest_main GTest::gmock warptab::core PRIVATE warptab_base)

# A test program that links this runs kernel bodies on the CPU.
add_library(cpu_warp STATIC support/cpu_warp.cpp)
target_include_directories(cpu_warp PUBLIC .)
target_link_libraries(cpu_warp PUBLIC warptab::core)
target_compile_definitions(cpu_warp INTERFACE "WARPTAB_WARP_HEADER=<support/cpu_warp.hpp>")

# warptab_test(NAME FOLDER [GPU] [SLOW] [LINK TARGET...]) makes bin/test_NAME from the folder's sources,
# or from one file.
# Tests that need a GPU carry the label "gpu", and skip where there is none. A suite whose name ends in Slow is
# left to ./dev check, and so is a SLOW program, which is not even built before then.
function(warptab_test name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "GPU;SLOW" "" LINK)
  set(sources "${folder}")
  if(NOT folder MATCHES "\\.(cpp|cu)$")
    warptab_sources(sources "${folder}")
  endif()
  if(NOT sources)
    return()
  endif()
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_support ${arg_LINK})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPTAB_BIN}")
  # A test of the runtime is optimised, as a user's program is, since the runtime is mostly headers. The other tests
  # spend their time in libraries or child processes, and are built as quickly as possible.
  if(NOT CMAKE_CURRENT_SOURCE_DIR MATCHES "/tests/runtime/")
    warptab_combine_folders(test_${name})
    target_compile_options(test_${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")
  endif()
  set(label cpu)
  if(arg_GPU)
    set(label gpu)
    set_property(GLOBAL APPEND PROPERTY warptab_gpu_tests test_${name})
  endif()
  if(arg_SLOW)
    set_target_properties(test_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_test(NAME ${name}.Slow.Builds
             COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --config $<CONFIG> --target test_${name})
    set_tests_properties(${name}.Slow.Builds PROPERTIES FIXTURES_SETUP ${name} RESOURCE_LOCK build_tree)
    add_test(NAME ${name}.Slow.Passes COMMAND test_${name})
    set_tests_properties(${name}.Slow.Passes PROPERTIES FIXTURES_REQUIRED ${name} LABELS ${label})
  else()
    gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         TEST_PREFIX "${name}." PROPERTIES LABELS ${label} TIMEOUT 1800)
  endif()
endfunction()

# Tests find their files through these links, so no path is compiled into them.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/source" SYMBOLIC)

foreach(stage manifest read lut plan emit)
  warptab_test(${stage} ${stage} LINK warptab_${stage} warptab_manifest rapidcheck)
endforeach()
warptab_test(sobol sobol LINK warptab_report rapidcheck)
warptab_test(cli cli LINK warptab_json)
if(TARGET test_cli)
  add_dependencies(test_cli warptab)
endif()

if(WARPTAB_HAS_CUDA)
  add_subdirectory(cli/tune)
endif()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt runtime/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
