#include "lut/fit/packing.hpp"

#include <algorithm>
#include <numeric>
#include <warptab/detail/lut/polynomial.hpp>

namespace warptab::lut {
namespace {

template <class Real>
double load(std::span<const std::uint64_t> record, const std::vector<int>& offsets, int offset) {
  using Word = detail::bits_of<Real>;
  constexpr int bits = 8 * sizeof(Real);
  const int first = offset / bits;
  const int reach = detail::packed_reach<Real>(std::ssize(record), offset, offsets.end()[-2], offsets.back());
  const Word words[] = {static_cast<Word>(record[first]), static_cast<Word>(first + 1 < reach ? record[first + 1] : 0)};
  return detail::packed_coefficient<Real>(words, 2, offset % bits);
}

double load(const Packing& packing, std::span<const std::uint64_t> record, int offset) {
  return (packing.precision.single ? load<float> : load<double>)(record, packing.offsets, offset);
}

/// With one bit of mantissa, the bits that follow a zero cannot make it a normal number.
int least_width(Precision precision) { return precision.bits() - precision.mantissa_bits() + 1; }

/// How many of a coefficient's last bits are not its own.
int borrowed_bits(const Packing& packing, std::size_t index) {
  const int bits = packing.precision.bits();
  if (std::ssize(packing.offsets) == packing.words) return 0;
  int end = packing.words * bits;
  for (const int offset : packing.offsets) {
    if (offset > packing.offsets[index]) end = std::min(end, offset);
  }
  return std::max(bits - (end - packing.offsets[index]), 0);
}

/// The widths of coefficients that share `room` bits. Each spare bit goes where it saves the most error.
std::vector<int> widths_within(Precision precision, int room, std::vector<double> sensitivity) {
  std::vector<int> widths(sensitivity.size(), least_width(precision));
  for (int spare = room - least_width(precision) * static_cast<int>(sensitivity.size()); spare > 0; --spare) {
    const auto worst = std::ranges::max_element(sensitivity);
    if (*worst < 0) break;
    *worst = ++widths[worst - sensitivity.begin()] < precision.bits() ? *worst / 2 : -1;
  }
  return widths;
}

}  // namespace

Packing whole_words(Precision precision, int degree, std::size_t axes) {
  Packing packing{precision, degree, 1};
  for (std::size_t axis = 0; axis < axes; ++axis) packing.words *= degree + 1;
  for (int word = 0; word < packing.words; ++word) packing.offsets.push_back(word * precision.bits());
  return packing;
}

Packing tight_packing(Precision precision, int words, Order order, const std::vector<double>& sensitivity) {
  const int bits = precision.bits();
  Packing packing{precision, static_cast<int>(sensitivity.size()) - 1, words, std::vector<int>(sensitivity.size())};
  if (order == Order::consecutive) {
    const std::vector<int> widths = widths_within(precision, words * bits, sensitivity);
    std::exclusive_scan(widths.begin(), widths.end(), packing.offsets.begin(), 0);
    return packing;
  }
  for (int word = 0; word < words; ++word) {
    packing.offsets[word] = word * bits;
    if (const int guest = 2 * words - 1 - word; guest <= packing.degree) {
      packing.offsets[guest] = word * bits + widths_within(precision, bits, {sensitivity[word], sensitivity[guest]})[0];
    }
  }
  return packing;
}

double packing_error(const Packing& packing, std::span<const double> sensitivity) {
  double sum = 0;
  for (std::size_t index = 0; index < sensitivity.size(); ++index) {
    const int borrowed = borrowed_bits(packing, index);
    // Half a unit in the last place is, on average, three quarters of the roundoff.
    if (borrowed > 0) sum += 0.75 * std::ldexp(sensitivity[index] * packing.precision.roundoff(), borrowed);
  }
  return sum;
}

double store_coefficient(const Packing& packing, std::size_t index, double value, std::span<std::uint64_t> record) {
  const Precision precision = packing.precision;
  const int bits = precision.bits();
  const int offset = packing.offsets[index];
  const int borrowed = borrowed_bits(packing, index);
  // A very short piece can overflow its highest coefficients, and may do well enough without them.
  if (!std::isfinite(precision.nearest(borrowed == 0 ? value : value * 2))) value = 0;

  const std::int64_t tail = precision.rank(load(packing, record, offset));
  const std::int64_t half_step = (std::int64_t{1} << borrowed) / 2;
  const std::uint64_t size = std::max<std::int64_t>(precision.rank(std::abs(value)) - tail + half_step, 0);
  const std::uint64_t head = (size >> borrowed << borrowed) | std::uint64_t{value < 0} << (bits - 1);

  const int skipped = offset % bits;
  record[offset / bits] |= head >> skipped;
  if (skipped > borrowed) record[offset / bits + 1] |= head << (64 - skipped) >> (64 - bits);
  return load(packing, record, offset);
}

}  // namespace warptab::lut
