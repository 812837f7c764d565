# That these programs compile and link is most of the test: see tables.toml.
if(NOT WARPTAB_HAS_CUDA)
  return()
endif()

warptab_add_tables(sobol_storage_tables MANIFEST tables.toml)
warptab_test(sobol_storage_gpu . GPU LINK sobol_storage_tables)
warptab_test(sobol_storage_rdc_gpu . GPU SLOW LINK sobol_storage_tables)
set_target_properties(test_sobol_storage_rdc_gpu PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
# A stack frame in any kernel fails the build.
set_source_files_properties(storage_test.cu other_file.cu PROPERTIES COMPILE_OPTIONS
                            "-Xptxas=--warn-on-local-memory-usage,--warning-as-error")
