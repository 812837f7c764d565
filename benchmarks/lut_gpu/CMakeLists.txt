if(NOT WARPTAB_HAS_CUDA)
  return()
endif()

set(data "${CMAKE_CURRENT_BINARY_DIR}/tables")
_warptab_find_python()
execute_process(COMMAND "${WARPTAB_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/make_tables.py" "${data}"
                COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS make_tables.py)

# Each table has a manifest, as if it were the only one of its program.
file(GLOB manifests "${data}/*.toml")
set(libraries "")
foreach(manifest IN LISTS manifests)
  cmake_path(GET manifest STEM name)
  warptab_add_tables(timed_${name} MANIFEST "${manifest}")
  list(APPEND libraries timed_${name})
endforeach()

warptab_benchmark(lut_gpu LINK ${libraries})
