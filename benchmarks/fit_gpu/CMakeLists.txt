if(WARPTAB_HAS_CUDA)
  # A manifest for each table, so that each has the default budgets to itself.
  foreach(table bessel inverse_erfc log_gamma)
    warptab_add_tables(bench_${table}_table MANIFEST ${table}.toml)
    list(APPEND tables bench_${table}_table)
  endforeach()
  warptab_benchmark(fit_gpu LINK ${tables})
endif()
