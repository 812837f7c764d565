warptab_add_tables(sobol_test_tables MANIFEST tables.toml)
warptab_test(sobol_runtime . LINK sobol_test_tables cpu_warp)
