#include "sobol/recurrence.hpp"

#include <algorithm>
#include <array>

namespace warptab::sobol {
namespace {

bool obeys(Polynomial polynomial, std::span<const std::uint64_t> columns) {
  for (std::size_t k = std::max(degree(polynomial), 1); k < columns.size(); ++k) {
    if (columns[k] != next_column(polynomial, columns.first(k))) return false;
  }
  return true;
}

}  // namespace

std::optional<int> Recipe::first_oversized() const {
  for (int k = 0; k < static_cast<int>(m.size()); ++k) {
    if (m[k] > low_bits(k + 1)) return k;
  }
  return std::nullopt;
}

void expand(const Recipe& recipe, int bits, std::span<std::uint64_t> columns, Recurrence recurrence) {
  const int s = degree(recipe.polynomial);
  std::array<std::uint64_t, 64> m{};
  for (int k = 0; k < static_cast<int>(columns.size()); ++k) {
    if (k < static_cast<int>(recipe.m.size())) {
      m[k] = recurrence == Recurrence::aligned ? recipe.m[k] & low_bits(k + 1) : recipe.m[k];
    } else if (s == 0) {
      m[k] = 1;
    } else {
      m[k] = m[k - s];
      for (int i = 1; i <= s; ++i) m[k] ^= (recipe.polynomial >> (s - i) & 1) * m[k - i] << i;
    }
    columns[k] = realigned(m[k] & low_bits(k + 1), k + 1, bits);
  }
}

Matrices expand(std::span<const Recipe> recipes, int bits, int columns, Recurrence recurrence) {
  Matrices matrices{bits, columns, std::vector<std::uint64_t>(recipes.size() * columns)};
  for (std::size_t d = 0; d < recipes.size(); ++d) expand(recipes[d], bits, matrices[d], recurrence);
  return matrices;
}

std::uint64_t next_column(Polynomial polynomial, std::span<const std::uint64_t> columns) {
  const int s = degree(polynomial);
  if (s == 0) return columns.back() >> 1;
  const std::span<const std::uint64_t> window = columns.last(s);
  std::uint64_t column = window[0] >> s;
  for (int i = 0; i < s; ++i) column ^= (polynomial >> i & 1) * window[i];
  return column;
}

std::vector<int> breaks(Polynomial polynomial, std::span<const std::uint64_t> columns) {
  std::vector<int> found;
  for (std::size_t k = std::max(degree(polynomial), 1); k < columns.size(); ++k) {
    if (columns[k] != next_column(polynomial, columns.first(k))) found.push_back(static_cast<int>(k));
  }
  return found;
}

std::optional<Polynomial> polynomial_giving_last(std::span<const std::uint64_t> columns, int degree) {
  const std::span<const std::uint64_t> window = columns.last(degree + 1);
  // Mirrored, the columns of a triangular matrix are in echelon form already.
  Basis inner;
  for (int i = 1; i < degree; ++i) inner.add(mirrored(window[i], 64), std::uint64_t{1} << (i - 1));
  const std::optional<std::uint64_t> taps = inner.solve(mirrored(window[degree] ^ window[0] ^ window[0] >> degree, 64));
  return taps ? std::optional(from_inner(degree, *taps)) : std::nullopt;
}

std::optional<Polynomial> find_polynomial(std::span<const std::uint64_t> columns) {
  if (columns.size() > 1 && obeys(1, columns)) return 1;
  for (int s = 1; s < static_cast<int>(columns.size()) && s <= highest_degree; ++s) {
    const std::optional<Polynomial> polynomial = polynomial_giving_last(columns.first(s + 1), s);
    if (polynomial && obeys(*polynomial, columns)) return polynomial;
  }
  return std::nullopt;
}

}  // namespace warptab::sobol
