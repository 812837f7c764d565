#include "words.cuh"

void warptab::testing::read_in_other_file(u32* words, bool own_kernel) {
  (own_kernel ? read_on_device<2> : read_on_device<0>)<<<1, query_count>>>(words);
}
