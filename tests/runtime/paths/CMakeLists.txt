warptab_add_tables(paths_test_tables MANIFEST tables.toml)
warptab_test(paths . LINK paths_test_tables)
