# The manual, and the checked-in headers under every compiler.
warptab_test(project . LINK warptab_manifest)
add_dependencies(test_project warptab)

_warptab_find_python()
add_test(NAME project.Manual.TheApiReferenceHasEveryPublicName
         COMMAND "${WARPTAB_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/public_names.py")
add_test(NAME project.Manual.ThePictureShowsTheFigures
         COMMAND "${WARPTAB_PYTHON}" "${PROJECT_SOURCE_DIR}/docs/plot.py" --check)

if(WARPTAB_HAS_CUDA)
  add_subdirectory(cuda)
endif()
