warptab_test(cpu "${CMAKE_CURRENT_SOURCE_DIR}" LINK warptab::runtime warptab_lut)
