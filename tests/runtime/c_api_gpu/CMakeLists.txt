# The library is that of examples/c_api.
warptab_test(c_api_gpu "${CMAKE_CURRENT_SOURCE_DIR}" GPU LINK model)
