// Where in its sequence a stream starts.
//
// From one point to the next, a word changes by an amount that depends only on the new index's count of trailing
// zeros. That pattern gives the first index's low bits. Its high bits act on a short stream just as a digital shift
// does, so they are known only if the stream has no shift, or if far points show the carries that they cause.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sobol/recover/continuation.hpp"

namespace warptab::sobol {

/// The first indices worth trying for these dimensions of one stream.
std::vector<std::uint64_t> first_index_candidates(std::span<const Observations> sample, const Continuer& continuer);

/// Whether the points alone determine the word at index 0, so that finding 0 there is evidence.
bool determines_index_zero(const Observations& observed, std::uint64_t first_index);

/// For words that are affine in their index: how many columns hold even if the true first index is another.
int columns_free_of_carries(std::span<const Observations> sample, std::uint64_t first_index);

}  // namespace warptab::sobol
