// Tables whose numbers are scaled: starting values that are aligned already, and matrices of fractions.
#pragma once

#include <optional>

#include "sobol/load/cells.hpp"

namespace warptab::sobol {

struct AlignedStarts {
  /// The same array with each v_k turned into m_k.
  read::Array m;
  int bits;
};

/// For rows of left-aligned starting values, by dimension, by column or in records, and padded with zeros.
std::optional<AlignedStarts> aligned_starts(const read::Array& array);

/// For fractions of [0, 1) that are exact in 52 bits: the same array as words of 32 bits, or as many as they need.
std::optional<read::Array> words_of_fractions(const read::Array& array);

}  // namespace warptab::sobol
