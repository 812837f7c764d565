warptab_test(cuda_compilers . LINK CUDA::nvrtc)
