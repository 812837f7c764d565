# Each folder is also a project of its own, which finds an installed warptab.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${WARPTAB_BIN}")
file(GLOB examples CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(example IN LISTS examples)
  cmake_path(GET example PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
