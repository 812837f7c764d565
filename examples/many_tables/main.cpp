#include <cstdio>

#include "cooling.hpp"

int main() {
  std::vector<float> before;
  std::vector<float> after;
  for (int part = 0; part < 10000; ++part) {
    before.push_back(400 + 0.1F * static_cast<float>(part));
    after.push_back(cooled(kiln::capacity{}, kiln::emissivity{}, kiln::loss{}, part, before.back()));
    if (!(after.back() > 300 && after.back() < before.back())) return 1;
  }
  std::printf("On the CPU the hottest part cools from %.1f K to %.1f K.\n", before.back(), after.back());

#ifdef WITH_CUDA
  const std::vector<float> on_gpu = cooled_on_gpu(before);
  if (!on_gpu.empty()) {
    std::puts(on_gpu == after ? "The GPU gives the same bits." : "The GPU differs.");
    return on_gpu == after ? 0 : 1;
  }
#endif
  std::puts("There is no GPU to compare with.");
}
