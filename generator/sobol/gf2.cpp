#include "sobol/gf2.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <warptab/detail/sobol/scramble.hpp>

namespace warptab::sobol {
namespace {

Polynomial remainder(Polynomial dividend, Polynomial divisor) {
  while (degree(dividend) >= degree(divisor)) dividend ^= divisor << (degree(dividend) - degree(divisor));
  return dividend;
}

/// Squaring moves the coefficient of x^i to x^2i.
Polynomial squared(Polynomial p) {
  p = (p | p << 16) & 0x0000ffff0000ffff;
  p = (p | p << 8) & 0x00ff00ff00ff00ff;
  p = (p | p << 4) & 0x0f0f0f0f0f0f0f0f;
  p = (p | p << 2) & 0x3333333333333333;
  return (p | p << 1) & 0x5555555555555555;
}

Polynomial power_of_x(std::uint64_t exponent, Polynomial modulus) {
  Polynomial power = 1;
  for (int bit = degree(exponent); bit >= 0; --bit) power = remainder(squared(power) << (exponent >> bit & 1), modulus);
  return power;
}

/// The prime factors of 2^degree - 1.
const std::vector<std::uint64_t>& period_factors(int degree) {
  static const auto all = [] {
    std::array<std::vector<std::uint64_t>, highest_degree + 1> factors;
    for (int s = 1; s <= highest_degree; ++s) {
      std::uint64_t rest = low_bits(s);
      for (std::uint64_t prime = 3; prime * prime <= rest; prime += 2) {
        if (rest % prime == 0) factors[s].push_back(prime);
        while (rest % prime == 0) rest /= prime;
      }
      if (rest > 1) factors[s].push_back(rest);
    }
    return factors;
  }();
  return all.at(degree);
}

}  // namespace

std::uint64_t mirrored(std::uint64_t word, int bits) { return detail::reversed_word<u64>(word, bits); }

std::uint64_t Basis::reduce(std::uint64_t word, std::uint64_t& label) const {
  while (word != 0 && words_[degree(word)] != 0) {
    label ^= labels_[degree(word)];
    word ^= words_[degree(word)];
  }
  return word;
}

bool Basis::add(std::uint64_t word, std::uint64_t label) {
  word = reduce(word, label);
  if (word == 0) return false;
  words_[degree(word)] = word;
  labels_[degree(word)] = label;
  return true;
}

std::optional<std::uint64_t> Basis::solve(std::uint64_t word) const {
  std::uint64_t label = 0;
  return reduce(word, label) == 0 ? std::optional(label) : std::nullopt;
}

int rank(std::span<const std::uint64_t> words) {
  Basis basis;
  // Mirrored, the columns of a triangular matrix are in echelon form already.
  const auto is_new = [&](std::uint64_t word) { return basis.add(mirrored(word, 64)); };
  return static_cast<int>(std::ranges::count_if(words, is_new));
}

std::uint64_t multiply(std::span<const std::uint64_t> columns, std::uint64_t word, int bits) {
  std::uint64_t product = 0;
  for (int i = 0; i < std::min(bits, static_cast<int>(columns.size())); ++i) {
    if ((word >> (bits - 1 - i) & 1) != 0) product ^= columns[i];
  }
  return product;
}

std::optional<std::vector<std::uint64_t>> unscrambled(std::span<const std::uint64_t> columns, int bits) {
  std::vector<std::uint64_t> lower;
  std::vector<std::uint64_t> upper;
  for (std::uint64_t word : columns) {
    std::uint64_t& column = upper.emplace_back();
    for (std::size_t i = 0; i < lower.size(); ++i) {
      const std::uint64_t bit = word >> (bits - 1 - i) & 1;
      word ^= bit * lower[i];
      column |= bit << (bits - 1 - i);
    }
    if (static_cast<int>(lower.size()) == bits) continue;
    const std::uint64_t diagonal = std::uint64_t{1} << (bits - 1 - lower.size());
    if ((word & diagonal) == 0) return std::nullopt;
    column |= diagonal;
    lower.push_back(word);
  }
  return upper;
}

bool is_primitive(Polynomial polynomial) {
  // An even number of terms means a factor x + 1.
  if (polynomial % 2 == 0 || std::popcount(polynomial) % 2 == 0 || polynomial == 1) return polynomial == 3;
  const std::uint64_t period = low_bits(degree(polynomial));
  return power_of_x(period + 1, polynomial) == 2 &&
         std::ranges::none_of(period_factors(degree(polynomial)),
                              [&](std::uint64_t prime) { return power_of_x(period / prime, polynomial) == 1; });
}

Polynomial smallest_factor(Polynomial polynomial) {
  for (Polynomial factor = 2; 2 * degree(factor) <= degree(polynomial); ++factor) {
    if (remainder(polynomial, factor) == 0) return factor;
  }
  return polynomial;
}

std::vector<Polynomial> primitive_polynomials(std::size_t count) {
  std::vector<Polynomial> found;
  for (Polynomial polynomial = 3; found.size() < count; polynomial += 2) {
    if (is_primitive(polynomial)) found.push_back(polynomial);
  }
  return found;
}

std::string polynomial_text(Polynomial polynomial) {
  std::vector<std::string> terms;
  for (int power = degree(polynomial); power >= 0; --power) {
    if ((polynomial >> power & 1) == 0) continue;
    terms.push_back(power == 0 ? "1" : power == 1 ? "x" : fmt::format("x^{}", power));
  }
  return terms.empty() ? "0" : fmt::to_string(fmt::join(terms, " + "));
}

}  // namespace warptab::sobol
