#include "lut/fit/packing.hpp"

#include <warptab/lut/polynomial.hpp>

namespace warptab::lut {
namespace {

template <class Real>
double load(std::span<const std::uint64_t> record, int offset) {
  const std::size_t first = offset / (8 * sizeof(Real));
  using Word = detail::bits_of<Real>;
  const Word words[] = {static_cast<Word>(record[first]),
                        static_cast<Word>(first + 1 < record.size() ? record[first + 1] : 0)};
  return detail::packed_coefficient<Real>(words, 2, offset % (8 * sizeof(Real)));
}

double load(const Packing& packing, std::span<const std::uint64_t> record, int offset) {
  return packing.precision.single ? load<float>(record, offset) : load<double>(record, offset);
}

/// With one bit of mantissa, the bits that follow a zero cannot make it a normal number.
int least_width(Precision precision) { return precision.bits() - precision.mantissa_bits() + 1; }

/// How many of a coefficient's last bits are not its own.
int borrowed_bits(const Packing& packing, std::size_t index) {
  const int bits = packing.precision.bits();
  const int end = index + 1 < packing.offsets.size() ? packing.offsets[index + 1] : packing.words * bits;
  return std::max(bits - (end - packing.offsets[index]), 0);
}

}  // namespace

Packing whole_words(Precision precision, int degree, std::size_t axes) {
  Packing packing{precision, degree, 1};
  for (std::size_t axis = 0; axis < axes; ++axis) packing.words *= degree + 1;
  for (int word = 0; word < packing.words; ++word) packing.offsets.push_back(word * precision.bits());
  return packing;
}

Packing tight_packing(Precision precision, int words, std::vector<double> harm, std::vector<int> settled) {
  const int degree = static_cast<int>(harm.size()) - 1;
  harm.erase(harm.begin(), harm.begin() + std::ssize(settled) - 1);
  std::vector<int> widths(harm.size(), least_width(precision));
  const int room = words * precision.bits() - settled.back();
  for (int spare = room - least_width(precision) * static_cast<int>(harm.size()); spare > 0; --spare) {
    const auto worst = std::ranges::max_element(harm);
    if (*worst < 0) break;
    *worst = ++widths[worst - harm.begin()] < precision.bits() ? *worst / 2 : -1;
  }
  for (std::size_t k = 0; k + 1 < widths.size(); ++k) settled.push_back(settled.back() + widths[k]);
  return {precision, degree, words, std::move(settled)};
}

Packing aligned_packing(Packing packing, const std::vector<double>& harm, double most_error) {
  const Precision precision = packing.precision;
  for (int k = 1; k <= packing.degree; ++k) {
    const int below = packing.offsets[k] / 32 * 32;
    for (const int offset : {below, below + 32}) {
      const int width = offset - packing.offsets[k - 1];
      const int room = packing.words * precision.bits() - offset;
      if (width < least_width(precision) || width > precision.bits()) continue;
      if (room < least_width(precision) * (packing.degree + 1 - k)) continue;
      std::vector<int> settled(packing.offsets.begin(), packing.offsets.begin() + k);
      settled.push_back(offset);
      const Packing trial = tight_packing(precision, packing.words, harm, settled);
      if (!(packing_error(trial, harm) <= most_error)) continue;
      packing = trial;
      break;
    }
  }
  return packing;
}

double packing_error(const Packing& packing, std::span<const double> harm) {
  double sum = 0;
  for (std::size_t index = 0; index < harm.size(); ++index) {
    const int borrowed = borrowed_bits(packing, index);
    // Half a unit in the last place is, on average, three quarters of the roundoff.
    if (borrowed > 0) sum += 0.75 * std::ldexp(harm[index] * packing.precision.roundoff(), borrowed);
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
