// All that a generated Sobol header offers.
#pragma once

#include <warptab/sobol/for_each_point.hpp>
#include <warptab/sobol/generated.hpp>
#include <warptab/sobol/generator.hpp>

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include <warptab/sobol/fill.cuh>
#endif
