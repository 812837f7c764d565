if(WARPTAB_HAS_CUDA)
  warptab_add_tables(paths_gpu_test_tables MANIFEST tables.toml)
  warptab_test(paths_gpu . GPU LINK paths_gpu_test_tables)
endif()
