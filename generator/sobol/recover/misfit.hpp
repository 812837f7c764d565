// Where a stream stops being a digital sequence.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sobol/recover/model.hpp"

namespace warptab::sobol {

struct Attempt {
  Model model;
  std::uint64_t first_index;
};

/// All the attempts failed in this dimension. Names the number at fault under the one that gives the most points.
[[noreturn]] void refuse_stream(const Stream& stream, std::size_t dimension, std::span<const Attempt> attempts);

}  // namespace warptab::sobol
