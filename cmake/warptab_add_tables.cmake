# warptab_add_tables(TARGET MANIFEST FILE [TEMPLATES DIR] [ARCH sm_NN] [C_LIBRARY NAME])
#
# Makes a static library TARGET. Linking it puts the manifest's generated headers on the include path, and they
# follow every file that they were made from. Set WARPTAB_EXECUTABLE to a host build when cross-compiling.
# C_LIBRARY also makes a shared library NAME, which has the C API and NAME_find, declared in NAME.h.

include_guard(GLOBAL)

# The functions keep these policies, whatever version the calling project asks for.
cmake_policy(PUSH)
cmake_policy(VERSION 3.24...3.31)

include("${CMAKE_CURRENT_LIST_DIR}/warptab_table_names.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/warptab_architectures.cmake")

# The first Python on the path that can render. The build uses this one, whatever the path is then.
function(_warptab_find_python)
  get_property(checked GLOBAL PROPERTY warptab_checked_python)
  if(NOT WARPTAB_PYTHON)
    # After pip install, this file lies in an environment that has Jinja2, whether or not that is on the path.
    string(REGEX MATCH "^(.*)/lib(64)?/python[^/]*/site-packages/" in_wheel "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    if(in_wheel)
      set(in_wheel "${CMAKE_MATCH_1}/bin/python3")
    endif()
    set(candidates "$ENV{WARPTAB_PYTHON}" "${in_wheel}" "${Python3_EXECUTABLE}" python3 /usr/bin/python3)
  elseif(WARPTAB_PYTHON STREQUAL "${checked}")
    return()
  else()
    set(candidates "${WARPTAB_PYTHON}")
  endif()
  foreach(candidate IN LISTS candidates)
    if(candidate)
      # ChainableUndefined marks Jinja2 2.11.
      execute_process(COMMAND "${candidate}" -c
                              "import jinja2, sys; jinja2.ChainableUndefined; print(sys.executable, end='')"
                      RESULT_VARIABLE missing OUTPUT_VARIABLE python ERROR_QUIET)
      if(NOT missing)
        set(WARPTAB_PYTHON "${python}" CACHE FILEPATH "A Python that has Jinja2" FORCE)
        set_property(GLOBAL PROPERTY warptab_checked_python "${python}")
        return()
      endif()
    endif()
  endforeach()
  message(FATAL_ERROR "warptab needs a Python with Jinja2 2.11 or later: install python3-jinja2, or set WARPTAB_PYTHON")
endfunction()

function(_warptab_find_generator variable)
  if(WARPTAB_EXECUTABLE)
    set(${variable} "${WARPTAB_EXECUTABLE}" PARENT_SCOPE)
  elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "warptab_add_tables: set WARPTAB_EXECUTABLE to a warptab that runs on this machine")
  else()
    set(${variable} "$<TARGET_FILE:warptab::generator>" PARENT_SCOPE)
  endif()
endfunction()

# Has CMake run again when the manifest changes, and when a file appears that can be in no depfile yet: the lock file,
# or another template. `listing` is a file that changes whenever one of those comes or goes.
function(_warptab_watch manifest templates listing)
  cmake_path(REPLACE_EXTENSION manifest LAST_ONLY lock OUTPUT_VARIABLE lock)
  # What would make a pattern, split a list or end a string matches as any one letter.
  string(REGEX REPLACE "[][*;$\"]" "?" patterns "${lock}")
  if(templates)
    string(REGEX REPLACE "[][*;$\"]" "?" templates "${templates}")
    list(APPEND patterns "${templates}/*.j2")
  endif()
  file(GLOB optional CONFIGURE_DEPENDS ${patterns})
  file(CONFIGURE OUTPUT "${listing}" CONTENT "@optional@\n" @ONLY)

  if(manifest MATCHES ";")
    file(CREATE_LINK "${manifest}" "${listing}.manifest" SYMBOLIC)
    set(manifest "${listing}.manifest")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
endfunction()

# Makes the target TARGET_generate, which runs `warptab generate ARGUMENTS` to write OUTPUTS into ROOT/include.
function(_warptab_add_generate_step target root)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ARGUMENTS;OUTPUTS;DEPENDS")
  _warptab_find_python()
  _warptab_find_generator(generator)
  set(byproducts "")
  set(forget_old_inputs "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    # Make ignores BYPRODUCTS, and touches every OUTPUT. An idle rule makes a missing file outdate the stamp.
    foreach(output IN LISTS arg_OUTPUTS)
      add_custom_command(OUTPUT "${output}" COMMAND "${CMAKE_COMMAND}" -E true COMMENT "" VERBATIM)
    endforeach()
    list(APPEND arg_DEPENDS ${arg_OUTPUTS})
    # CMake adds each depfile to the old entries, so a renamed input would stay missing for ever.
    set(forget_old_inputs COMMAND "${CMAKE_COMMAND}" -E rm -f
        "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}_generate.dir/compiler_depend.internal")
  else()
    set(byproducts BYPRODUCTS ${arg_OUTPUTS})
  endif()

  add_custom_command(
    OUTPUT "${root}/stamp"
    ${byproducts}
    COMMAND "${CMAKE_COMMAND}" -E env "WARPTAB_PYTHON=${WARPTAB_PYTHON}" "${generator}" generate ${arg_ARGUMENTS}
            -o "${root}/include" --exclusive --depfile "${root}/stamp.d" --stamp "${root}/stamp"
    ${forget_old_inputs}
    DEPENDS "${generator}" ${arg_DEPENDS}
    DEPFILE "${root}/stamp.d"
    COMMENT "Generating tables for ${target}"
    VERBATIM)
  add_custom_target(${target}_generate DEPENDS "${root}/stamp")
endfunction()

# Writes STEM.cu, or STEM.cpp in a project without CUDA, which includes the generated files that follow.
function(_warptab_write_unit variable stem)
  if(CMAKE_CUDA_COMPILER_LOADED)
    set(unit "${stem}.cu")
  elseif(CMAKE_CXX_COMPILER_LOADED)
    set(unit "${stem}.cpp")
  else()
    message(FATAL_ERROR "warptab_add_tables: enable the language CUDA or CXX first")
  endif()
  list(TRANSFORM ARGN REPLACE ".+" "#include \"include/\\0\"\n" OUTPUT_VARIABLE includes)
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT "${unit}" CONTENT "@includes@" @ONLY)
  set(${variable} "${unit}" PARENT_SCOPE)
