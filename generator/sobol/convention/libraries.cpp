#include "sobol/convention/libraries.hpp"

#include <fmt/core.h>

namespace warptab::sobol {

std::string Library::mapping(int width, bool for_float) const {
  if (like == Like::quantlib_burley) return fmt::format("(x + 0.5) * 2^-{}", width);
  if (like != Like::curand) return fmt::format("{} * 2^-{}", for_float ? "f32(x)" : "x", width);
  if (for_float) {
    return width > 32 ? fmt::format("f32(f32(x >> {}) * 2^-32 + 2^-33)", width - 32)
                      : fmt::format("f32(f32(x) * 2^-{} + 2^-{})", width, width + 1);
  }
  return width > 53 ? fmt::format("(x >> {}) * 2^-53 + 2^-54", width - 53) : fmt::format("(x + 1) * 2^-{}", width);
}

}  // namespace warptab::sobol
