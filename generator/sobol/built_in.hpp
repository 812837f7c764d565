// The published tables that ship with warptab.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "base/inputs.hpp"
#include "sobol/recurrence.hpp"

namespace warptab::sobol {

struct BuiltIn {
  std::string_view name;
  std::string_view file;
  std::size_t dimensions;

  /// The first `count` dimensions, or all if there are fewer. Only those are parsed.
  std::vector<Recipe> recipes(std::size_t count, Inputs& inputs) const;
};

inline constexpr std::array<BuiltIn, 3> built_ins = {{
    {"joe-kuo", "tables/new-joe-kuo-6.21201", 21201},
    {"joe-kuo-2003", "tables/joe-kuo-old.1111", 1111},
    {"bratley-fox", "tables/bratley-fox.40", 40},
}};

/// Null if there is none of that name.
const BuiltIn* find_built_in(std::string_view name);

}  // namespace warptab::sobol
