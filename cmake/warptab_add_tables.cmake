# warptab_add_tables(TARGET MANIFEST FILE [TEMPLATES DIR] [ARCH sm_NN] [C_LIBRARY NAME])
#
# Makes a static library TARGET. Linking it puts the manifest's generated headers on the include path, and they
# follow every file that they were made from. Set WARPTAB_EXECUTABLE to a host build when cross-compiling.
# C_LIBRARY also makes a shared library NAME, which has the C API and NAME_find, declared in NAME.h.

include_guard(GLOBAL)

# The functions keep these policies, whatever version the calling project asks for.
cmake_policy(PUSH)
cmake_policy(VERSION 3.24...3.31)

# The first Python on the path that can render. The build uses this one, whatever the path is then.
function(_warptab_find_python)
  if(NOT WARPTAB_PYTHON)
    set(candidates "$ENV{WARPTAB_PYTHON}" "${Python3_EXECUTABLE}" python3 /usr/bin/python3)
  else()
    set(candidates "${WARPTAB_PYTHON}")
  endif()
  foreach(candidate IN LISTS candidates)
    if(candidate)
      execute_process(COMMAND "${candidate}" -c "import jinja2, sys; print(sys.executable, end='')"
                      RESULT_VARIABLE missing OUTPUT_VARIABLE python ERROR_QUIET)
      if(NOT missing)
        set(WARPTAB_PYTHON "${python}" CACHE FILEPATH "A Python that has Jinja2" FORCE)
        return()
      endif()
    endif()
  endforeach()
  message(FATAL_ERROR "warptab needs a Python with Jinja2. Install python3-jinja2, or set WARPTAB_PYTHON.")
endfunction()

