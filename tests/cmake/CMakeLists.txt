# These tests configure and build small projects of their own.
if(WARPTAB_INSTALL)
  warptab_test(cmake .)
  add_dependencies(test_cmake warptab warptab_runtime)
endif()
