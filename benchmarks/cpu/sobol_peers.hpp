// Other libraries' Sobol generators: oneMKL where the build found it, and otherwise Boost and GSL.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace warptab::bench {

template <class Real>
struct SobolPeer {
  std::string name;
  /// Writes the stream's next points, one after another.
  std::function<void(Real* out, std::size_t points)> fill;
};

/// `Real` is float or double.
template <class Real>
std::vector<SobolPeer<Real>> sobol_peers(int dimensions, bool normal);

}  // namespace warptab::bench
