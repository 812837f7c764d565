# Two install components that can be copied to another machine: `bench` holds the benchmarks, and `gpu` adds the tests
# and examples that use a GPU. The target gpu_programs builds what the second needs.

function(warptab_install_portable component)
  install(TARGETS ${ARGN} RUNTIME_DEPENDENCY_SET ${component}
          RUNTIME DESTINATION bin COMPONENT ${component} EXCLUDE_FROM_ALL
          LIBRARY DESTINATION lib COMPONENT ${component} EXCLUDE_FROM_ALL)
  warptab_install_libraries(${component})
endfunction()

get_property(benchmarks GLOBAL PROPERTY warptab_benchmarks)
warptab_install_portable(bench warptab ${benchmarks})
install(PROGRAMS benchmarks/run DESTINATION . COMPONENT bench EXCLUDE_FROM_ALL)
warptab_install_data(COMPONENT bench EXCLUDE_FROM_ALL)
if(WARPTAB_PYTHON_PACKAGE)
  # The other machine needs the same Python, or 3.12 or later if this one has that.
  set(package DESTINATION python/warptab COMPONENT bench EXCLUDE_FROM_ALL)
  set(links "${PROJECT_BINARY_DIR}/python/warptab")
  install(TARGETS warptab_python LIBRARY ${package})
  install(DIRECTORY python/warptab/ ${package} PATTERN __pycache__ EXCLUDE)
  install(FILES "${links}/bin" "${links}/include" "${links}/share" ${package})
  install(PROGRAMS "${WARPTAB_BIN}/bench_python" DESTINATION bin COMPONENT bench EXCLUDE_FROM_ALL)
endif()

if(NOT WARPTAB_TESTS OR NOT WARPTAB_HAS_CUDA)
  return()
endif()

get_property(programs GLOBAL PROPERTY warptab_gpu_tests)
_warptab_targets_under(test_targets "${PROJECT_SOURCE_DIR}/tests")
_warptab_targets_under(example_targets "${PROJECT_SOURCE_DIR}/examples")
foreach(target IN LISTS test_targets example_targets)
  get_target_property(type ${target} TYPE)
  get_target_property(sources ${target} SOURCES)
  if(type MATCHES "SHARED|MODULE" OR (target IN_LIST example_targets AND type STREQUAL "EXECUTABLE"
                                      AND sources MATCHES "\\.cu(;|$)"))
    list(APPEND programs ${target})
  endif()
endforeach()

add_custom_target(gpu_programs)
add_dependencies(gpu_programs benchmarks ${programs})
warptab_install_portable(gpu ${programs})
install(PROGRAMS tests/run-on-gpu DESTINATION . COMPONENT gpu EXCLUDE_FROM_ALL)
