// Every key, defined once for TOML, flags, help and the JSON schema.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace warptab::manifest {

/// Where a key may stand, as a set of bits.
enum Scope : unsigned { top_level = 1, sobol_table = 2, lut_table = 4, any_table = sobol_table | lut_table };

enum class Type {
  boolean,
  whole,  ///< An integer from `least` to `most`; in quotes where TOML's signed 64 bits are too few.
  bytes,  ///< A whole number, or text such as "48 KiB".
  real,
  text,
  choice,  ///< One of `choices`.
};

struct Key {
  std::string_view name;
  unsigned scope;
  Type type;
  std::string_view help;
  std::vector<std::string_view> choices = {};
  /// Takes one value or a list. Nested lists are read in order, as one list.
  bool list = false;
  std::uint64_t least = 0;
  std::uint64_t most = UINT64_MAX;
};

std::span<const Key> keys();

}  // namespace warptab::manifest
