if(WARPTAB_HAS_CUDA AND TARGET CUDA::curand)
  warptab_add_tables(paths_gpu_tables MANIFEST tables.toml)
  warptab_benchmark(paths_gpu LINK paths_gpu_tables CUDA::curand)
endif()
