// The published tables that ship with warptab.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/inputs.hpp"
#include "sobol/recurrence.hpp"

namespace warptab::sobol {

struct BuiltIn {
  std::string_view name;
  std::size_t dimensions;

  std::string file() const { return "tables/" + std::string(name) + ".txt"; }
  /// The first `count` dimensions, or all if there are fewer. Only those are parsed.
  std::vector<Recipe> recipes(std::size_t count, Inputs& inputs) const;
};

/// Several share their first dimensions. Where two fit a table or a stream equally well, the earlier one is named.
inline constexpr std::array<BuiltIn, 5> built_ins = {{
    {"joe-kuo", 21201},
    {"bratley-fox", 40},
    {"joe-kuo-2003", 1111},
    {"joe-kuo-2008", 21000},
    {"jaeckel", 32},
}};

/// Null if there is none of that name.
const BuiltIn* find_built_in(std::string_view name);

}  // namespace warptab::sobol
