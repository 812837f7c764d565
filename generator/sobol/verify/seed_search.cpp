#include "sobol/verify/seed_search.hpp"

#include <numbers>
#include <warptab/detail/sobol/burley.hpp>
#include <warptab/detail/sobol/library_scramble.hpp>

#include "sobol/convention/library_seeds.hpp"
#include "sobol/load/library_tables.hpp"

namespace warptab::sobol {
namespace {

using detail::library_seed;

/// Whether a word could be printed as this number of the stream, under any common mapping.
bool may_give(const Stream& stream, std::size_t point, std::size_t dimension, std::uint64_t word, int bits) {
  if (stream.kind() == Stream::Kind::words) return stream.number(point, dimension) == static_cast<double>(word);
  const auto as_fraction = [&](double number) {
    return stream.kind() == Stream::Kind::normals ? std::erfc(-number / std::numbers::sqrt2) / 2 : number;
  };
  constexpr double rounding = 0x1p-22;
  const Interval printed = stream.interval(point, dimension);
  return Interval{as_fraction(printed.low) - rounding, as_fraction(printed.high) + rounding}.holds(
      std::ldexp(static_cast<double>(word), -bits));
}

/// The first point of these streams is their shift.
bool starts_with_shift(const Stream& stream, library_seed kind, std::uint64_t seed, int bits) {
  bool matches = true;
  detail::with_coins(kind, seed, [&](auto toss) {
    for (std::size_t d = 0; matches && d < std::min<std::size_t>(stream.dimensions(), 4); ++d) {
      matches = may_give(stream, 0, d, detail::tossed_shift<std::uint64_t>(toss, bits), bits);
    }
  });
  return matches;
}

/// Dimension 1 of every table is the identity, whose word is its index mirrored.
bool starts_as_burley(const Stream& stream, std::uint64_t scramble_seed) {
  const BurleySeeds seeds = burley_seeds(scramble_seed, 1);
  const std::uint64_t word = mirrored(detail::shuffled_index(0, seeds.shuffle), 32);
  const auto seed = static_cast<u32>(seeds.of_dimensions.front());
  return may_give(stream, 0, 0, detail::burley_scrambled(static_cast<u32>(word), seed), 32);
}

/// In Gray order, index 2^k - 1 has column k alone, and QuantLib starts at index 1.
bool has_drawn_dimension(const Stream& stream, std::uint64_t seed, Polynomial polynomial) {
  const Recipe drawn = drawn_as_quantlib({&polynomial, 1}, seed).front();
  for (std::size_t k = 0; k < drawn.m.size() && (2U << k) - 2 < stream.near_size(); ++k) {
    if (!may_give(stream, (2U << k) - 2, jaeckel_dimensions, drawn.m[k] << (31 - k), 32)) return false;
  }
  return true;
}

}  // namespace

std::vector<KeySettings> likely_seeds(const Stream& stream) {
  constexpr std::uint64_t seeds = 1 << 14;
  // Few digits or few points let many seeds pass.
  constexpr std::size_t most_found = 64;
  const bool quantlib = stream.dimensions() > jaeckel_dimensions && may_give(stream, 0, 0, 1U << 31, 32);
  const Polynomial first_drawn = primitive_polynomials(jaeckel_dimensions).back();
  std::vector<KeySettings> found;
  for (std::uint64_t seed = 0; stream.near_size() > 0 && seed < seeds && found.size() < most_found; ++seed) {
    const std::string text = std::to_string(seed);
    if (quantlib && has_drawn_dimension(stream, seed, first_drawn)) {
      found.push_back({{"source", "jaeckel"}, {"like", "quantlib"}, {"seed", text}});
    }
    for (const auto& [kind, key] : {std::pair(library_seed::scipy_seed, "seed"), {library_seed::scipy_rng, "rng"}}) {
      for (const int bits : {30, 32, 64}) {
        if (!starts_with_shift(stream, kind, seed, bits)) continue;
        found.push_back({{"source", "joe-kuo"}, {"like", "scipy"}, {key, text}});
        if (bits != 30) found.back().emplace_back("bits", std::to_string(bits));
      }
    }
    if (starts_with_shift(stream, library_seed::pytorch, seed, 30)) {
      found.push_back({{"source", "joe-kuo"}, {"like", "pytorch"}, {"seed", text}});
    }
    if (!starts_as_burley(stream, seed)) continue;
    for (const char* table : {"jaeckel", "joe-kuo"}) {
      found.push_back({{"source", table}, {"like", "quantlib-burley"}, {"scramble_seed", text}});
    }
  }
  return found;
}

}  // namespace warptab::sobol
