# Languages and flags for warptab's own targets. All of it is scoped to warptab's directory.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CUDA_STANDARD 17)

# The generator and libwarptab hold no kernels.
set(wants_cuda OFF)
if(WARPTAB_CUDA AND (WARPTAB_TESTS OR WARPTAB_BENCHMARKS OR WARPTAB_DEMO))
  set(wants_cuda ON)
endif()

# An embedded copy leaves the choice of languages to its host.
if(wants_cuda AND PROJECT_IS_TOP_LEVEL)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --version OUTPUT_VARIABLE nvcc_version ERROR_QUIET)
  endif()
  if(nvcc_version MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS 12)
    message(WARNING "warptab needs CUDA 12.0 or later, and ${CMAKE_CUDA_COMPILER} is ${CMAKE_MATCH_1}")
  elseif(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      include(cmake/gpu_architecture.cmake)
      warptab_gpu_architectures(architectures "${CMAKE_CUDA_COMPILER}")
      set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPU architectures")
    endif()
    enable_language(CUDA)
  endif()
endif()

set(WARPTAB_HAS_CUDA OFF)
if(wants_cuda AND CMAKE_CUDA_COMPILER_LOADED)
  set(WARPTAB_HAS_CUDA ON)
  find_package(CUDAToolkit REQUIRED)
elseif(WARPTAB_TESTS)
  message(STATUS "warptab: no CUDA compiler, so only the generator and the CPU runtime are built")
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
# A host's settings must not make the generator inexact, slow or impossible to compile.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math;-fexceptions;-frtti;-w>"
                      "$<$<OR:$<CONFIG:>,$<CONFIG:Debug>>:-O2>")
endif()
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/warptab" "$ORIGIN/../lib")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${WARPTAB_WERROR})

# The sources in a folder. CUDA files are left out when there is no CUDA compiler.
function(warptab_sources variable folder)
  set(patterns "${folder}/*.cpp")
  if(WARPTAB_HAS_CUDA)
    list(APPEND patterns "${folder}/*.cu")
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} "${sources}" PARENT_SCOPE)
endfunction()

# Compiles the target's C++ files of each folder as one translation unit. Most of a file's time goes into the library
# headers that its neighbours include too, so this takes about a third as long, in clang-tidy as well. In return, two
# files of a folder cannot give one name to different things, even in an unnamed namespace.
function(warptab_combine_folders target)
  if(NOT WARPTAB_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()
