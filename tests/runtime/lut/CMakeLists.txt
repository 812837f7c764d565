warptab_add_tables(lookup_tables MANIFEST fixtures/lookups.toml)
warptab_add_tables(tight_lookup_tables MANIFEST fixtures/tight.toml)
warptab_add_tables(chosen_lookup_tables MANIFEST fixtures/chosen.toml)
add_library(lookup_fixtures INTERFACE)
target_link_libraries(lookup_fixtures INTERFACE lookup_tables tight_lookup_tables chosen_lookup_tables)
target_include_directories(lookup_fixtures INTERFACE .)

warptab_test(lookup cpu LINK lookup_fixtures cpu_warp)

if(WARPTAB_HAS_CUDA)
  # No lookup may need a stack frame, which ptxas checks even where there is no GPU.
  warptab_test(lookup_gpu gpu GPU LINK lookup_fixtures)
  target_compile_options(test_lookup_gpu PRIVATE -Xptxas=--warn-on-local-memory-usage,--warning-as-error)

  # The same tests under the other setting of each flag that could matter.
  warptab_test(lookup_fast_rdc_gpu gpu GPU SLOW LINK lookup_fixtures)
  target_compile_options(test_lookup_fast_rdc_gpu PRIVATE --use_fast_math)
  set_target_properties(test_lookup_fast_rdc_gpu PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
endif()
