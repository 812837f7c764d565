// Serves any grid. Reading a number is a call here, and so is each interpolant, so that together they stay small.
#include <memory>

#include "kernels/combine.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

template <class Real>
struct called_memory {
  const void* data;

  /// `T` is Real, or the integer that holds packed coefficients.
  template <class T, int N>
  exact::record<lanes<T>, N> read(const detail::lookup::array& from, lanes<u32> record, u32 first) const {
    using namespace exact;
    const detail::lookup::scalar type = detail::is_same<T, Real> ? from.type : scalar_of<Real>;
    exact::record<lanes<T>, N> numbers;
    for (int k = 0; k < N; ++k) numbers.at[k] = bits_as<T>(read_number<Real>(from, type, data, record, first + k));
    return numbers;
  }

  template <class T>
  exact::record<lanes<T>, 2> read_ends(const detail::lookup::array& from, lanes<u32> lower, lanes<u32> upper,
                                       u32 k) const {
    return {{read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }
};

}  // namespace
}  // namespace warptab::cpu::WARPTAB_TARGET

template <class Real>
inline constexpr bool warptab::detail::lookup::reads_reals<warptab::cpu::WARPTAB_TARGET::called_memory<Real>> = true;

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

template <class Real>
using vector_steps =
    detail::lookup::called_steps<lanes<Real>, gathering_memory<detail::lookup::features{}>, called_memory<Real>>;

/// Under -O1 GCC leaves this out, and the caller's SSE code, libm's included, then runs ten times as slowly.
void leave_vector_code() {
#ifdef __AVX__
  _mm256_zeroupper();
#endif
}

}  // namespace

template <class Real>
[[gnu::flatten]] void combine_any(const located_batch<Real>& points, Real* rows) {
  const detail::lookup::grid& records = points.records;
  const vector_steps<Real> steps(records, points.data);
  const bool carries_nan = detail::lookup::carries_nan_inputs<Real>(records);
  for (u32 i = 0; i < points.count; i += width) {
    const position<Real>* at = points.at(i, records.inputs);
    lanes<u32> record = 0;
    for (int input = 0; input < records.inputs; ++input) record = record + at[input].cell * records.axes[input].stride;
    write_outputs(rows, records.outputs, i, points.count, [&](int output) {
      const lanes<Real> y = steps.combine(at, record, output * records.terms, detail::lookup::no_derivative);
      return detail::lookup::finished<true>(records, at, records.inputs, y, carries_nan);
    });
  }
  leave_vector_code();
}

template <class Real>
[[gnu::flatten]] void look_up_vectors(const lookup_job& job, u64 first, u64 end) {
  const detail::lookup::shape& table = *job.table.shape;
  const int by = job.gradients == nullptr ? detail::lookup::no_derivative : detail::lookup::whole_gradient;
  const auto found = std::make_unique<lanes<Real>[]>(numbers_written(table, by));
  for (; first < end; first += width) {
    const u32 count = end - first < width ? end - first : width;
    lanes<Real> x[detail::lookup::max_axes];
    load_columns(static_cast<const Real*>(job.inputs) + first * table.inputs, table.inputs, count, x);
    detail::lookup::evaluate<lanes<Real>, vector_steps<Real>>(job.table, members_at(job, first, count), x, found.get(),
                                                              by);
    write_results<Real>(job, first, count, found.get());
  }
  leave_vector_code();
}

template void combine_any(const located_batch<float>&, float*);
template void combine_any(const located_batch<double>&, double*);
template void look_up_vectors<float>(const lookup_job&, u64, u64);
template void look_up_vectors<double>(const lookup_job&, u64, u64);

}  // namespace warptab::cpu::WARPTAB_TARGET
