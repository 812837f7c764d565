// All that a generated distribution needs.
#pragma once

#include <warptab/detail/distribution/law.hpp>

#ifndef __CUDACC_RTC__
#include <warptab/detail/distribution/cpu.hpp>
#endif

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include <warptab/detail/distribution/gpu.cuh>
#endif
