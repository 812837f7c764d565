if(NOT WARPTAB_HAS_CUDA)
  return()
endif()

# The same source makes both libraries, so every inline function of one has a twin in the other. Unoptimised, none of
# them is inlined away.
warptab_add_tables(two_libraries_tables MANIFEST tables.toml)
foreach(name first second)
  add_library(${name}_user SHARED library/user.cu)
  target_compile_definitions(${name}_user PRIVATE USER=${name}_user)
  target_compile_options(${name}_user PRIVATE -O0)
  target_link_libraries(${name}_user PRIVATE two_libraries_tables)
  set_target_properties(${name}_user PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endforeach()
warptab_test(two_libraries_gpu . GPU LINK first_user second_user)
