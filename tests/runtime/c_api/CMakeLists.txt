warptab_add_tables(c_test_tables MANIFEST tables.toml)
warptab_test(c_api "${CMAKE_CURRENT_SOURCE_DIR}" LINK c_test_tables warptab::runtime)
