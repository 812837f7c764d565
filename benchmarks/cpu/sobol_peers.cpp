#include "sobol_peers.hpp"

#include <memory>

#include "harness/harness.hpp"

#ifdef WARPTAB_WITH_MKL
#include <mkl_vsl.h>
#else
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_qrng.h>

#include <boost/random/sobol.hpp>
#endif

namespace warptab::bench {

#ifdef WARPTAB_WITH_MKL

namespace {

int generate(VSLStreamStatePtr stream, bool normal, int count, float* out) {
  return normal ? vsRngGaussian(VSL_RNG_METHOD_GAUSSIAN_ICDF, stream, count, out, 0, 1)
                : vsRngUniform(VSL_RNG_METHOD_UNIFORM_STD, stream, count, out, 0, 1);
}

int generate(VSLStreamStatePtr stream, bool normal, int count, double* out) {
  return normal ? vdRngGaussian(VSL_RNG_METHOD_GAUSSIAN_ICDF, stream, count, out, 0, 1)
                : vdRngUniform(VSL_RNG_METHOD_UNIFORM_STD, stream, count, out, 0, 1);
}

}  // namespace

template <class Real>
std::vector<SobolPeer<Real>> sobol_peers(int dimensions, bool normal) {
  VSLStreamStatePtr made = nullptr;
  require(vslNewStream(&made, VSL_BRNG_SOBOL, dimensions) == VSL_STATUS_OK, "oneMKL made no stream");
  const std::shared_ptr<void> stream(made, [](VSLStreamStatePtr old) { vslDeleteStream(&old); });
  const auto fill = [=](Real* out, std::size_t points) {
    require(generate(stream.get(), normal, points * dimensions, out) == VSL_STATUS_OK, "a oneMKL call failed");
  };
  return {{"oneMKL", fill}};
}

#else

template <class Real>
std::vector<SobolPeer<Real>> sobol_peers(int dimensions, bool normal) {
  // Both skip the point at 0, so every normal is finite.
  const auto mapped = [normal](double uniform) {
    return static_cast<Real>(normal ? gsl_cdf_ugaussian_Pinv(uniform) : uniform);
  };
  const auto by_boost = [=, engine = boost::random::sobol_engine<std::uint32_t, 32>(dimensions)](
                            Real* out, std::size_t points) mutable {
    for (std::size_t i = 0; i < points * dimensions; ++i) out[i] = mapped(engine() * 0x1p-32);
  };
  const std::shared_ptr<gsl_qrng> generator(gsl_qrng_alloc(gsl_qrng_sobol, dimensions), gsl_qrng_free);
  const auto by_gsl = [=](Real* out, std::size_t points) {
    std::vector<double> point(dimensions);
    for (std::size_t i = 0; i < points; ++i) {
      gsl_qrng_get(generator.get(), point.data());
      for (const double uniform : point) *out++ = mapped(uniform);
    }
  };
  return {{"Boost", by_boost}, {"GSL", by_gsl}};
}

#endif

template std::vector<SobolPeer<float>> sobol_peers(int, bool);
template std::vector<SobolPeer<double>> sobol_peers(int, bool);

}  // namespace warptab::bench
