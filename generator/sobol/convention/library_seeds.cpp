#include "sobol/convention/library_seeds.hpp"

#include <random>
#include <warptab/detail/sobol/library_scramble.hpp>

#include "sobol/built_in.hpp"

namespace warptab::sobol {
namespace {

using manifest::SobolOptions;

/// The mixing step of Boost's hash_combine, which QuantLib has copied.
std::uint64_t boost_hash_mix(std::uint64_t x) {
  constexpr std::uint64_t multiplier = 0xe9846af9b1a615d;
  x = (x ^ x >> 32) * multiplier;
  x = (x ^ x >> 32) * multiplier;
  return x ^ x >> 28;
}

void refuse_beside_like(const manifest::Key& key, const SobolOptions& options) {
  if (!key.given()) return;
  fail(key.where(), "{} cannot go with the scramble of like = \"{}\"", key.name, name_of(*options.like));
}

void require_library_bits(const Table& table, int bits, const SobolOptions& options) {
  if (table.matrices.bits == bits) return;
  fail(options.bits.given() ? options.bits.where() : options.like.where(),
       "like = \"{}\" scrambles words of {} bits, and this table's have {}", name_of(*options.like), bits,
       table.matrices.bits);
}

void scramble_as_scipy_or_pytorch(Table& table, const SobolOptions& options) {
  const bool pytorch = *options.like == Like::pytorch;
  if (pytorch) require_library_bits(table, 30, options);
  if (options.rng.given()) refuse_beside_like(options.seed, options);
  const bool whole_built_in = !options.source.given() || find_built_in(options.source->front().text) != nullptr;
  if (*options.first_dimension != 1 || (whole_built_in && !options.dimensions.given())) {
    fail(options.first_dimension.given() ? options.first_dimension.where() : options.like.where(),
         "the scramble of like = \"{}\" depends on the number of dimensions\n"
         "note: set dimensions to that of the library's engine, and take them all",
         name_of(*options.like));
  }
  using detail::library_seed;
  const auto& key = options.rng.given() ? options.rng : options.seed;
  const library_seed of_scipy = options.rng.given() ? library_seed::scipy_rng : library_seed::scipy_seed;
  Matrices& matrices = table.matrices;
  table.shift.resize(matrices.dimensions());
  detail::scramble_like(pytorch ? library_seed::pytorch : of_scipy, *key, matrices.bits,
                        static_cast<u32>(matrices.dimensions()), matrices.columns, matrices.words.data(),
                        table.shift.data());
  table.summary.push_back(fmt::format("Scrambled as {} does with {} = {}.", name_of(*options.like), key.name, *key));
}

void scramble_as_burley(Table& table, const SobolOptions& options) {
  require_library_bits(table, 32, options);
  refuse_beside_like(options.order, options);
  if (table.matrices.columns != 32) {
    fail(options.like.where(), "this scramble shuffles 32 columns, and the table has {}", table.matrices.columns);
  }
  if (*options.scramble_seed == 0) {
    fail(options.scramble_seed.where(), "QuantLib takes the seed 0 from the clock, so it has no stream to reproduce");
  }
  convention& rules = table.convention;
  const BurleySeeds seeds = burley_seeds(*options.scramble_seed, rules.first_dimension + table.matrices.dimensions());
  rules.order = order::natural;
  rules.shuffled = true;
  rules.shuffle_seed = seeds.shuffle;
  table.shift.assign(seeds.of_dimensions.begin() + rules.first_dimension, seeds.of_dimensions.end());
  table.summary.push_back(fmt::format("Shuffled and scrambled as QuantLib's Burley2020SobolRsg does with the seed {}.",
                                      *options.scramble_seed));
}

}  // namespace

BurleySeeds burley_seeds(std::uint64_t scramble_seed, std::size_t dimensions) {
  constexpr std::size_t group = 4;
  std::mt19937 twister(static_cast<std::uint32_t>(scramble_seed));
  BurleySeeds seeds{};
  std::uint64_t state = 0;
  for (std::size_t d = 0; d < dimensions; ++d) {
    if (d % group == 0) state = twister();
    if (d == 0) seeds.shuffle = static_cast<std::uint32_t>(state);
    state = boost_hash_mix(state + 0x9e3779b9 + d % group);
    seeds.of_dimensions.push_back(static_cast<std::uint32_t>(state));
  }
  return seeds;
}

bool takes_library_seed(const SobolOptions& options) {
  return options.like.given() &&
         (options.seed.given() || options.rng.given() || *options.like == Like::quantlib_burley);
}

void scramble_as_library(Table& table, const SobolOptions& options) {
  const std::optional<Like> like = options.like.if_given();
  if (options.rng.given() && like != Like::scipy) fail(options.rng.where(), "rng needs like = \"scipy\"");
  if (options.scramble_seed.given() && like != Like::quantlib_burley) {
    fail(options.scramble_seed.where(), "scramble_seed needs like = \"quantlib-burley\"");
  }
  // QuantLib's seed draws starting values, and scrambles nothing.
  if (!takes_library_seed(options) || like == Like::quantlib) return;
  if (like != Like::scipy && like != Like::pytorch && like != Like::quantlib_burley) {
    fail(options.seed.where(), "like = \"{}\" takes no seed{}", name_of(*like),
         like == Like::curand ? "\nnote: for cuRAND's scrambled generators, set source = \"curand-scrambled\"" : "");
  }
  if (!table.shift.empty()) fail(options.like.where(), "this table is shifted already, so like cannot scramble it");
  refuse_beside_like(options.scramble, options);
  if (like == Like::quantlib_burley) return scramble_as_burley(table, options);
  scramble_as_scipy_or_pytorch(table, options);
}

}  // namespace warptab::sobol
