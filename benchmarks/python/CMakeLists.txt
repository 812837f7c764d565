if(WARPTAB_PYTHON_PACKAGE)
  configure_file(bench_python.py "${WARPTAB_BIN}/bench_python" COPYONLY)
  add_dependencies(benchmarks warptab_python)
endif()
