// A table as a Python caller describes it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "manifest/manifest.hpp"

namespace warptab::python {

/// By path, the bytes of files.
using Files = std::map<std::string, std::string>;

struct Recipe {
  /// A manifest and the name of a table in it. `keys` replace that table's own.
  std::optional<std::string> manifest;
  std::optional<std::string> table;
  /// Each key's values, as text.
  std::map<std::string, std::vector<std::string>> keys;
  /// Arrays in memory, and the files of a table that was loaded before.
  Files files;
};

/// Supplies the recipe's files to `inputs`, which must outlive the options.
template <class KindOptions>
KindOptions options_of(const Recipe& recipe, Inputs& inputs);

/// The user's files that have been read so far.
Files files_read(const Inputs& inputs);

/// The header that `warptab generate` writes for this table, with all of its data in it, in the namespace
/// warptab_tables.
template <class KindOptions>
std::string header_of(const Recipe& recipe, const std::string& name);

}  // namespace warptab::python
