# The manual, and the checked-in headers under every compiler.
warptab_test(project . LINK warptab_manifest)
add_dependencies(test_project warptab)
if(WARPTAB_HAS_CUDA)
  add_subdirectory(cuda)
endif()
