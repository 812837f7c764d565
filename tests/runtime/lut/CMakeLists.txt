warptab_add_tables(lookup_tables MANIFEST fixtures/lookups.toml)
warptab_add_tables(tight_lookup_tables MANIFEST fixtures/tight.toml)
warptab_add_tables(chosen_lookup_tables MANIFEST fixtures/chosen.toml)
add_library(lookup_fixtures INTERFACE)
target_link_libraries(lookup_fixtures INTERFACE lookup_tables tight_lookup_tables chosen_lookup_tables)
target_include_directories(lookup_fixtures INTERFACE .)

# Optimising every form of every table takes minutes, so the storage tests get that only from ./dev check.
warptab_test(lookup cpu LINK lookup_fixtures cpu_warp)
target_compile_options(test_lookup PRIVATE -O0)
warptab_test(lookup_optimised cpu SLOW LINK lookup_fixtures cpu_warp)

if(WARPTAB_HAS_CUDA)
  # No lookup may need a stack frame, which ptxas checks even where there is no GPU.
  warptab_test(lookup_launch_gpu gpu/launch_test.cu GPU LINK lookup_fixtures)
  warptab_test(lookup_gpu gpu GPU SLOW LINK lookup_fixtures)
  foreach(program test_lookup_launch_gpu test_lookup_gpu)
    target_compile_options(${program} PRIVATE -Xptxas=--warn-on-local-memory-usage,--warning-as-error)
  endforeach()

  # The same tests under the other setting of each flag that could matter.
  warptab_test(lookup_fast_rdc_gpu gpu GPU SLOW LINK lookup_fixtures)
  target_compile_options(test_lookup_fast_rdc_gpu PRIVATE --use_fast_math)
  set_target_properties(test_lookup_fast_rdc_gpu PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
endif()
