#include "plan/sobol_placement.hpp"

#include <algorithm>
#include <warptab/detail/sobol/stream.hpp>

namespace warptab::plan {

SobolPlacement place_words(const sobol::Matrices& matrices, Storage storage, bool uploaded,
                           std::uint64_t inline_limit) {
  const bool constant = storage == Storage::constant;
  const std::size_t columns = matrices.columns;
  // A program uploads a row for each dimension. Constant memory has no room for padding, and no use for it.
  const auto rows = [&](std::size_t dimensions) -> SobolRows {
    if (uploaded) return {dimensions, true, dimensions, columns};
    return {dimensions, false, columns, constant ? dimensions : detail::padded_row(dimensions)};
  };

  const std::size_t word_bytes = matrices.bits > 32 ? 8 : 4;
  const std::size_t all = matrices.dimensions();
  // Without -rdc each file defines its own constant array, so the header must hold all of one.
  const std::size_t leading = constant ? all : std::clamp<std::size_t>(inline_limit / (columns * word_bytes), 1, all);
  SobolPlacement placement{word_bytes, rows(leading), std::nullopt, DeviceArray::none};
  if (leading < all) placement.in_source = rows(all);

  // A large table's global array is the one in NAME.cu.
  const bool global = uploaded || (storage == Storage::global && leading == all);
  placement.declared = constant ? DeviceArray::constant : global ? DeviceArray::global : DeviceArray::none;
  return placement;
}

}  // namespace warptab::plan
