// Prices an Asian option, with the same bits on CPUs and GPUs and for any number of ranks.
//
//   mpiexec -n 3 asian [--cpu]
#include <cmath>
#include <cstdio>
#include <string_view>
#include <warptab/sobol/split.hpp>

#include "option.hpp"
#include "ranks.hpp"

namespace asian {
namespace {

constexpr warptab::u64 paths_per_replicate = 1 << 13;

/// By quadrature, with no sampling: the average's density follows from date to date by a convolution.
constexpr double known_price = 5.8368476;

int run([[maybe_unused]] bool cpu_only) {
  const Ranks ranks;
  const warptab::range points = warptab::split(paths_per_replicate, ranks.rank, ranks.size);
  warptab::replicate_sums sums(replicates);
  bool on_gpu = false;
#ifdef ASIAN_WITH_CUDA
  on_gpu = !cpu_only && add_on_gpu(ranks.rank, points, sums);
#endif
  if (!on_gpu) sums += warptab::cpu::integrate_part<Paths>(points, replicates, seed, Payoff{});
  ranks.finish(sums);
  if (ranks.rank != 0) return 0;

  const auto [price, standard_error] = sums.result();
  std::fprintf(stderr, "ranks: %d, on the %s\n", ranks.size, on_gpu ? "GPU" : "CPU");
  std::printf("price %.5f (%a), standard error %.5f; quadrature gives %.5f\n", price, price, standard_error,
              known_price);
  return std::abs(price - known_price) < 4 * standard_error && standard_error < 1e-3 ? 0 : 1;
}

}  // namespace
}  // namespace asian

int main(int argc, char** argv) try {
  const bool cpu_only = argc == 2 && std::string_view(argv[1]) == "--cpu";
  if (argc > 1 && !cpu_only) {
    std::fputs("usage: asian [--cpu]\n", stderr);
    return 2;
  }
  return asian::run(cpu_only);
} catch (const std::exception& error) {
  std::fprintf(stderr, "asian: %s\n", error.what());
  return 2;
}
