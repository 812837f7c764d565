# _warptab_targets_under(VARIABLE FOLDER) lists the targets that a source folder and its subdirectories build.

include_guard(GLOBAL)

function(_warptab_targets_under variable folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _warptab_targets_under(more "${child}")
    list(APPEND targets ${more})
  endforeach()
  set(${variable} "${targets}" PARENT_SCOPE)
endfunction()
