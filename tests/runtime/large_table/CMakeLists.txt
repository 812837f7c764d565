# The table is too large to keep in the repository, so it is written here.
_warptab_find_python()
execute_process(COMMAND "${WARPTAB_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/make_table.py" "${CMAKE_CURRENT_BINARY_DIR}"
                COMMAND_ERROR_IS_FATAL ANY)
warptab_add_tables(large_tables MANIFEST "${CMAKE_CURRENT_BINARY_DIR}/large.toml")
warptab_test(large_table cpu LINK large_tables)
if(WARPTAB_HAS_CUDA)
  warptab_test(large_table_gpu gpu GPU LINK large_tables)
endif()
