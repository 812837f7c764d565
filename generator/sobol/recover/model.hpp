// The ways in which a stream's numbers may have come from words.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sobol/convention/styles.hpp"
#include "sobol/recover/dimension.hpp"

namespace warptab::sobol {

/// A style, and the relative error that the stream's numbers may have from it.
struct Model {
  Style style;
  double allowance = 0;
};

/// Every model that the stream's numbers and the keys `bits`, `mapping` and `normal` allow, the likeliest first.
/// The `lenient` ones allow for PyTorch's first point and for the last bits of another build's normals.
std::vector<Model> models_for(const Stream& stream, const manifest::SobolOptions& options, bool lenient,
                              Inputs& inputs);

/// Reads a stream's numbers back into words. It remembers recent ones, since the dimensions of an unscrambled stream
/// all hold the same numbers.
class Observer {
 public:
  Observer(const Stream& stream, const Model& model);

  /// The first `near` consecutive points and all far ones, up to the first that the model cannot give.
  Observations observe(std::size_t dimension, std::size_t near);
  /// Any dimension that gives all the points. Reading a number back costs as much as making twenty, so this fits a
  /// few points, and then those that the fit misses. It may give up where a search of all the points would not.
  std::optional<Dimension> search_sparingly(std::size_t dimension, std::uint64_t first_index);

 private:
  struct Memory {
    Interval printed = {1, 0};
    std::optional<WordRange> words;
  };

  std::optional<WordRange> words_at(std::size_t point, std::size_t dimension);

  const Stream& stream_;
  const Model& model_;
  std::vector<Memory> memories_;
};

}  // namespace warptab::sobol
