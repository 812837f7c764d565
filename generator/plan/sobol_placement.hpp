// Where a Sobol table's words go, once its storage is chosen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "manifest/table_options.hpp"
#include "sobol/matrices.hpp"

namespace warptab::plan {

/// The leading dimensions of a table, as the rows in which the runtime reads them.
struct SobolRows {
  std::size_t dimensions;
  /// Whether a row is a dimension, and not a column.
  bool by_dimension;
  std::size_t count;
  /// The words of a row, with any padding.
  std::size_t stride;
};

enum class DeviceArray { none, constant, global };

struct SobolPlacement {
  std::size_t word_bytes;
  SobolRows in_header;
  /// All dimensions, in NAME.cu, if the header has only some.
  std::optional<SobolRows> in_source;
  /// The array that the header declares for kernels to read.
  DeviceArray declared;
};

SobolPlacement place_words(const sobol::Matrices& matrices, Storage storage, bool uploaded, std::uint64_t inline_limit);

}  // namespace warptab::plan
