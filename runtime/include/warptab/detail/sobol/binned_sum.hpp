// A sum of floating-point numbers whose bits do not depend on their order, or on how they are shared out.
//
// Write every number in fixed point, and cut it at the same places into bins of 48 bits. Each bin is summed as an
// integer, with no carry into the next, so the order cannot matter. The whole range of double takes 44 bins, too many
// for a thread's registers, so a thread keeps only three: the bin in which its largest number starts, and the two
// below. The result is read from the three bins of the largest number of all. No thread has dropped anything from
// those, since none has a higher first bin. (The idea is that of Demmel and Nguyen, Parallel Reproducible Summation,
// IEEE Transactions on Computers 64, 2015.)
//
// With bins of one decimal digit, 94.6 + 7.85 + 0.37 would keep tens, units and tenths: 9 tens, 4 + 7 units and
// 6 + 8 + 3 tenths, or 102.7, in any order. Here, what is dropped from a number is under 2^-96 of the largest.
#pragma once

#include <warptab/exact.hpp>
#include <warptab/warp.hpp>

namespace warptab::detail {

inline constexpr int bin_bits = 48;
inline constexpr int kept_bins = 3;
/// Bit 0 of bin 0 is the least double, 2^-1074.
inline constexpr int least_exponent = -1074;
inline constexpr int all_bins = (1023 - least_exponent) / bin_bits + 1;
/// A total holds each bin in two halves, which leaves room for this many numbers.
inline constexpr u64 most_summed = u64{1} << (63 - bin_bits / 2);

/// Where the threads' sums meet. Two totals are added by adding all of their integers.
struct binned_total {
  i64 low_halves[all_bins];
  i64 high_halves[all_bins];
  /// Not 0 for each bin in which some thread's largest number starts.
  i64 tops[all_bins];
  i64 positive_infinities;
  i64 negative_infinities;
  i64 nans;
  /// The number of points, which the host sets.
  i64 count;
};

WARPTAB_HOST_DEVICE void add_to(i64& total, i64 part) {
#ifdef __CUDA_ARCH__
  if (part != 0) atomicAdd(reinterpret_cast<unsigned long long*>(&total), static_cast<unsigned long long>(part));
#else
  total += part;
#endif
}

/// One thread's share of a total.
class binned_sum {
 public:
  /// `Real` is float or double. This uses no floating-point instruction, so no flag or mode changes it.
  template <class Real>
  WARPTAB_HOST_DEVICE void add(Real value, binned_total& total) {
    using Bits = conditional<sizeof(Real) == 4, u32, u64>;
    using Signed = conditional<sizeof(Real) == 4, i32, i64>;
    constexpr int width = 8 * sizeof(Real);
    constexpr int fraction_bits = sizeof(Real) == 4 ? 23 : 52;
    constexpr int bias = (1 << (width - fraction_bits - 2)) - 1;
    const auto bits = bit_cast<Bits>(value);
    const bool negative = static_cast<Signed>(bits) < 0;
    const Bits magnitude = bits << 1 >> 1;
    const auto field = static_cast<int>(magnitude >> fraction_bits);
    // A subnormal has the exponent of the least normal number, and no leading 1.
    const int exponent = field > 1 ? field : 1;
    const auto size = static_cast<Signed>(magnitude - (static_cast<Bits>(exponent - 1) << fraction_bits));
    // Bit 62 of `digits` is bit `place` of the fixed-point number.
    const u64 digits = u64{static_cast<Bits>(negative ? -size : size)} << (62 - fraction_bits);
    const int place = exponent - bias - least_exponent;
    if (place >= end_ || field == 2 * bias + 1) {
      if (field == 2 * bias + 1) {
        const bool is_nan = size != Signed{1} << fraction_bits;
        return add_to(is_nan ? total.nans : negative ? total.negative_infinities : total.positive_infinities, 1);
      }
      raise_top(place / bin_bits);
    }

    const int depth = end_ - 1 - place;
    if (depth < bin_bits) {
      add_from<0, Real>(digits, depth);
    } else if (depth < 2 * bin_bits) {
      add_from<1, Real>(digits, depth - bin_bits);
    } else if (depth < 3 * bin_bits) {
      add_from<2, Real>(digits, depth - 2 * bin_bits);
    }
    if (++count_ == 1 << (63 - bin_bits)) hand_over<1>(total);
  }

