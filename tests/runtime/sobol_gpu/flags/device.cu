#include "values.hpp"

namespace warptab::testing {

static __global__ void write_all(u64* values) {
  const u32 input = blockIdx.x * blockDim.x + threadIdx.x;
  write_values(input, values + input * value_kinds);
}

void WARPTAB_VARIANT(u64* values) { write_all<<<value_inputs / 128, 128>>>(values); }

}  // namespace warptab::testing
