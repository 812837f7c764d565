// The streams of other libraries: what `like` stands for.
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

  /// Its expression for words of this width.
  std::string mapping(int width, bool for_float) const;
};

inline constexpr std::array<Library, 8> libraries = {{
    {Like::curand, "joe-kuo", 32, 0, output::uniform_double, normal_method::curand},
    {Like::scipy, "joe-kuo", 30, 0},
    {Like::pytorch, "joe-kuo", 30, 0, output::uniform_float},
    {Like::boost, "joe-kuo", 64, 1},
    {Like::gsl, "bratley-fox", 30, 1},
    {Like::quantlib, "jaeckel", 32, 1, output::uniform_double, normal_method::acklam},
    {Like::quantlib_burley, "jaeckel", 32, 0, output::uniform_double, normal_method::acklam},
    {Like::mkl, "bratley-fox", 32, 1},
}};

}  // namespace warptab::sobol
