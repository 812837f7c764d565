# The same tables as the GPU's benchmark has.
set(script "${PROJECT_SOURCE_DIR}/benchmarks/lut_gpu/make_tables.py")
set(data "${CMAKE_CURRENT_BINARY_DIR}/tables")
_warptab_find_python()
execute_process(COMMAND "${WARPTAB_PYTHON}" "${script}" "${data}" COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
foreach(name ten_small ten_large hundred)
  warptab_add_tables(called_${name} MANIFEST "${data}/${name}.toml")
endforeach()

warptab_benchmark(cpu_calls LINK called_ten_small called_ten_large called_hundred)
target_compile_options(bench_cpu_calls PRIVATE -O3 -march=native)
