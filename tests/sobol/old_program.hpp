// A Sobol generator as an old program would have it, written apart from warptab's runtime.
#pragma once

#include <array>
#include <cinttypes>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "sobol/built_in.hpp"

namespace warptab::testing {

struct OldProgram {
  sobol::Matrices matrices;
  std::vector<std::uint64_t> shift;
  bool gray = true;
  std::uint64_t first_index = 0;
  /// From a word and its width to a number. Without one, the program prints words.
  std::function<double(std::uint64_t, int)> mapping;
  const char* format = "%.17g";

  static OldProgram joe_kuo(std::size_t dimensions, int bits = 32) {
    Inputs inputs;
    return {sobol::expand(sobol::find_built_in("joe-kuo")->recipes(dimensions, inputs), bits, bits)};
  }

  std::uint64_t word(std::uint64_t position, std::size_t d) const {
    const std::uint64_t index = position + first_index;
    const std::uint64_t code = gray ? index ^ index >> 1 : index;
    std::uint64_t x = shift.empty() ? 0 : shift[d];
    for (int k = 0; k < matrices.columns; ++k) x ^= (code >> k & 1) * matrices[d][k];
    return x;
  }

  std::string printed(double number) const {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), format, number);
    return text.data();
  }

  std::string cell(std::uint64_t position, std::size_t d) const {
    return mapping ? printed(mapping(word(position, d), matrices.bits)) : std::to_string(word(position, d));
  }

  std::string line(std::uint64_t position) const {
    std::string text;
    for (std::size_t d = 0; d < matrices.dimensions(); ++d) text += cell(position, d) + ',';
    text.back() = '\n';
    return text;
  }

  std::string points(std::uint64_t count) const {
    std::string text;
    for (std::uint64_t position = 0; position < count; ++position) text += line(position);
    return text;
  }

  std::string far_points(const std::vector<std::uint64_t>& positions) const {
    std::string text;
    for (const std::uint64_t position : positions) text += std::to_string(position) + ',' + line(position);
    return text;
  }
};

inline double scaled(std::uint64_t x, int bits) { return std::ldexp(static_cast<double>(x), -bits); }
inline double rounded_float(std::uint64_t x, int bits) { return std::ldexp(static_cast<float>(x), -bits); }
inline double truncated_float(std::uint64_t x, int bits) { return scaled(x >> (bits - 24), 24); }
inline double midpoint(std::uint64_t x, int bits) { return scaled(x, bits) + scaled(1, bits + 1); }
inline double curand_float(std::uint64_t x, int bits) {
  return static_cast<float>(rounded_float(x, bits) + scaled(1, bits + 1));
}

}  // namespace warptab::testing
