#include "report/sobol_pictures.hpp"

#include <fmt/format.h>

namespace warptab::sobol {

std::string bits_path(Columns columns, int bits) {
  std::string path;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    std::uint64_t rest = mirrored(columns[k], bits);
    while (rest != 0) {
      const int top = std::countr_zero(rest);
      const int length = std::countr_one(rest >> top);
      fmt::format_to(std::back_inserter(path), "M{}.5 {}v{}", k, top, length);
      rest &= ~low_bits(top + length);
    }
  }
  return path;
}

std::string points_path(Columns x, Columns y, int bits, int m) {
  constexpr int side_bits = degree(plot_side);
  std::string path;
  std::uint64_t across = 0;
  std::uint64_t up = 0;
  for (std::uint64_t index = 0; index < std::uint64_t{1} << m; ++index) {
    if (index > 0) {
      across ^= x[std::countr_zero(index)];
      up ^= y[std::countr_zero(index)];
    }
    fmt::format_to(std::back_inserter(path), "M{} {}h0", realigned(across, bits, side_bits),
                   plot_side - realigned(up, bits, side_bits));
  }
  return path;
}

}  // namespace warptab::sobol
