find_package(GSL)
if(NOT GSL_FOUND)
  message(STATUS "warptab: no GSL, so the CPU benchmarks are left out")
  return()
endif()

# The manifest is copied to where its lookup tables are written.
_warptab_find_python()
configure_file(tables.toml tables.toml COPYONLY)
configure_file(make_tables.py make_tables.py COPYONLY)
execute_process(COMMAND "${WARPTAB_PYTHON}" make_tables.py WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
                COMMAND_ERROR_IS_FATAL ANY)
warptab_add_tables(cpu_bench_tables MANIFEST "${CMAKE_CURRENT_BINARY_DIR}/tables.toml")
warptab_benchmark(cpu LINK cpu_bench_tables warptab::runtime GSL::gsl warptab_boost)
# The plain loops that lookups are compared with.
target_compile_options(bench_cpu PRIVATE -O3)

# oneMKL is linked statically, so that the program can be copied to a machine without it. Set MKLROOT to find it.
set(MKL_LINK static)
set(MKL_THREADING sequential)
set(MKL_INTERFACE lp64)
find_package(MKL CONFIG QUIET HINTS "$ENV{MKLROOT}")
if(MKL_FOUND)
  target_link_libraries(bench_cpu PRIVATE MKL::MKL)
  target_compile_definitions(bench_cpu PRIVATE WARPTAB_WITH_MKL)
endif()
