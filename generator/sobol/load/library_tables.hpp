// The built-in sources: the tables that ship with warptab, QuantLib's drawn dimensions, and the user's own cuRAND.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sobol/built_in.hpp"
#include "sobol/load/load.hpp"

namespace warptab::sobol {

inline constexpr std::string_view curand_scrambled = "curand-scrambled";

/// Jaeckel lists so many dimensions, and QuantLib draws the starting values of the later ones.
inline constexpr std::size_t jaeckel_dimensions = 32;

/// One generator serves the polynomials in turn.
std::vector<Recipe> drawn_as_quantlib(std::span<const Polynomial> polynomials, std::uint64_t seed);

std::vector<Reading> read_built_in(const BuiltIn& table, const SobolOptions& options, Inputs& inputs);

/// The arrays of cuRAND's scrambled generators, from the installed library. No GPU is needed.
Reading read_curand_scrambled(const SobolOptions& options);

}  // namespace warptab::sobol
