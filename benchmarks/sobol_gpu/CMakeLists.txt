if(TARGET CUDA::curand)
  warptab_add_tables(bench_sobol_gpu_tables MANIFEST tables.toml)
  warptab_benchmark(sobol_gpu LINK bench_sobol_gpu_tables CUDA::curand)
endif()