endfunction()

function(_warptab_add_c_library library tables root)
  _warptab_write_unit(unit "${root}/c_library" ${library}.inc)
  add_library(${library} SHARED "${unit}")
  target_link_libraries(${library} PRIVATE ${tables} warptab::runtime)
  # Its callers get the headers, and need no C++ compiler. Two such libraries in a program share no table.
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${root}/include>"
                             "$<BUILD_INTERFACE:$<TARGET_PROPERTY:warptab::core,INTERFACE_INCLUDE_DIRECTORIES>>")
  set_target_properties(${library} PROPERTIES CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
endfunction()

function(warptab_add_tables target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MANIFEST;TEMPLATES;ARCH;C_LIBRARY" "")
  if(NOT arg_MANIFEST OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: warptab_add_tables(TARGET MANIFEST FILE [TEMPLATES DIR] [ARCH sm_NN] [C_LIBRARY NAME])")
  endif()
  if(CMAKE_CUDA_COMPILER_LOADED AND NOT CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
    message(FATAL_ERROR "warptab_add_tables: the CUDA compiler must be nvcc, since ${CMAKE_CUDA_COMPILER_ID} puts "
                        "tables in the wrong memory. Set CMAKE_CUDA_COMPILER to nvcc in a new build folder; clang can "
                        "still be CMAKE_CUDA_HOST_COMPILER.")
  endif()
  cmake_path(ABSOLUTE_PATH arg_MANIFEST NORMALIZE)
  if(NOT EXISTS "${arg_MANIFEST}")
    message(FATAL_ERROR "warptab_add_tables: there is no manifest ${arg_MANIFEST}")
  endif()

  _warptab_table_names(names "${arg_MANIFEST}")
  list(TRANSFORM names APPEND .cuh OUTPUT_VARIABLE headers)
  list(TRANSFORM names APPEND .cu OUTPUT_VARIABLE definitions)
  string(REPLACE ";" "$<SEMICOLON>" arguments "${arg_MANIFEST}")
  if(arg_TEMPLATES)
    cmake_path(ABSOLUTE_PATH arg_TEMPLATES NORMALIZE)
    string(REPLACE ";" "$<SEMICOLON>" templates "${arg_TEMPLATES}")
    list(APPEND arguments --templates "${templates}")
  endif()
  if(arg_ARCH)
    list(APPEND arguments --arch "${arg_ARCH}")
  endif()
  if(arg_C_LIBRARY)
    list(APPEND arguments --c-library "${arg_C_LIBRARY}")
    list(APPEND headers "${arg_C_LIBRARY}.h" "${arg_C_LIBRARY}.inc")
  endif()

  set(root "${CMAKE_CURRENT_BINARY_DIR}/${target}.warptab")
  set(outputs ${headers} ${definitions})
  list(TRANSFORM outputs PREPEND "${root}/include/")
  _warptab_watch("${arg_MANIFEST}" "${arg_TEMPLATES}" "${root}/optional-inputs")
  _warptab_add_generate_step(${target} "${root}" ARGUMENTS ${arguments} OUTPUTS ${outputs}
                             DEPENDS "${root}/optional-inputs")

  # One translation unit holds every NAME.cu, most of which are empty.
  _warptab_write_unit(unit "${root}/definitions" ${definitions})
  add_library(${target} STATIC "${unit}")
  add_dependencies(${target} ${target}_generate)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${root}/include>")
  target_link_libraries(${target} PUBLIC warptab::core)
  if(CMAKE_CUDA_COMPILER_LOADED)
    target_compile_features(${target} PUBLIC cuda_std_17)
    _warptab_follow_architectures(${target})
  endif()
  # Relocatable device code serves consumers with and without it.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_SEPARABLE_COMPILATION ON)
  # Two shared libraries that hold these tables must each register them with their own CUDA runtime.
  set_target_properties(${target} PROPERTIES CUDA_VISIBILITY_PRESET hidden)
  target_link_options(${target} INTERFACE "$<DEVICE_LINK:-Xcompiler=-fvisibility=hidden>")

  if(arg_C_LIBRARY)
    _warptab_add_c_library(${arg_C_LIBRARY} ${target} "${root}")
  endif()
endfunction()

cmake_policy(POP)
