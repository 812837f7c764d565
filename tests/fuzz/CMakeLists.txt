warptab_test(parsers . LINK warptab_plan)

option(WARPTAB_FUZZ "Build bin/fuzz_parsers, with libFuzzer and the sanitizers; needs clang" OFF)
if(NOT WARPTAB_FUZZ)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "WARPTAB_FUZZ needs clang: configure a new build folder with CXX=clang++")
endif()

# The parsers are compiled again here, with instrumentation. What they call comes from the plain libraries.
set(parsers manifest/*.cpp read/*.cpp sobol/load/*.cpp lut/load/*.cpp blanks.cpp diagnostic.cpp inputs.cpp
            queries.cpp read_formula.cpp stream.cpp mapping.cpp randomisation_files.cpp lock.cpp)
list(TRANSFORM parsers PREPEND "${PROJECT_SOURCE_DIR}/generator/")
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ${parsers})
list(FILTER parsers EXCLUDE REGEX "/tune/[^/]*$")
add_executable(fuzz_parsers libfuzzer/main.cpp parsers.cpp ${parsers})
target_include_directories(fuzz_parsers PRIVATE .)
target_link_libraries(fuzz_parsers PRIVATE warptab_plan warptab_toml)
target_precompile_headers(fuzz_parsers PRIVATE <algorithm> <deque> <filesystem> <functional> <map> <optional> <set>
                          <span> <unordered_map> <fmt/format.h>)
set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
# The library's own checks catch an index that is past a container's end but within its capacity.
target_compile_options(fuzz_parsers PRIVATE ${sanitize} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
# The libraries hold these parsers too, in one object for each folder. The instrumented ones come first.
target_link_options(fuzz_parsers PRIVATE ${sanitize} LINKER:--allow-multiple-definition)
set_target_properties(fuzz_parsers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPTAB_BIN}")
