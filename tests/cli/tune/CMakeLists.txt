# These call nvcc, and the ones that time need a GPU as well.
warptab_test(tune_gpu . GPU LINK warptab_json CUDA::cudart_static)
add_dependencies(test_tune_gpu warptab)
