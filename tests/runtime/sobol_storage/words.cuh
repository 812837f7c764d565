// What all three source files compute.
#pragma once

#include "folded.cuh"
#include "in_constant.cuh"
#include "in_global.cuh"
#include "in_shared.cuh"
#include "large.cuh"
#include "large_uploaded.cuh"
#include "uploaded.cuh"

namespace warptab::testing {

inline constexpr u32 table_count = 7;
inline constexpr u32 query_count = 64;

/// A word from each table.
WARPTAB_HOST_DEVICE void read_tables(u32 query, u32* words) {
  const u64 position = query * 0x9e3779b9u;
  const u32 dimension = query % 5;
  words[0] = stored::folded<>::word(position, dimension);
  words[1] = stored::in_constant<>::word(position, dimension);
  words[2] = stored::in_global<>::word(position, dimension);
  words[3] = stored::in_shared<>::word(position, dimension);
  words[4] = stored::uploaded<>::word(position, dimension);
  words[5] = stored::large_uploaded<>::word(position, dimension);
  words[6] = stored::large<32>::word(position, dimension);
}

#ifdef __CUDACC__
/// Both CUDA files instantiate this with 0, and each also with a number of its own.
template <int Instance>
__global__ void read_on_device(u32* words) {
  read_tables(threadIdx.x, words + threadIdx.x * table_count);
}
#endif

void read_in_plain_cpp(u32* words);
void read_in_other_file(u32* words, bool own_kernel);

}  // namespace warptab::testing
