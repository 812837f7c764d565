// Sobol's recurrence: from starting values to columns, and from columns back to the polynomial.
//
// With the polynomial x^s + a_1 x^(s-1) + ... + a_s, the left-aligned columns obey
//   v_k = a_1 v_(k-1) ^ ... ^ a_s v_(k-s) ^ (v_(k-s) >> s)
// (Bratley and Fox, Algorithm 659). The polynomial 1 stands for the identity, v_k = v_(k-1) >> 1.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/diagnostic.hpp"
#include "manifest/sobol_options.hpp"
#include "sobol/gf2.hpp"
#include "sobol/matrices.hpp"

namespace warptab::sobol {

/// What a table of starting values says about one dimension. The default is the identity.
struct Recipe {
  Polynomial polynomial = 1;
  /// At least as many as the polynomial's degree. The recurrence takes over after the last.
  std::vector<std::uint64_t> m;
  Location polynomial_at;
  /// One for each m, or none.
  std::vector<Location> m_at;

  /// The first column, counted from 0, whose m_k is 2^k or more.
  std::optional<int> first_oversized() const;
};

/// At most 64 columns.
void expand(const Recipe& recipe, int bits, std::span<std::uint64_t> columns, Recurrence recurrence = Recurrence::m);
Matrices expand(std::span<const Recipe> recipes, int bits, int columns, Recurrence recurrence = Recurrence::m);

/// The m of a column that counts from 0. Bits below the diagonal are dropped.
constexpr std::uint64_t m_of(std::uint64_t word, int column, int bits) { return realigned(word, bits, column + 1); }

/// What the recurrence puts after these columns, which are at least one and at least as many as the degree.
std::uint64_t next_column(Polynomial polynomial, std::span<const std::uint64_t> columns);

/// The columns, counted from 0, that do not follow from those before them.
std::vector<int> breaks(Polynomial polynomial, std::span<const std::uint64_t> columns);

/// The polynomial of this degree, with a_s = 1, that gives the last of these columns from those before it.
/// One column is weak evidence: half of all degrees have an answer.
std::optional<Polynomial> polynomial_giving_last(std::span<const std::uint64_t> columns, int degree);

/// The polynomial of lowest degree that all the columns obey, primitive or not. Of n columns, n - degree bear it
/// out, so the caller judges whether those are enough.
std::optional<Polynomial> find_polynomial(std::span<const std::uint64_t> columns);

}  // namespace warptab::sobol
