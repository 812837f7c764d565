// Words, matrices and polynomials over the field of two elements.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace warptab::sobol {

/// The lowest `count` bits, for 0 to 64.
constexpr std::uint64_t low_bits(int count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// The same fraction in a word of another width, cut off if that is narrower.
constexpr std::uint64_t realigned(std::uint64_t word, int from_bits, int to_bits) {
  return to_bits >= from_bits ? word << (to_bits - from_bits) : word >> (from_bits - to_bits);
}

/// The lowest `bits` bits in reverse order.
std::uint64_t mirrored(std::uint64_t word, int bits);

/// The span of some words, and how to make each of its members from them.
class Basis {
 public:
  /// False if the word lies in the span already. `label` stands for the word in what solve() returns.
  bool add(std::uint64_t word, std::uint64_t label = 0);
  /// The XOR of the labels of words whose XOR is `word`.
  std::optional<std::uint64_t> solve(std::uint64_t word) const;

 private:
  std::uint64_t reduce(std::uint64_t word, std::uint64_t& label) const;

  /// By highest set bit.
  std::array<std::uint64_t, 64> words_{};
  std::array<std::uint64_t, 64> labels_{};
};

int rank(std::span<const std::uint64_t> words);

/// A matrix, given by its columns, times a left-aligned word of `bits` bits: the XOR of column i wherever the
/// word has the bit of weight 2^-(i+1). Applied to each column of another matrix, this is their product.
std::uint64_t multiply(std::span<const std::uint64_t> columns, std::uint64_t word, int bits);

/// U, where the matrix is L U with L lower and U upper triangular. A linear scramble changes only L.
std::optional<std::vector<std::uint64_t>> unscrambled(std::span<const std::uint64_t> columns, int bits);

/// Bit i is the coefficient of x^i, so x^3 + x + 1 is 11.
using Polynomial = std::uint64_t;

constexpr int degree(Polynomial polynomial) { return static_cast<int>(std::bit_width(polynomial)) - 1; }

/// From Joe and Kuo's s and a, which leaves out the first and the last coefficient. Degree 0 gives 1.
constexpr Polynomial from_inner(int degree, std::uint64_t inner) { return std::uint64_t{1} << degree | inner << 1 | 1; }
constexpr std::uint64_t inner_of(Polynomial polynomial) { return (polynomial & low_bits(degree(polynomial))) >> 1; }

/// The highest degree that is_primitive() and smallest_factor() take.
inline constexpr int highest_degree = 32;

bool is_primitive(Polynomial polynomial);

/// An irreducible polynomial gives itself.
Polynomial smallest_factor(Polynomial polynomial);

/// The first primitive polynomials in increasing order: 3, 7, 11, 13 and so on.
std::vector<Polynomial> primitive_polynomials(std::size_t count);

/// "x^3 + x + 1"
std::string polynomial_text(Polynomial polynomial);

}  // namespace warptab::sobol
