// Prices paths on the CPU: vector code fills a batch of normals, and the bridge reads them.
#include <algorithm>
#include <warptab/cpu.hpp>

#include "option.hpp"

namespace asian {

void add_on_cpu(const Bridge& bridge, warptab::range points, std::vector<Units>& sums) {
  constexpr warptab::u64 batch = 512;
  std::vector<float> normals(batch * dates);
  for (int r = 0; r < static_cast<int>(sums.size()); ++r) {
    for (warptab::u64 done = 0; done < points.count; done += batch) {
      const warptab::range part(points.first + done, std::min(batch, points.count - done));
      warptab::cpu::fill_normal(replicate(r), normals.data(), part, warptab::point_major());
      for (warptab::u64 path = 0; path < part.count; ++path) {
        sums[r] += payoff(bridge, [&](int dimension) { return normals[path * dates + dimension]; });
      }
    }
  }
}

}  // namespace asian
