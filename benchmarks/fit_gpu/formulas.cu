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

/// A round is `Calls` calls, so that the loop's own instructions count for little.
template <int Calls, class Job, class Function>
__device__ void add_values(const Work<Job>& work, const Function& function) {
  work.run([&](const auto& draw, double& sum) {
#pragma unroll
    for (int call = 0; call < Calls; ++call) {
      double x = 0;
      draw(&x);
      sum += function(x);
    }
  });
}

template <int Calls, class Job, class Function>
__global__ void library_kernel(tables<> /*none*/, Work<Job> work) {
  add_values<Calls>(work, Function{});
}

template <int Calls, class Job, class Table>
__global__ void table_kernel(tables<Table> held, Work<Job> work) {
  auto [table] = held.stage();
  add_values<Calls>(work, table);
}

template <class Table, class Function>
Row against_library() {
  using Job = OverDomain<Table>;
  const u32 streams = 2048 * detail::device_attribute(cudaDevAttrMultiProcessorCount);
  const auto sums = device_array<double>(streams);
  const auto single_values = [&](auto kernel) {
    std::vector<double> values(streams);
    check(cudaMemset(sums.get(), 0xff, streams * sizeof(double)));
    launch(kernel, {}, {sums.get(), streams, 1});
    check(cudaMemcpy(values.data(), sums.get(), streams * sizeof(double), cudaMemcpyDeviceToHost));
    return values;
  };
  const std::vector<double> wanted = single_values(library_kernel<1, Job, Function>);
  const std::vector<double> found = single_values(table_kernel<1, Job, Table>);
  require(std::equal(found.begin(), found.end(), wanted.begin(),
                     [](double a, double b) { return std::abs(a - b) <= 1e-12; }),
          "the table misses its tolerance");

  constexpr int calls = 2000;
  const auto best_seconds = [&](auto rolled, auto unrolled) {
    double best = HUGE_VAL;
    for (const u32 block : {0, 512, 256}) {
      best = std::min({best,
                       gpu_seconds(
                           [&] {
                             launch(rolled, {0, block}, {sums.get(), streams, calls});
                           },
                           3),
                       gpu_seconds(
                           [&] {
                             launch(unrolled, {0, block}, {sums.get(), streams, calls / 8});
                           },
                           3)});
    }
    return best;
  };
  return {"CUDA's math library", best_seconds(library_kernel<1, Job, Function>, library_kernel<8, Job, Function>),
          best_seconds(table_kernel<1, Job, Table>, table_kernel<8, Job, Table>)};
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
