if(WARPTAB_HAS_CUDA AND TARGET CUDA::curand)
  warptab_add_tables(asian_gpu_tables MANIFEST tables.toml)
  warptab_benchmark(asian_gpu LINK asian_gpu_tables CUDA::curand)
endif()
