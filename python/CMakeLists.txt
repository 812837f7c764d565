# The Python package. In the build tree it is python/warptab, and in a wheel it is the install prefix itself.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(warptab_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
warptab_combine_folders(warptab_python)
target_include_directories(warptab_python PRIVATE src warptab)
target_link_libraries(warptab_python PRIVATE warptab_emit warptab::runtime ${CMAKE_DL_LIBS})
target_compile_definitions(warptab_python PRIVATE WARPTAB_VERSION="${PROJECT_VERSION}")
# Another module of the process may hold another release of libwarptab.
target_link_options(warptab_python PRIVATE LINKER:--exclude-libs,ALL)
add_dependencies(warptab_python warptab)

set(package "${CMAKE_CURRENT_BINARY_DIR}/warptab")
set_target_properties(warptab_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}"
                                                INSTALL_RPATH "")
file(MAKE_DIRECTORY "${package}")
file(GLOB files CONFIGURE_DEPENDS warptab/*.py warptab/*.pyi warptab/py.typed warptab/kernels)
foreach(file IN LISTS files ITEMS ../../bin ../../include ../../share)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS warptab_python LIBRARY DESTINATION .)
  install(FILES warptab_command.py DESTINATION "${SKBUILD_PLATLIB_DIR}")

  # The module contains nanobind, and nanobind a hash map, whose licence is the comment that opens its header.
  set(licenses share/doc/warptab/licenses)
  file(GLOB nanobind_license "${NB_DIR}-*.dist-info/licenses/LICENSE")
  install(FILES ${nanobind_license} DESTINATION ${licenses} RENAME nanobind.txt)
  file(STRINGS "${NB_DIR}/ext/robin_map/include/tsl/robin_map.h" comment REGEX "^ \\*" LIMIT_COUNT 21)
  list(JOIN comment "\n" comment)
  file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/robin-map.txt" "${comment}\n")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/robin-map.txt" DESTINATION ${licenses})
endif()