  /// Adds the sum to `total`, and starts again. With `Lanes` above 1, a whole group of that many threads calls this
  /// together, and makes one set of atomic additions.
  template <int Lanes>
  WARPTAB_HOST_DEVICE void hand_over(binned_total& total) {
    const auto larger = [](int a, int b) { return a > b ? a : b; };
    const auto plus = [](i64 a, i64 b) { return a + b; };
    if (across<Lanes>(count_, larger) == 0) return;
    const int top = across<Lanes>(end_, larger) / bin_bits - 1;
    raise_top(top);
    const bool writes = Lanes == 1 || thread_grid::thread() % Lanes == 0;
    if (writes) add_to(total.tops[top], 1);
    WARPTAB_UNROLL_EVERYWHERE
    for (int i = 0; i < kept_bins; ++i) {
      const i64 low = across<Lanes>(bins_[i] & ((1 << bin_bits / 2) - 1), plus);
      const i64 high = across<Lanes>(bins_[i] >> bin_bits / 2, plus);
      if (writes) add_to(total.low_halves[top - i], low);
      if (writes) add_to(total.high_halves[top - i], high);
      bins_[i] = 0;
    }
    count_ = 0;
  }

 private:
  /// Adds a number that starts `spare` bits below the top of bins_[First]. Its part in that bin has its sign, and its
  /// parts in the next two are positive. A float does not reach the third.
  template <int First, class Real>
  WARPTAB_HOST_DEVICE void add_from(u64 digits, int spare) {
    bins_[First] += static_cast<i64>(digits) >> (63 - bin_bits + spare);
    [[maybe_unused]] const u64 rest = digits << (bin_bits + 1 - spare);
    if constexpr (First + 1 < kept_bins) bins_[First + 1] += static_cast<i64>(rest >> (64 - bin_bits));
    if constexpr (First + 2 < kept_bins && sizeof(Real) == 8) {
      bins_[First + 2] += static_cast<i64>(rest << bin_bits >> (64 - bin_bits));
    }
  }

  template <int Lanes, class T, class Combine>
  WARPTAB_HOST_DEVICE static T across(T value, [[maybe_unused]] Combine combine) {
    if constexpr (Lanes > 1) {
      WARPTAB_UNROLL
      for (u32 distance = 1; distance < Lanes; distance *= 2) {
        value = combine(value, warp<Lanes>::shuffle(value, warp<Lanes>::lane() ^ distance));
      }
    }
    return value;
  }

  WARPTAB_HOST_DEVICE void raise_top(int top) {
    WARPTAB_UNROLL_EVERYWHERE
    for (int step = 0; step < kept_bins; ++step) {
      if (end_ + step * bin_bits > top * bin_bits) break;
      WARPTAB_UNROLL_EVERYWHERE
      for (int i = kept_bins - 1; i >= 0; --i) bins_[i] = i == 0 ? 0 : bins_[i - 1];
    }
    end_ = (top + 1) * bin_bits;
  }

  /// The sums of the bins that end below bit `end_`, from the top one down.
  i64 bins_[kept_bins] = {};
  int end_ = kept_bins * bin_bits;
  int count_ = 0;
};

/// The sum, rounded once to 53 bits, over the count. For the host.
inline double mean_of(const binned_total& total) {
  if (total.nans != 0 || (total.positive_infinities != 0 && total.negative_infinities != 0)) return __builtin_nan("");
  if (total.positive_infinities != 0) return __builtin_inf();
  if (total.negative_infinities != 0) return -__builtin_inf();
  int top = all_bins - 1;
  while (top > kept_bins - 1 && total.tops[top] == 0) --top;

  using wide = __int128_t;
  const auto bin = [&](int i) {
    return wide{total.high_halves[top - i]} * (1 << bin_bits / 2) + total.low_halves[top - i];
  };
  // The sum is upper * 2^96 + lower. Bits move from lower to upper while there is room, and the last bit of upper
  // then stands for all that remain, which is enough to round it rightly.
  constexpr wide unit = wide{1} << bin_bits;
  const wide middle = bin(1) + (bin(2) >> bin_bits);
  wide upper = bin(0) + (middle >> bin_bits);
  wide lower = (middle & (unit - 1)) * unit + (bin(2) & (unit - 1));
  int lower_bits = 2 * bin_bits;
  for (; lower_bits > 0 && upper < unit * unit && upper > -unit * unit; lower_bits -= bin_bits / 2) {
    const int rest = lower_bits - bin_bits / 2;
    upper = upper * (1 << bin_bits / 2) + (lower >> rest);
    lower &= (wide{1} << rest) - 1;
  }
  const auto sum = static_cast<double>(upper | (lower != 0 ? 1 : 0));
  const int exponent = (top - (kept_bins - 1)) * bin_bits + lower_bits + least_exponent;
  return __builtin_ldexp(exact::div(sum, static_cast<double>(total.count)), exponent);
}

}  // namespace warptab::detail
