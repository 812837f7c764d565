#include "words.cuh"

void warptab::testing::read_in_plain_cpp(u32* words) {
  for (u32 query = 0; query < query_count; ++query) read_tables(query, words + query * table_count);
}