# Ninja must know the outputs before the build, and an embedded generator does not exist by then. So the table
# names are read here, from section headers and dotted keys.
function(_warptab_table_names variable manifest)
  file(STRINGS "${manifest}" text NEWLINE_CONSUME ENCODING UTF-8)
  string(ASCII 13 return)
  string(REPLACE "${return}" "\n" text "\n${text}")
  string(REGEX REPLACE "\"\"\"([^\"]|\"[^\"])*\"\"\"|'''([^']|'[^'])*'''" "" text "${text}")
  string(REGEX REPLACE "[ \t\"']" "" text "${text}")
  string(REGEX REPLACE "\n\\[([A-Za-z0-9_.]+)\\]" "\n@\\1=" text "${text}")
  string(REGEX MATCHALL "\n@?[A-Za-z0-9_.]+=" entries "${text}")
  set(section "")
  set(names "")
  foreach(entry IN LISTS entries)
    string(REGEX REPLACE "[\n=]" "" key "${entry}")
    if(key MATCHES "^@(.*)")
      set(section "${CMAKE_MATCH_1}.")
      set(key "")
    endif()
    if("${section}${key}" MATCHES "^(sobol|lut)$")
      message(FATAL_ERROR "${manifest}: CMake cannot list the tables in `${key} = {...}`; write [${key}.NAME] sections")
    elseif("${section}${key}" MATCHES "^(sobol|lut)\\.([A-Za-z0-9_]+)")
      list(APPEND names "${CMAKE_MATCH_2}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES names)
  set(${variable} "${names}" PARENT_SCOPE)
endfunction()

function(warptab_add_tables target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MANIFEST;TEMPLATES;ARCH;C_LIBRARY" "")
  if(NOT arg_MANIFEST OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: warptab_add_tables(TARGET MANIFEST FILE [TEMPLATES DIR] [ARCH sm_NN] [C_LIBRARY NAME])")
  endif()
  cmake_path(ABSOLUTE_PATH arg_MANIFEST NORMALIZE OUTPUT_VARIABLE manifest)
  if(NOT EXISTS "${manifest}")
    message(FATAL_ERROR "warptab_add_tables: there is no manifest ${manifest}")
  endif()
  _warptab_find_python()

  if(WARPTAB_EXECUTABLE)
    set(generator "${WARPTAB_EXECUTABLE}")
  elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "warptab_add_tables: set WARPTAB_EXECUTABLE to a warptab that runs on this machine")
  else()
    set(generator "$<TARGET_FILE:warptab::generator>")
  endif()

  set(root "${CMAKE_CURRENT_BINARY_DIR}/${target}.warptab")
  set(folder "${root}/include")
  set(stamp "${root}/stamp")
  set(arguments "")
  set(depends "${manifest}" "${generator}")
  if(arg_TEMPLATES)
    cmake_path(ABSOLUTE_PATH arg_TEMPLATES NORMALIZE)
    list(APPEND arguments --templates "${arg_TEMPLATES}")
  endif()
  if(arg_ARCH)
    list(APPEND arguments --arch "${arg_ARCH}")
  endif()

  # Files that can appear later, and so are in no depfile: the lock file, and new overrides.
  cmake_path(REPLACE_EXTENSION manifest LAST_ONLY lock OUTPUT_VARIABLE lock)
  string(REGEX REPLACE "([[*?])" "[\\1]" lock "${lock}")
  file(GLOB optional CONFIGURE_DEPENDS "${lock}")
  if(arg_TEMPLATES)
    string(REGEX REPLACE "([[*?])" "[\\1]" templates "${arg_TEMPLATES}")
    file(GLOB overrides CONFIGURE_DEPENDS "${templates}/*.j2")
    list(APPEND optional ${overrides})
  endif()
  file(CONFIGURE OUTPUT "${root}/optional-inputs" CONTENT "@optional@\n" @ONLY)
  list(APPEND depends "${root}/optional-inputs")

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
  _warptab_table_names(names "${manifest}")
  set(outputs "")
  set(includes "")
  foreach(name IN LISTS names)
    list(APPEND outputs "${folder}/${name}.cuh" "${folder}/${name}.cu")
    string(APPEND includes "#include \"include/${name}.cu\"\n")
  endforeach()

  if(arg_C_LIBRARY)
    list(APPEND arguments --c-library "${arg_C_LIBRARY}")
    list(APPEND outputs "${folder}/${arg_C_LIBRARY}.h" "${folder}/${arg_C_LIBRARY}.inc")
  endif()

  set(byproducts "")
  set(forget_old_inputs "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    # Make ignores BYPRODUCTS, and touches every OUTPUT. An idle rule makes a missing file outdate the stamp.
    foreach(output IN LISTS outputs)
      add_custom_command(OUTPUT "${output}" COMMAND "${CMAKE_COMMAND}" -E true COMMENT "" VERBATIM)
    endforeach()
    list(APPEND depends ${outputs})
    # CMake adds each depfile to the old entries, so a renamed input would stay missing for ever.
    set(forget_old_inputs COMMAND "${CMAKE_COMMAND}" -E rm -f
        "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}_generate.dir/compiler_depend.internal")
  else()
    set(byproducts BYPRODUCTS ${outputs})
  endif()

  add_custom_command(
    OUTPUT "${stamp}"
    ${byproducts}
    COMMAND "${CMAKE_COMMAND}" -E env "WARPTAB_PYTHON=${WARPTAB_PYTHON}" "${generator}" generate "${manifest}"
            -o "${folder}" --depfile "${stamp}.d" --stamp "${stamp}" ${arguments}
    ${forget_old_inputs}
    DEPENDS ${depends}
    DEPFILE "${stamp}.d"
    COMMENT "Generating tables for ${target}"
    VERBATIM)
  add_custom_target(${target}_generate DEPENDS "${stamp}")

  # One translation unit holds every NAME.cu, most of which are empty.
  if(CMAKE_CUDA_COMPILER_LOADED)
    set(unit "${root}/definitions.cu")
  else()
    set(unit "${root}/definitions.cpp")
  endif()
  file(CONFIGURE OUTPUT "${unit}" CONTENT "@includes@" @ONLY)

  add_library(${target} STATIC "${unit}")
  add_dependencies(${target} ${target}_generate)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${target} PUBLIC warptab::core)
  # Relocatable device code serves consumers with and without it.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_SEPARABLE_COMPILATION ON)

  if(arg_C_LIBRARY)
    cmake_path(REPLACE_FILENAME unit "c_library" OUTPUT_VARIABLE c_unit)
    cmake_path(GET unit EXTENSION LAST_ONLY ending)
    file(CONFIGURE OUTPUT "${c_unit}${ending}" CONTENT "#include \"include/@arg_C_LIBRARY@.inc\"\n" @ONLY)
    add_library(${arg_C_LIBRARY} SHARED "${c_unit}${ending}")
    target_link_libraries(${arg_C_LIBRARY} PRIVATE ${target} warptab::runtime)
    # Its callers get the headers, and need no C++ compiler. Two such libraries in a program share no table.
    target_include_directories(${arg_C_LIBRARY} INTERFACE "$<BUILD_INTERFACE:${folder}>"
                               "$<BUILD_INTERFACE:$<TARGET_PROPERTY:warptab::core,INTERFACE_INCLUDE_DIRECTORIES>>")
    set_target_properties(${arg_C_LIBRARY} PROPERTIES CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  endif()
endfunction()

cmake_policy(POP)
