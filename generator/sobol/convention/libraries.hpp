// The unscrambled streams of other libraries: what `like` stands for.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/sobol_names.hpp"
#include "manifest/sobol_options.hpp"

namespace warptab::sobol {

struct Library {
  Like like;
  /// The built-in table that it uses.
  std::string_view source;
  int bits;
  std::uint64_t first_index;
  warptab::output output = output::uniform_double;
  normal_method normal = normal_method::table;
  /// Past these dimensions its own table is no built-in one.
  std::size_t built_in_dimensions = SIZE_MAX;

  /// Its expression for words of this width.
  std::string mapping(int width, bool for_float) const;
};

/// All are in Gray order.
inline constexpr std::array<Library, 7> libraries = {{
    {Like::curand, "joe-kuo", 32, 0, output::uniform_double, normal_method::curand},
    {Like::scipy, "joe-kuo", 30, 0},
    {Like::pytorch, "joe-kuo", 30, 0, output::uniform_float},
    {Like::boost, "joe-kuo", 64, 1},
    {Like::gsl, "bratley-fox", 30, 1},
    {Like::quantlib, "bratley-fox", 32, 1, output::uniform_double, normal_method::acklam, 8},
    {Like::mkl, "bratley-fox", 32, 1},
}};

}  // namespace warptab::sobol
