// A port in progress: the old loop still reads its own array, which now comes from the same table as the new code.
#include <cstdio>

#include "paths.cuh"

static unsigned old_sobol(unsigned index, int dimension) {
  unsigned word = 0;
  for (unsigned gray = index ^ (index >> 1), bit = 0; gray != 0; gray >>= 1, ++bit) {
    if ((gray & 1) != 0) word ^= sobol_directions[dimension][bit];
  }
  return word;
}

int main() {
  int differences = 0;
  for (unsigned index = 0; index < 1000; ++index) {
    for (int dimension = 0; dimension < SOBOL_DIMENSIONS; ++dimension) {
      if (old_sobol(index, dimension) != port::paths<>::word(index, dimension)) ++differences;
    }
  }
  std::printf("%d differences between the old loop and warptab\n", differences);
  return differences == 0 ? 0 : 1;
}
