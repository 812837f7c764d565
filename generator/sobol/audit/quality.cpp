#include "sobol/audit/quality.hpp"

#include <algorithm>
#include <bitset>

namespace warptab::sobol {
namespace {

/// Nearly twice as far as any published table has the property.
constexpr std::size_t property_a_limit = 2048;

using TopRow = std::bitset<property_a_limit>;

/// The leading bits of the columns. They obey the polynomial's own recurrence, for no shift reaches them.
TopRow top_row(Columns columns, int bits, std::optional<Polynomial> polynomial, std::size_t length) {
  TopRow row;
  for (std::size_t k = 0; k < columns.size(); ++k) row[k] = (columns[k] >> (bits - 1) & 1) != 0;
  const int s = degree(polynomial.value_or(1));
  if (s == 0 || length <= columns.size()) return row;
  std::uint64_t window = 0;
  for (int i = 0; i < s; ++i) window |= static_cast<std::uint64_t>(row[columns.size() - s + i]) << i;
  for (std::size_t k = columns.size(); k < length; ++k) {
    const std::uint64_t bit = std::popcount(window & *polynomial) & 1;
    row[k] = bit != 0;
    window = window >> 1 | bit << (s - 1);
  }
  return row;
}

}  // namespace

std::optional<int> first_unstratified(Columns columns, int bits) {
  const int size = std::min(bits, static_cast<int>(columns.size()));
  if (unscrambled(columns.first(size), bits)) return std::nullopt;
  int m = 1;
  for (int step = 32; step > 0; step /= 2) {
    if (m + step <= size && unscrambled(columns.first(m + step - 1), bits)) m += step;
  }
  return m;
}

const std::vector<std::uint64_t>& TValues::rows(std::size_t dimension) {
  std::vector<std::uint64_t>& rows = rows_[dimension];
  if (!rows.empty()) return rows;
  rows.resize(matrices_->bits);
  for (int k = 0; k < matrices_->columns; ++k) {
    const std::uint64_t column = (*matrices_)[dimension][k];
    for (int i = 0; i < matrices_->bits; ++i) rows[i] |= (column >> (matrices_->bits - 1 - i) & 1) << k;
  }
  return rows;
}

int TValues::operator()(std::size_t first, std::size_t second, int m) {
  const std::vector<std::uint64_t>& a = rows(first);
  const std::vector<std::uint64_t>& b = rows(second);
  // The strength is the largest i + j for which any i leading rows of a and j of b are independent.
  Basis of_b;
  int size = 0;
  while (size < m && of_b.add(b[size] & low_bits(m), std::uint64_t{1} << size)) ++size;
  int strength = size;
  // Row i of a, written in the rows of b and reduced by the earlier rows of a, ends at the first row of b with which
  // those rows are dependent.
  std::array<std::uint64_t, 64> ending_at{};
  for (int i = 0; i < strength; ++i) {
    const std::uint64_t row = a[i] & low_bits(m);
    if (size < m && of_b.add(row, std::uint64_t{1} << size)) ++size;
    std::uint64_t terms = of_b.solve(row).value_or(0);
    while (terms != 0 && ending_at[degree(terms)] != 0) terms ^= ending_at[degree(terms)];
    if (terms != 0) ending_at[degree(terms)] = terms;
    strength = std::min(strength, i + 1 + degree(terms));
  }
  return m - strength;
}

PropertyA property_a(const Matrices& matrices, std::span<const std::optional<Polynomial>> polynomials) {
  const auto unknown = std::ranges::find_if(
      polynomials, [&](const std::optional<Polynomial>& p) { return !p || degree(*p) > matrices.columns; });
  const std::size_t determined = std::max<std::size_t>(unknown - polynomials.begin(), matrices.columns);
  const std::size_t length = std::min({matrices.dimensions(), determined, property_a_limit});

  // It holds for d if the leading d x d minor of the top rows is regular.
  std::vector<TopRow> reduced;
  for (std::size_t d = 0; d < length; ++d) {
    TopRow row = top_row(matrices[d], matrices.bits, polynomials[d], length);
    for (std::size_t i = 0; i < d; ++i) {
      if (row[i]) row ^= reduced[i];
    }
    if (!row[d]) return {d, true};
    reduced.push_back(row);
  }
  return {length, false};
}

}  // namespace warptab::sobol
