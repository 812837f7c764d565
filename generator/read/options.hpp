// What the user can tell a reader about a file. Whatever is left empty, the reader takes from the file's syntax.
#pragma once

#include <optional>

#include "base/key_value.hpp"

namespace warptab::read {

struct TextOptions {
  /// Whether there is a row of column names.
  std::optional<bool> header;
  /// A character, or a word such as "tab".
  std::optional<KeyValue> delimiter;
  /// '.' or ','.
  std::optional<char> decimal;
  /// Whether a top row of numbers after a label or an empty cell may hold the knots of a matrix.
  bool may_be_matrix = false;
  /// Whether to keep an unnamed first column that counts the rows, since the user says that it is data.
  bool keeps_index = false;
};

}  // namespace warptab::read
