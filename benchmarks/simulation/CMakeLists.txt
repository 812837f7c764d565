if(NOT WARPTAB_HAS_CUDA)
  return()
endif()

_warptab_find_python()
execute_process(COMMAND "${WARPTAB_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/make_tables.py" "${CMAKE_CURRENT_BINARY_DIR}"
                COMMAND_ERROR_IS_FATAL ANY)

# Each table has a manifest, as if it were the only one of its program.
file(GLOB manifests "${CMAKE_CURRENT_BINARY_DIR}/*.toml")
set(libraries "")
foreach(manifest IN LISTS manifests)
  cmake_path(GET manifest STEM name)
  warptab_add_tables(simulation_${name} MANIFEST "${manifest}")
  list(APPEND libraries simulation_${name})
endforeach()

# The cross sections are too large to copy about, so their program is compiled where it runs.
file(READ ragged/program.cu program)
file(CONFIGURE OUTPUT ragged_program.inc CONTENT "R\"source(@program@)source\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS make_tables.py ragged/program.cu)

warptab_benchmark(simulation LINK ${libraries} warptab::runtime warptab_plan)
target_sources(bench_simulation PRIVATE ../commands/command.cpp)
target_include_directories(bench_simulation PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
# The plain loop that lookups are compared with.
set_source_files_properties(members_cpu.cpp PROPERTIES COMPILE_OPTIONS -O3)
