# These tests run nvcc themselves, to read its output or to see it refuse.
if(WARPTAB_HAS_CUDA)
  warptab_test(sobol_nvcc .)
  target_compile_definitions(test_sobol_nvcc PRIVATE "WARPTAB_NVCC=\"${CMAKE_CUDA_COMPILER}\"")
  add_dependencies(test_sobol_nvcc warptab)
endif()
