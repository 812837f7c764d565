warptab_test(conversions "${CMAKE_CURRENT_SOURCE_DIR}" LINK warptab_sobol)
