// Draws from a distribution on the CPU, against pseudo-random samplers.
#include <gsl/gsl_randist.h>

#ifdef WARPTAB_WITH_MKL
#include <mkl_vsl.h>
#endif

#include <cmath>
#include <memory>
#include <numeric>
#include <vector>
#include <warptab/distribution.hpp>

#include "arrivals.cuh"
#include "narrow.cuh"
#include "timing.hpp"
#include "waiting.cuh"

namespace warptab::bench {
namespace {

constexpr int dimensions = 32;
constexpr int draws = 1 << 16;
// As in tables.toml. Each is the mean of its law too.
constexpr double gamma_shape = 2.5;
constexpr double poisson_rate = 3.5;

template <class Number>
void check_mean(const std::vector<Number>& values, double mean) {
  require(std::abs(std::accumulate(values.begin(), values.end(), 0.0) / draws - mean) < 0.05, "the mean of the draws");
}

/// `sample` writes `draws` numbers.
template <class Number, class Law, class Sample>
Row against(const char* peer, Law law, double mean, Sample sample) {
  std::vector<Number> theirs(draws);
  std::vector<float> ours(draws);
  const auto [peer_seconds, seconds] = cpu_seconds(
      [&] { sample(theirs.data()); },
      [&] { cpu::fill_draws(cpu_bench::narrow<dimensions>{}, law, ours.data(), draws / dimensions, point_major()); });
  check_mean(theirs, mean);
  check_mean(ours, mean);
  return {peer, peer_seconds, seconds};
}

template <class Law, class Variate>
Row against_gsl(Law law, double mean, Variate variate) {
  const std::shared_ptr<gsl_rng> source(gsl_rng_alloc(gsl_rng_taus2), gsl_rng_free);
  return against<float>("GSL", law, mean, [&](float* out) {
    std::generate_n(out, draws, [&] { return static_cast<float>(variate(source.get())); });
  });
}

#ifdef WARPTAB_WITH_MKL
template <class Number, class Law, class Sample>
Row against_mkl(Law law, double mean, Sample sample) {
  VSLStreamStatePtr made = nullptr;
  require(vslNewStream(&made, VSL_BRNG_SFMT19937, 1) == VSL_STATUS_OK, "oneMKL made no stream");
  const std::shared_ptr<void> stream(made, [](VSLStreamStatePtr old) { vslDeleteStream(&old); });
  return against<Number>("oneMKL", law, mean, [&](Number* out) { sample(stream.get(), out); });
}
#endif

Row gamma_row() {
  const cpu_bench::waiting law;
  Row row = against_gsl(law, gamma_shape, [](gsl_rng* source) { return gsl_ran_gamma(source, gamma_shape, 1); });
#ifdef WARPTAB_WITH_MKL
  keep_fastest_peer(row, against_mkl<float>(law, gamma_shape, [](VSLStreamStatePtr stream, float* out) {
                      vsRngGamma(VSL_RNG_METHOD_GAMMA_GNORM, stream, draws, out, gamma_shape, 0, 1);
                    }));
#endif
  return row;
}

Row poisson_row() {
  const cpu_bench::arrivals law;
  Row row = against_gsl(law, poisson_rate, [](gsl_rng* source) { return gsl_ran_poisson(source, poisson_rate); });
#ifdef WARPTAB_WITH_MKL
  keep_fastest_peer(row, against_mkl<int>(law, poisson_rate, [](VSLStreamStatePtr stream, int* out) {
                      viRngPoisson(VSL_RNG_METHOD_POISSON_PTPE, stream, draws, out, poisson_rate);
                    }));
#endif
  return row;
}

const Cases cases([] {
  add("sobol.cpu.more", "float draws from gamma(2.5, 1)", gamma_row);
  add("sobol.cpu.more", "float draws from poisson(3.5)", poisson_row);
});

}  // namespace
}  // namespace warptab::bench
