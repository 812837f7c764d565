// Integrals with error bars: of a plain function, of Brownian paths, and over the bounces of a pixel.
#include <cmath>
#include <cstdio>
#include <warptab/sobol/bridge.hpp>
#include <warptab/sobol/integrate.hpp>
#include <warptab/sobol/pixel_sampler.hpp>

#include "paths.cuh"

bool agrees(const char* name, warptab::estimate found, double known) {
  std::printf("%s: %.6f +- %.6f, where %.6f is right\n", name, found.mean, found.error, known);
  return std::abs(found.mean - known) < 5 * found.error;
}

bool quarter_circle() {
  const auto [mean, error] = warptab::integrate<pricer::paths<2>>(
      /*points=*/1 << 16, /*replicates=*/32, /*seed=*/1, [] __device__(auto point) {
        const float x = point.uniform(0), y = point.uniform(1);
        return x * x + y * y < 1 ? 4.0f : 0.0f;
      });
  return agrees("pi", {mean, error}, 3.141592653589793);
}

/// The quadratic variation of one motion over a year is 1, and that between two independent ones is 0.
bool variations() {
  const auto bridge = warptab::brownian_bridge<double, /*dates=*/52, /*factors=*/3>::until(1.0);
  const auto [own, mixed] = warptab::integrate<pricer::paths<156>, warptab::normals<double>, warptab::outputs<2>>(
      1 << 12, 16, 1, [=] __device__(auto point, auto normals) {
        double squares = 0, products = 0;
        bridge.walk_increments([&](auto dimension) { return point.normal(dimension, normals); },
                               [&](int /*date*/, auto step) {
                                 squares += step[0] * step[0];
                                 products += step[1] * step[2];
                               });
        return warptab::values{squares, products};
      });
  return agrees("own variation", own, 1) && agrees("mixed variation", mixed, 0);
}

/// A path survives each of two bounces with a chance of 1/2.
bool pixel_brightness(unsigned pixel) {
  int survivors = 0;
  for (unsigned sample = 0; sample < 4096; ++sample) {
    const warptab::pixel_sampler<pricer::paths<4>> sampler(pixel, sample);
    bool alive = true;
    for (unsigned bounce = 0; bounce < 2; ++bounce) {
      const auto point = sampler.point(bounce);
      alive = alive && point.uniform(0) + point.uniform(1) < 1;
    }
    survivors += alive;
  }
  return agrees("brightness", {survivors / 4096.0, 0.004}, 0.25);
}

int main() try {
  return pixel_brightness(7) && quarter_circle() && variations() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "integrals: %s\n", error.what());
  return 1;
}
