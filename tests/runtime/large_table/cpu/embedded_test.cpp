#include <gtest/gtest.h>

#include "words.cuh"

namespace {

TEST(EmbeddedTable, TheHostReadsEveryEntry) {
  for (unsigned i = 0; i < 1u << 21; ++i) ASSERT_EQ(large::words{}[i], 3 * i + 1);
}

}  // namespace
