// Fitted tables against CUDA's own double-precision functions, at random inputs inside a kernel.
#include "bessel.cuh"
#include "inverse_erfc.cuh"
#include "log_gamma.cuh"
#include "lut_gpu/compare.cuh"

namespace warptab::bench {
namespace {

/// A Job, as in lut_gpu/textbook.cuh, whose inputs are spread evenly over a table's domain.
template <class Table>
struct OverDomain {
  using Input = double;
  using Sum = double;
  static constexpr int inputs = 1;
  static constexpr int members = 1;

  __device__ static double draw(Random& own, Random& /*of_warp*/) {
    const double width = Table::high(0) - Table::low(0);
    const u32 word = own.word();
    return fma(__hiloint2double(__funnelshift_r(word, 0x3ff, 12), word), width, Table::low(0) - width);
  }
};

template <class Job, class Function>
__global__ void library_kernel(Work<Job> work) {
  work.run([](const auto& draw, double& sum) {
    double x = 0;
    draw(&x);
    sum += Function{}(x);
  });
}

template <class Table, class Function>
Row against_library() {
  using Job = OverDomain<Table>;
  const u32 streams = 2048 * detail::device_attribute(cudaDevAttrMultiProcessorCount);
  const auto sums = device_array<double>(streams);
  const auto library = [&](launch_config config, int rounds) {
    config = detail::completed(reinterpret_cast<const void*>(library_kernel<Job, Function>), config, 0);
    library_kernel<Job, Function><<<config.grid, config.block>>>({sums.get(), streams, rounds});
  };
  const auto table = [&](const launch_config& config, int rounds) {
    launch(generated_kernel<Job, Table>, config, {sums.get(), streams, rounds});
  };

  const auto single_values = [&](const auto& start) {
    std::vector<double> values(streams);
    check(cudaMemset(sums.get(), 0xff, streams * sizeof(double)));
    start({}, 1);
    check(cudaMemcpy(values.data(), sums.get(), streams * sizeof(double), cudaMemcpyDeviceToHost));
    return values;
  };
  const std::vector<double> wanted = single_values(library);
  const std::vector<double> found = single_values(table);
  require(std::equal(found.begin(), found.end(), wanted.begin(),
                     [](double a, double b) { return std::abs(a - b) <= 1e-12; }),
          "the table misses its tolerance");

  const auto best_seconds = [&](const auto& start) {
    double best = HUGE_VAL;
    for (const u32 block : {0, 512, 256}) best = std::min(best, gpu_seconds([&] { start({0, block}, 2000); }, 3));
    return best;
  };
  return {"CUDA's math library", best_seconds(library), best_seconds(table)};
}

struct J0 {
  __device__ double operator()(double x) const { return j0(x); }
};
struct Erfcinv {
  __device__ double operator()(double x) const { return erfcinv(x); }
};
struct Lgamma {
  __device__ double operator()(double x) const { return lgamma(x); }
};

const Cases cases([] {
  add("lut.formula", "j0 from 0 to 20", against_library<fitted::bessel, J0>);
  add("lut.formula", "erfcinv from 0.001 to 1.999", against_library<fitted::inverse_erfc, Erfcinv>);
  add("lut.formula", "lgamma from 0.5 to 20", against_library<fitted::log_gamma, Lgamma>);
});

}  // namespace
}  // namespace warptab::bench
