if(WARPTAB_HAS_CUDA)
  warptab_add_tables(bench_draw_tables MANIFEST tables.toml)
  warptab_benchmark(draws_gpu LINK bench_draw_tables)
endif()
