# One test for each folder of fixtures/. check.py describes them, and rewrites them.
_warptab_find_python()
file(GLOB cases CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/fixtures" fixtures/*)
foreach(case IN LISTS cases)
  add_test(NAME messages.${case}
           COMMAND "${WARPTAB_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/check.py" --warptab $<TARGET_FILE:warptab> ${case})
endforeach()
