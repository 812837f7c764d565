// The sums of an integral's replicates, and the mean and standard error that follow from them.
#pragma once

#include <array>
#include <cmath>
#include <vector>
#include <warptab/detail/sobol/binned_sum.hpp>
#include <warptab/error.hpp>

namespace warptab {

struct estimate {
  double mean;
  /// The standard error of `mean`, from the spread of the replicates. It is NaN where there is only one.
  double error;
};

namespace detail {

inline estimate estimate_from(const std::vector<double>& means) {
  using namespace exact;
  const auto replicates = static_cast<double>(means.size());
  // Equal means then give that mean, and an error of 0.
  const double origin = std::isfinite(means[0]) ? means[0] : 0;
  double offset = 0;
  for (const double one : means) offset = add(offset, div(sub(one, origin), replicates));
  const double mean = add(origin, offset);

  // Dividing by the largest deviation keeps the squares from overflowing or vanishing.
  double scale = 0x1p-1022;
  for (const double one : means) scale = std::fmax(scale, std::fabs(sub(one, mean)));
  double squares = 0;
  for (const double one : means) {
    const double deviation = div(sub(one, mean), scale);
    squares = add(squares, mul(deviation, deviation));
  }
  if (means.size() == 1 || !std::isfinite(mean)) return {mean, std::nan("")};
  return {mean, mul(scale, exact::sqrt(div(squares, mul(replicates, replicates - 1))))};
}

inline void check_summed_count(u64 count) {
  require(count < most_summed, status::out_of_range, "a replicate takes fewer than %llu points, and this has %llu",
          most_summed, count);
}

}  // namespace detail

/// What integrate_part gives. The sums of parts of a range add up to those of the whole, with no rounding.
template <int Outputs = 1>
class replicate_sums {
 public:
  /// The sums of no points.
  explicit replicate_sums(int replicates) {
    detail::require(replicates >= 1, status::invalid_argument, "an integral needs at least one replicate");
    totals_.resize(u64{Outputs} * replicates);
  }

  int replicates() const { return static_cast<int>(totals_.size() / Outputs); }

  /// The sums as integers, which MPI_Allreduce adds as MPI_INT64_T under MPI_SUM.
  i64* data() { return reinterpret_cast<i64*>(totals_.data()); }
  const i64* data() const { return reinterpret_cast<const i64*>(totals_.data()); }
  u64 size() const { return totals_.size() * (sizeof(detail::binned_total) / sizeof(i64)); }

  replicate_sums& operator+=(const replicate_sums& other) {
    detail::require(other.replicates() == replicates(), status::invalid_argument,
                    "cannot add the sums of %llu replicates to those of %llu", other.replicates(), replicates());
    for (u64 i = 0; i < size(); ++i) data()[i] += other.data()[i];
    return *this;
  }

  /// The mean of one output over the points of one replicate.
  double mean(int replicate, int output = 0) const {
    detail::require(replicate >= 0 && replicate < replicates() && output >= 0 && output < Outputs, status::out_of_range,
                    "there are %llu replicates of %llu outputs, counted from 0", replicates(), Outputs);
    const detail::binned_total& total = totals_[u64{Outputs} * replicate + output];
    detail::require(total.count != 0, status::invalid_argument, "an integral needs at least one point");
    detail::check_summed_count(total.count);
    return detail::mean_of(total);
  }

  /// An estimate, or with several outputs a std::array of them.
  auto result() const {
    std::array<estimate, Outputs> all{};
    std::vector<double> means(replicates());
    for (int output = 0; output < Outputs; ++output) {
      for (int replicate = 0; replicate < replicates(); ++replicate) means[replicate] = mean(replicate, output);
      all[output] = detail::estimate_from(means);
    }
    if constexpr (Outputs == 1) {
      return all[0];
    } else {
      return all;
    }
  }

 private:
  std::vector<detail::binned_total> totals_;
};

}  // namespace warptab
