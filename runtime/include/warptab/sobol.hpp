// All that a generated Sobol header offers.
#pragma once

#include <warptab/detail/sobol/for_each_point.hpp>
#include <warptab/detail/sobol/generated.hpp>
#include <warptab/detail/sobol/generator.hpp>

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include <warptab/detail/sobol/fill.cuh>
#endif
