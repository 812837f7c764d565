# Checked-in output: the target `generated` rewrites it, and a test for each manifest fails when it is stale.

_warptab_find_python()
add_custom_target(generated)

function(warptab_checked_in name folder)
  set(generate "${CMAKE_COMMAND}" -E env "WARPTAB_PYTHON=${WARPTAB_PYTHON}" "$<TARGET_FILE:warptab>" generate
      "${PROJECT_SOURCE_DIR}/tables/${name}.toml" -o "${PROJECT_SOURCE_DIR}/${folder}" ${ARGN})
  add_custom_command(TARGET generated POST_BUILD COMMAND ${generate} VERBATIM)
  add_test(NAME generated.${name} COMMAND ${generate} --check)
endfunction()

warptab_checked_in(sobol generated/sobol)
warptab_checked_in(lookup generated/lookup)
# The header-only core includes these.
warptab_checked_in(normal runtime/include/warptab/detail/generated --templates "${PROJECT_SOURCE_DIR}/tables/normal")

add_custom_command(TARGET generated POST_BUILD COMMAND warptab schema > "${PROJECT_SOURCE_DIR}/generated/warptab.schema.json")
