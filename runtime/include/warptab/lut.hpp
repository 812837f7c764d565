// All that a generated lookup table needs.
#pragma once

#include <warptab/detail/lut/table.hpp>
#include <warptab/tables.hpp>

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include <warptab/lut/evaluate.cuh>
#endif
