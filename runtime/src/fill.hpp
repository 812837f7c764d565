// Sobol fills on the CPU, for other jobs that start from a table's words.
#pragma once

#include "kernels.hpp"

namespace warptab::cpu {

/// Runs a checked job, for any kind of stream.
void run_fill(const kernels& code, const fill_job<u32>& job);
void run_fill(const kernels& code, const fill_job<u64>& job);

}  // namespace warptab::cpu
