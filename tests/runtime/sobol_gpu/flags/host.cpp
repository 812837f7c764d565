#include "values.hpp"

void warptab::testing::WARPTAB_VARIANT(u64* values) {
  for (u32 input = 0; input < value_inputs; ++input) write_values(input, values + input * value_kinds);
}
