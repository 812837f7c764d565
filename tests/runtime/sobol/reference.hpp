// A stream by its definition, one bit at a time.
#pragma once

#include <warptab/detail/sobol/stream.hpp>

namespace warptab::testing {

template <class Word>
Word defined_word(const sobol_view<Word>& table, u64 position, u32 dimension) {
  const u64 index = position + table.convention.first_index;
  const u64 code = table.convention.order == detail::order::gray ? index ^ index / 2 : index;
  Word word = table.shift(dimension);
  for (int column = 0; column < table.columns(); ++column) {
    if ((code >> column) % 2 == 1) word ^= table.direction(dimension, column);
  }
  return detail::scrambler(table.chosen.seed, dimension).apply(table.chosen.kind, word, table.convention.bits);
}

}  // namespace warptab::testing
