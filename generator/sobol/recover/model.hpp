// The ways in which a stream's numbers may have come from words.
#pragma once

#include <cstddef>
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
std::vector<Model> models_for(const Stream& stream, const manifest::Settings& settings, bool lenient, Inputs& inputs);

/// The first `near` consecutive points and all far ones, up to the first that the model cannot give.
Observations observe(const Stream& stream, std::size_t dimension, const Model& model, std::size_t near);

}  // namespace warptab::sobol
