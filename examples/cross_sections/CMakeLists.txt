cmake_minimum_required(VERSION 3.24)
project(cross_sections LANGUAGES CXX)

if(NOT TARGET warptab::core)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "The default of CUDA 12 is too old")
    enable_language(CUDA)
  endif()
  find_package(warptab REQUIRED)
  enable_testing()
endif()

# A real program has its data already. Here a script makes it up, beside a copy of the manifest.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
configure_file(make_data.py . COPYONLY)
configure_file(tables.toml . COPYONLY)
execute_process(COMMAND "${Python3_EXECUTABLE}" make_data.py WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
                COMMAND_ERROR_IS_FATAL ANY)

warptab_add_tables(cross_sections_tables MANIFEST "${CMAKE_CURRENT_BINARY_DIR}/tables.toml")
add_executable(cross_sections main.cu)
target_include_directories(cross_sections PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(cross_sections PRIVATE cross_sections_tables)
if(NOT CMAKE_CUDA_COMPILER_LOADED)
  set_source_files_properties(main.cu PROPERTIES LANGUAGE CXX)
endif()
add_test(NAME example.cross_sections COMMAND cross_sections)
