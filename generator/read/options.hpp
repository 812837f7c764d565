// What the user can tell a reader about a file. Whatever is left empty, the reader takes from the file's syntax.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/enum_names.hpp"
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

enum class SourceLanguage { c, fortran, matlab, python, text };

/// What the key `expect` checks. A lookup table's values vouch for an array that the code may change. So do Sobol
/// points, except where the code sets one word: a fault in a late column shows only after millions of them.
enum class Expect { nothing, values, sobol_points };

struct SourceOptions {
  std::optional<SourceLanguage> language;
  /// Each NAME or NAME=VALUE. If there is a list, the old compiler had no other macros.
  std::optional<std::vector<std::string>> defines;
  std::vector<std::filesystem::path> include_dirs;
  /// The arrays that are wanted, if the user has named any.
  std::vector<std::string> symbols;
  Expect expect = Expect::nothing;
  bool as_written = false;
  bool run = false;
  std::string setup;
  /// The name and place of a key that was given and means nothing for a file of data.
  std::optional<KeyValue> key_for_code;
};

}  // namespace warptab::read

template <>
inline constexpr auto warptab::enum_names<warptab::read::SourceLanguage> =
    std::to_array<warptab::Named<warptab::read::SourceLanguage>>({
        {warptab::read::SourceLanguage::c, "c"},
        {warptab::read::SourceLanguage::fortran, "fortran"},
        {warptab::read::SourceLanguage::matlab, "matlab"},
        {warptab::read::SourceLanguage::python, "python"},
        {warptab::read::SourceLanguage::text, "text"},
    });
