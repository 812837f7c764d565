option(WARPTAB_FUZZ "Build bin/fuzz_parsers, with libFuzzer and the sanitizers; needs clang" OFF)
if(NOT WARPTAB_FUZZ)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "WARPTAB_FUZZ needs clang: configure a new build folder with CXX=clang++")
endif()

# The parsers are compiled again here, so that the rest of the build is not instrumented.
set(root "${PROJECT_SOURCE_DIR}/generator")
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS "${root}/manifest/*.cpp" "${root}/read/*.cpp" "${root}/sobol/reading/*.cpp"
     "${root}/lut/sampling/*.cpp")
add_executable(fuzz_parsers parsers.cpp ${parsers} "${root}/lut/samples.cpp" "${root}/sobol/verify/stream.cpp"
               "${root}/sobol/built_in.cpp" "${root}/sobol/gf2.cpp" "${root}/sobol/randomisation_files.cpp"
               "${root}/sobol/reading.cpp" "${root}/sobol/recurrence.cpp")
target_link_libraries(fuzz_parsers PRIVATE warptab_base tomlplusplus::tomlplusplus)
set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_parsers PRIVATE ${sanitize} -O1 -gline-tables-only)
target_link_options(fuzz_parsers PRIVATE ${sanitize})
set_target_properties(fuzz_parsers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPTAB_BIN}")
