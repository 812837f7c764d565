// Grades one pixel, with the same code and the same result on CPU and GPU.
#pragma once

#include <vector>

#include "look.cuh"

namespace colour {

struct Pixel {
  unsigned char red, green, blue;
};

/// A .cube file's outputs may leave [0, 1].
WARPTAB_HOST_DEVICE unsigned char to_level(float value) {
  return value <= 0 ? 0 : value >= 1 ? 255 : static_cast<unsigned char>(warptab::exact::fma(value, 255.0F, 0.5F));
}

template <class Look>
WARPTAB_HOST_DEVICE Pixel grade(const Look& look, Pixel pixel) {
  constexpr float step = 1.0F / 255;
  const auto rgb = look(pixel.red * step, pixel.green * step, pixel.blue * step);
  return {to_level(rgb[0]), to_level(rgb[1]), to_level(rgb[2])};
}

/// Returns false if there is no GPU.
bool grade_on_gpu(std::vector<Pixel>& pixels);

}  // namespace colour
